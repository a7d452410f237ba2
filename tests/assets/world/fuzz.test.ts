// Each damaged file gets a name with the right checksum, so that the damage reaches its decoder.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { createApp, Ground, StreamingAnchor, Terrain, Transform } from 'scarp';
import { ChunkFailed, Streaming, streaming } from 'scarp/streaming';
import { expect, test, vi } from 'vitest';
import { BakedSource } from '../../../assets/world/tileset/baked-source.js';
import { FILE_NAME, fileNameOf } from '../../../assets/world/tileset/files.js';
import { packGlb, unpackGlb } from '../../../assets/world/tileset/gltf.js';
import { tilesetService } from '../../../assets/world/tileset/service.js';
import { WorkerPool } from '../../../engine/workers/pool.js';
import { ROOT, scratchFolder } from '../../support/cli.js';
import { damageTo, fuzz, wrongValueIn } from '../../support/fuzz.js';
import { drawn } from '../../support/worlds.js';

// A thread for each of hundreds of worlds would take minutes, so the workers' service runs in this one.
vi.spyOn(WorkerPool.prototype, 'idlest', 'get').mockReturnValue({
  call: async (method, order) => (await tilesetService[method](order, new AbortController().signal)).value,
});

const FIXTURE = join(ROOT, 'tests/fixtures/world-v1');
const TILESET = readFileSync(join(FIXTURE, 'tileset.json'), 'utf8');
const RUNS = 60;

/** Returns the function that opens a copy of the world with one file replaced, and throws its first failure. */
function replacing(name, open = streamWhole) {
  const folder = scratchFolder();
  cpSync(FIXTURE, folder, { recursive: true });
  return (content) => {
    if (name === 'tileset.json') writeFileSync(join(folder, name), content);
    else {
      const renamed = fileNameOf(FILE_NAME.exec(name)[1], content, extname(name).slice(1));
      writeFileSync(join(folder, renamed), content);
      writeFileSync(join(folder, 'tileset.json'), TILESET.replace(name, renamed));
    }
    return open(folder);
  };
}

async function streamWhole(source) {
  const app = await createApp({ plugins: [streaming()] });
  const { world } = app;
  const failures = world.reader(ChunkFailed);
  world.spawn(Terrain({ source, material: {}, rockMaterial: {} }));
  world.spawn(Transform(), StreamingAnchor({ radius: 500 }));
  await app.settle({ timeoutMs: 60_000 }).catch((error) => {
    expect(error.message).not.toContain('Still busy');
    throw error;
  });
  for (const { error } of failures.read()) throw error;
  const { width, height, heights } = world.resource(Ground).field;
  expect(heights.length).toBe(width * height);
  for (const { geometry } of drawn(world)) {
    expect(geometry.indices.every((index) => Number.isFinite(geometry.positions[3 * index]))).toBe(true);
  }
  world.resource(Streaming).raycast({ origin: [170, 110, 100], direction: [-1, 0, 0] });
  await app.dispose();
}

const nameLike = (pattern) => TILESET.match(pattern)[0];

test('a tileset with any one value replaced streams, or is refused', () =>
  fuzz(wrongValueIn(JSON.parse(TILESET)), replacing('tileset.json'), 2 * RUNS));

test('a chunk with damage to its bytes or to one value of its JSON streams, or is refused', () => {
  const name = nameLike(/chunks\/0-0-1[\w.]+/);
  const bytes = readFileSync(join(FIXTURE, name));
  const { json, binary } = unpackGlb(bytes);
  const repacked = wrongValueIn(json).map((text) => packGlb(JSON.parse(text || 'null'), binary));
  return fuzz(fc.oneof(damageTo(bytes), repacked), replacing(name), 2 * RUNS);
});

test.each([
  ['ground page', /ground\/[\w.-]+/],
  ['file of rocks', /art\/rocks[\w.]+/],
])('a damaged %s streams, or is refused', (_, pattern) => {
  const name = nameLike(pattern);
  return fuzz(damageTo(readFileSync(join(FIXTURE, name))), replacing(name), RUNS / 2);
});

test('a damaged file of styles gives a layout, or is refused', () => {
  const name = nameLike(/art\/styles[\w.]+/);
  const loadLayout = async (folder) => {
    const source = new BakedSource(pathToFileURL(join(folder, 'tileset.json')), { timeoutSeconds: 60 }, {});
    await source.open();
    expect(await source.loadLayout()).toHaveLength(1);
  };
  return fuzz(damageTo(readFileSync(join(FIXTURE, name))), replacing(name, loadLayout), RUNS / 2);
});
