import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { boxMesh, createApp, defineComponent, field, Saved, Transform, World } from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { loadCliffStyle } from 'scarp/cliffs';
import { decodeHdr, readHeightmap } from 'scarp/formats';
import { loadModel, spawnModel } from 'scarp/models';
import { NavGrid, Pathfinder, readGridMap, readScenario } from 'scarp/navigation';
import { findRegressions, parseBaseline } from 'scarp/profile';
import { loadWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { packVertexRules } from '../../../systems/animation/vertex-rules.js';
import { damageTo, fuzz, wrongValueIn } from '../../support/fuzz.js';
import { puppetGltf } from '../../systems/animation/puppet.js';
import { sealed } from '../../systems/saves/support.js';
import { BASELINE, bytesOf, dataUri, glb, gltf, hdr, png, saved, TRIANGLE } from './files.js';

const tiff = (name) => [`${name}.tif`, readFileSync(new URL(`../../fixtures/geotiff/${name}.tif`, import.meta.url))];

test.each([
  [
    'a.asc',
    Buffer.from('ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -1\n1.5 2e2 -1\n-4 5 6\n'),
  ],
  [
    'a.png',
    png({
      colorType: 3,
      depth: 2,
      rows: [
        [0, 1],
        [1, 0],
      ],
      palette: [0, 0, 0, 9, 9, 9],
    }),
  ],
  ['a.exr', readFileSync(new URL('../../fixtures/exr/masked.exr', import.meta.url))],
  ['a.r16', Buffer.alloc(32, 5)],
  ['a.r32', Buffer.alloc(64, 66)],
  ['N10E010.hgt', Buffer.alloc(32, 5)],
  ...[
    'float32-tiled-deflate',
    'int16-lzw',
    'int16-big-endian',
    'degrees',
    'plain-rgb',
    'float64-zstd-bigtiff',
    'mask',
    'mercator-esri',
    'uint9',
  ].map(tiff),
])('a damaged %s gives a sound field or a refusal', (name, original) =>
  fuzz(damageTo(original), async (bytes) => {
    const { width, height, cellSize, heights } = await readHeightmap(bytes, { name });
    expect(heights.length).toBe(width * height);
    expect(cellSize.every((metres) => metres > 0 && metres < Infinity)).toBe(true);
    expect(heights.includes(Infinity) || heights.includes(-Infinity)).toBe(false);
  }),
);

test('a damaged HDR gives finite radiance or a refusal', () =>
  fuzz(damageTo(hdr('EXPOSURE=0.5\n')), (bytes) => expect(decodeHdr(bytes).data.every(Number.isFinite)).toBe(true)));

const ONE_OF_EACH = gltf({
  extensionsUsed: ['KHR_lights_punctual', 'EXT_mesh_gpu_instancing'],
  extensions: { KHR_lights_punctual: { lights: [{ type: 'spot', intensity: 2, spot: { outerConeAngle: 1 } }] } },
  nodes: [
    { mesh: 0, children: [1, 2], rotation: [0, 0, 0, 1], extras: { reflectionProbe: { size: [1, 1, 1], blend: 1 } } },
    { camera: 0, scale: [1, 2, 3], extensions: { KHR_lights_punctual: { light: 0 } } },
    { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } } },
  ],
  cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
  materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extras: { lightmap: { index: 0 } } }],
  textures: [{ source: 0 }],
  images: [{ uri: dataUri(png({ rows: [[1]] })) }],
});
const FILES = {
  'a.obj':
    'mtllib a.mtl\nv 0 0 0\nv 4 0 0 1 0 0\nv 1 1 0\nv 0 4 0\nvt 0 1\nvn 0 0 1\nusemtl A\ns 1\nf 1/1 2/1/1 -2 4\n',
  'a.mtl': 'newmtl A\nKd 0.5 0.5 0.5\nNs 10\nd 1\nmap_Kd -s 1 1 1 a.png\n',
  'a.glb': glb({ ...ONE_OF_EACH, buffers: [{ byteLength: 36 }] }, bytesOf(TRIANGLE[1])),
  'animated.gltf': JSON.stringify(puppetGltf()),
};

async function spawnSoundModel(path) {
  const model = await loadModel(path, { reload: true });
  const app = await createApp({ plugins: [animation()] });
  const root = spawnModel(app.world, model);
  for (const { name } of model.clips) {
    playClip(app.world, root, name, { time: 0.5 });
    app.step();
  }
  expect(Object.values(app.world.store(Transform)).every((column) => column.every(Number.isFinite))).toBe(true);
  for (const { mesh, deformation } of model.nodes.flatMap((node) => node.parts)) {
    expect([...mesh.positions, ...mesh.normals].every(Number.isFinite)).toBe(true);
    expect(mesh.indices.every((index) => 3 * index < mesh.positions.length)).toBe(true);
    if (deformation) expect(new Float32Array(packVertexRules(deformation).buffer).every(Number.isFinite)).toBe(true);
  }
}

test.each(Object.keys(FILES))('a damaged %s gives a model that spawns, or a refusal', (name) => {
  const folder = dirname(saved(FILES));
  return fuzz(damageTo(FILES[name]), (bytes) => {
    writeFileSync(join(folder, name), bytes);
    return spawnSoundModel(join(folder, name.replace('mtl', 'obj')));
  });
});

test.each([
  ['still', ONE_OF_EACH],
  ['moving', puppetGltf({ flat: true })],
])('a %s glTF with any one value replaced gives a model that spawns, or a refusal', (_, json) => {
  const path = saved({ 'a.gltf': '' });
  return fuzz(wrongValueIn(json), (text) => {
    writeFileSync(path, text);
    return spawnSoundModel(path);
  });
});

test('a damaged grid map gives a whole grid, and a damaged scenario queries that lie on it, or a refusal', async () => {
  await fuzz(damageTo('type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n'), (bytes) => {
    const { width, height, cells } = readGridMap(bytes);
    expect(cells.length).toBe(width * height);
  });
  await fuzz(damageTo('version 1\n0\ta.map\t4\t2\t0\t1\t3\t0\t3.41421\n'), (bytes) => {
    const finder = new Pathfinder(new NavGrid({ width: 4, height: 2 }));
    for (const { start, goal } of readScenario(bytes, 'a.scen', finder.grid)) {
      expect(finder.find(start, goal).status).toBe('found');
    }
  });
});

test('a damaged style gives finite sizes or a refusal', async () => {
  const style = {
    style: 'base.json',
    method: 'displace',
    depth: 2,
    tileSize: 30,
    seed: 4,
    map: 'a.png',
    mask: 'a.png',
    rocks: ['a.obj'],
    strata: { dip: 5 },
    stack: { set: 'basalt', strike: 20 },
  };
  const path = saved({ 'a.json': '', 'base.json': '{}', 'a.png': png({ rows: [[0, 255]] }) });
  const locations = ['a.json', 'a\0.png', '//[', 'file://elsewhere/a.png', 'file:///a%2F.png', '.', 'base.json'];
  const texts = fc.oneof(damageTo(JSON.stringify(style)), wrongValueIn(style, locations));
  await fuzz(texts, async (text) => {
    writeFileSync(path, text);
    const { depth, tileSize } = await loadCliffStyle(path);
    expect(Number.isFinite(depth / tileSize)).toBe(true);
  });
});

test('a damaged baseline can be compared with, or is refused', () =>
  fuzz(fc.oneof(damageTo(JSON.stringify(BASELINE)).map(String), wrongValueIn(BASELINE)), (text) => {
    expect(JSON.stringify(findRegressions(BASELINE, parseBaseline(text, 'a.json')))).not.toMatch(/NaN|undefined/);
  }));

test.each([1, 2])(
  'a damaged save of version %i, even with a right checksum, loads or leaves the world alone',
  (version) => {
    const text = readFileSync(new URL(`../../fixtures/saves/version-${version}.json`, import.meta.url), 'utf8');
    const body = { ...JSON.parse(text).body, states: {}, models: [], unchecked: [[0, 'Hero', 'health']] };
    body.shared.push(
      { $: ['Float32Array', [1]] },
      { $: ['Int32Array', 'Y2QAAgA='] },
      { $: ['Set', [1]] },
      { $: ['URL', 'https://example.com/'] },
    );
    const options = {
      components: [defineComponent('Hero', { health: field.number(), rival: field.entity(), bag: field.object(null) })],
      assets: { crate: { parts: [{ mesh: boxMesh() }] } },
    };
    const resealed = wrongValueIn(body).map((changed) => sealed(JSON.parse(changed || 'null'), 2));
    const nested = text.replace('"gameVersion":1', `"gameVersion":${'['.repeat(1e5)}${']'.repeat(1e5)}`);
    expect(() => loadWorld(new World(), nested)).toThrow(/cannot be loaded/);
    return fuzz(fc.oneof(damageTo(text).map(String), resealed), (save) => {
      const world = new World();
      const old = world.handle(world.spawn(Saved()));
      try {
        loadWorld(world, save, options);
      } catch (error) {
        expect([old.alive, world.entityCount]).toEqual([true, 1]);
        throw error;
      }
      expect(old.alive).toBe(false);
    });
  },
);
