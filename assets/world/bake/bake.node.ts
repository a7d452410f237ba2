import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { isSignal } from '../../../engine/io/checks.js';
import { writeWhole } from '../../../engine/io/write.node.js';
import type { Vec2 } from '../../../engine/math/types.js';
import type { WorkerClient } from '../../../engine/workers/client.js';
import { WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import type { CliffLayout } from '../../cliffs/index.js';
import { isCliffLayout } from '../../cliffs/layout.js';
import { MAX_SIDE } from '../../formats/refusals.js';
import type { HeightField } from '../../terrain/height-field.js';
import { checkedRange } from '../../terrain/validate.js';
import { pagesOf, type SampleWindow, wholeWindow } from '../../terrain/window.js';
import { quadrantsWithGround } from '../build-chunk.js';
import { type ChunkAddress, childOf, nameOf, rootOf, spanOf, strideOf } from '../grid.js';
import { artOf, builtInAssets, mainRockOf } from '../layers/cliff-art.js';
import { checkLayer, refuseWhileImporting } from '../layers/game-layers.js';
import type { LayerModule } from '../layers/layer.js';
import { probeLayer } from '../layers/probe.js';
import { orderOf } from '../live/game-layer-service.js';
import { loadGameLayers } from '../live/live-layers.js';
import { MAX_WHOLE_SAMPLES } from '../paging.js';
import { FILE_NAME, isWhole, TILESET_FILE } from '../tileset/files.js';
import {
  FORMAT_VERSION,
  LAYOUT_VERSION,
  PAGE_SAMPLES,
  parseOwnTileset,
  type WorldManifest,
} from '../tileset/manifest.js';
import type { EncodedArt } from './encode.js';
import { keyOf, listFiles, unlessMissing, WorldFolder } from './folder.node.js';
import { lockFolder } from './folder-lock.node.js';
import { digestBlocks } from './height-digests.node.js';
import { digestOfModule } from './module-digest.node.js';
import { PageStore, pagesWithGround } from './paged-ground.node.js';
import type { BakedChunk, BakeOrder, BakeService } from './service.node.js';
import { ArtStore, standInsFor } from './store-art.node.js';
import { writeTileset } from './write-tileset.js';

/** Where and how `bakeWorld` writes a world. */
export interface BakeOptions {
  /** The world's folder. It is made if it is missing. */
  readonly out: string;
  /** Default: no cliffs. */
  readonly layout?: CliffLayout;
  /** A game's own chunk layers, from `defineChunkLayer`. */
  readonly layers?: readonly LayerModule[];
  /** Whether games load the ground page by page, and have no `Ground.field`. Default: with over 4097² samples. */
  readonly paged?: boolean;
  /** Default: one for each core. */
  readonly workers?: number;
  /** Bakes only share `index`, from 1 to `count`, and writes no tileset. A bake without it finishes the world. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** Days to keep the files of earlier bakes, for games that still stream them. With 0, they go now. Default: 7. */
  readonly keepDays?: number;
  /** Called once if another bake is using the folder. This one starts when that ends. */
  readonly onWait?: () => void;
  readonly onProgress?: (done: number, total: number) => void;
  /** Aborting rejects the bake with the code `cancelled`. What it has written is reused by the next. */
  readonly signal?: AbortSignal;
}

/** Counts of chunks. */
export interface BakeResult {
  readonly built: number;
  readonly reused: number;
}

type Job = (worker: WorkerClient<BakeService>) => Promise<void>;

const WORKER: WorkerSource = {
  name: 'bake',
  entry: 'bake.worker.node.js',
  beside: import.meta.url,
  inBrowser() {
    throw new ScarpError('bad-usage', 'Baking needs Node.');
  },
};

/** Positions are kept to 1/256 m, or to this share of a cell where that is finer. */
const COARSEST_EXPONENT = -8;
const CELL_SHARE = 1 / 128;
const MAX_HEIGHT_STEPS = 2 ** 29;
const DEFAULT_KEEP_DAYS = 7;

const OPTIONS = is.object<BakeOptions>(
  {
    out: is.where("a folder's path", (out) => typeof out === 'string' && out !== ''),
    layout: isCliffLayout,
    layers: is.list(is.anything),
    paged: is.boolean,
    workers: is.integer({ min: 1 }),
    shard: is.object({ index: is.number(), count: is.number() }, { required: ['index', 'count'] }),
    keepDays: is.number({ min: 0, max: Infinity }),
    onWait: is.function,
    onProgress: is.function,
    signal: isSignal,
  },
  { required: ['out'] },
);

/**
 * Bakes a height field and its cliffs into a 3D Tiles tileset. Files that an earlier bake or a shard made from the same
 * inputs are reused. The world that was there stays loadable until the new tileset.json takes its place, in one step,
 * and games that have it open can go on streaming it for `keepDays`.
 */
export async function bakeWorld(field: HeightField, options: BakeOptions): Promise<BakeResult> {
  check('bakeWorld()', options, OPTIONS);
  const { shard, keepDays = DEFAULT_KEEP_DAYS, signal, onWait } = options;
  refuseWhileImporting();
  checkShard(shard);
  checkLayers(options.layers ?? []);
  const heightRange = checkedRange(field, 'The terrain');
  checkSize(field);
  const out = resolve(options.out);
  const unlock = await lockFolder(out, { shared: shard !== undefined, signal, onWait });
  try {
    return await bakeLocked(field, heightRange, { ...options, out, keepDays });
  } finally {
    await unlock();
  }
}

async function bakeLocked(
  field: HeightField,
  heightRange: Vec2,
  options: BakeOptions & { keepDays: number },
): Promise<BakeResult> {
  const { out, layout = [], shard, keepDays, paged = field.heights.length > MAX_WHOLE_SAMPLES } = options;
  const existing = await listFiles(out);
  const usedBefore = await filesOfOwnTileset(out);

  const folder = new WorldFolder(out, existing);
  const artStore = new ArtStore(folder);
  const library = artOf(layout);
  const art = await artStore.store(library);
  const own = await loadGameLayers(options.layers ?? []);
  const encoded = new Map<string, EncodedArt>();
  for (const { name, art: used } of [...builtInAssets(library), ...own]) {
    encoded.set(name, { art: used, stored: used === library ? art : await artStore.store(used) });
  }
  const storedOf = (name: string): EncodedArt['stored'] => (encoded.get(name) as EncodedArt).stored;
  const codeOf = async (layer: LayerModule): Promise<string> =>
    keyOf(await digestOfModule(layer.module), JSON.stringify([layer.version, storedOf(layer.name)]));
  const chunkFormat = own.length > 0 || field.shaping ? FORMAT_VERSION : 1;
  const mainRock = mainRockOf(layout);
  const exponent = exponentFor(field, heightRange);
  const { width, height, cellSize, heightStep } = field;
  const { version } = createRequire(import.meta.url)('scarp/package.json');
  const order: BakeOrder = {
    field: sharedCopyOf(field),
    layout,
    layers: await Promise.all(
      own.map(async ({ own: { layer } }) => ({ ...orderOf(layer), code: await codeOf(layer) })),
    ),
    encoding: { exponent, layers: encoded, standIns: standInsFor(mainRock ?? 'granite') },
    digests: digestBlocks(field),
    common: JSON.stringify([version, chunkFormat, width, height, cellSize, heightStep, exponent]),
    folder: out,
    existing,
  };
  const windows = paged ? pagesWithGround(field) : pagesOf(wholeWindow(field), PAGE_SAMPLES);
  const { chunks, pages } = await bakeFiles(order, windows, options);

  if (!shard) {
    const paging = paged ? new PageStore(field, folder, pages) : undefined;
    const format = paged ? FORMAT_VERSION : chunkFormat;
    const ground = (await paging?.describe(exponent)) ?? pages;
    const grid = { width, height, cellSize: [...cellSize] as [number, number], leafCells: spanOf(field, 0) };
    const heights = { heightRange: [...heightRange] as [number, number], stepMetres: 2 ** exponent, heightStep };
    const styles = { mainRock, layout: { version: LAYOUT_VERSION, uri: await artStore.storeLayout(layout) }, art };
    const layers: WorldManifest['layers'] = [];
    for (const { name, surface, own: game } of own) {
      const probe = await probeLayer(game.layer, { ...grid, heightRange });
      layers.push({ name, surface, key: game.key, probe, art: storedOf(name) });
    }
    const shapes = field.shaping && (await artStore.storeShaping(field.shaping));
    const world: WorldManifest = {
      format,
      ...grid,
      ...heights,
      ...styles,
      ...(own.length > 0 && { layers }),
      shapes,
      ground,
    };
    const byAddress = new Map(chunks.map((chunk) => [nameOf(chunk.address), chunk]));
    const tileset = await writeTileset(world, byAddress, paging);
    const built = [...pages.map(({ uri }) => uri), ...chunks.map(({ name }) => name)];
    const used = new Set([...artStore.names, ...(paging?.names ?? []), ...built]);
    await folder.retire(usedBefore.filter((name) => !used.has(name)));
    await writeWhole(join(out, TILESET_FILE), tileset);
    await folder.prune(used, keepDays);
  }
  const reused = chunks.filter((chunk) => chunk.reused).length;
  return { built: chunks.length - reused, reused };
}

function checkShard(shard: BakeOptions['shard']): void {
  if (!shard) return;
  const { index, count } = shard;
  if (Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count) return;
  throw new ScarpError('bad-usage', `A shard's index runs from 1 to the number of shards: ${index}/${count} is none.`);
}

function checkLayers(layers: readonly LayerModule[]): void {
  for (const layer of layers) {
    checkLayer(layer);
    if (layers.find(({ name }) => name === layer.name) === layer) continue;
    throw new ScarpError('bad-usage', `Two chunk layers are named "${layer.name}".`);
  }
}

function checkSize({ width, height }: HeightField): void {
  if (Math.max(width, height) <= MAX_SIDE) return;
  const limit = `A baked world has at most ${MAX_SIDE} samples along a side`;
  throw new ScarpError('limit', `${limit}, and the terrain has ${width} by ${height}. Crop or resample it.`);
}

function fileNamesIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.replace('../', '')].filter((name) => FILE_NAME.test(name));
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(fileNamesIn) : [];
}

/** The files of the world that is there. A bake replaces no tileset but one of its own. */
async function filesOfOwnTileset(folder: string): Promise<string[]> {
  const names = new Set(await filesInTileset(join(folder, TILESET_FILE)));
  for (const name of names) {
    const path = join(folder, name);
    const bytes = name.endsWith('.json') ? await unlessMissing(path, readFile(path)) : undefined;
    if (bytes && isWhole(name, bytes)) for (const listed of fileNamesIn(JSON.parse(String(bytes)))) names.add(listed);
  }
  return [...names];
}

async function filesInTileset(path: string): Promise<string[]> {
  const bytes = await unlessMissing(path, readFile(path));
  try {
    return bytes ? fileNamesIn(parseOwnTileset(bytes, path)) : [];
  } catch (error) {
    throw new ScarpError(
      'bad-input',
      `${messageOf(error)} It was left as it is: remove it, or bake into another folder.`,
    );
  }
}

function exponentFor({ cellSize }: HeightField, [low, high]: Vec2): number {
  let exponent = Math.min(COARSEST_EXPONENT, Math.floor(Math.log2(CELL_SHARE * Math.min(...cellSize))));
  while (Math.max(-low, high) > MAX_HEIGHT_STEPS * 2 ** exponent) exponent++;
  return exponent;
}

/** All the workers read one copy of the heights. */
function sharedCopyOf(field: HeightField): HeightField {
  if (field.heights.buffer instanceof SharedArrayBuffer) return field;
  const heights = new Float32Array(new SharedArrayBuffer(field.heights.byteLength));
  heights.set(field.heights);
  return { ...field, heights };
}

/** The chunks down to those with the terrain in full detail, coarsest first, since those take longest. */
function chunksToOrder(field: HeightField): ChunkAddress[] {
  const addresses = [rootOf(field)];
  for (const address of addresses) {
    if (strideOf(field, address.level) === 1) break;
    addresses.push(...quadrantsWithGround(field, address).map((quadrant) => childOf(address, quadrant)));
  }
  return addresses;
}

async function bakeFiles(order: BakeOrder, windows: readonly SampleWindow[], options: BakeOptions) {
  const { workers = availableParallelism(), shard = { index: 1, count: 1 }, signal, onProgress } = options;
  const { field } = order;
  const chunks: BakedChunk[] = [];
  const pages = windows.map((window) => ({ ...window, uri: '' }));
  const pageJobs = pages.map(
    (page): Job =>
      async (worker) => {
        page.uri = await worker.call('bakeGroundPage', page, { signal });
      },
  );
  const chunkJobs = chunksToOrder(field).map(
    (address): Job =>
      async (worker) => {
        chunks.push(...(await worker.call('bakeChunk', address, { signal })));
      },
  );
  const jobs = [...pageJobs, ...chunkJobs].filter((_, index) => index % shard.count === shard.index - 1);

  const pool = new WorkerPool<BakeService>(WORKER, { size: workers });
  const queue = jobs.values();
  let done = 0;
  const work = async (worker: WorkerClient<BakeService>): Promise<void> => {
    await worker.call('begin', order, { signal });
    for (const job of queue) {
      await job(worker);
      onProgress?.(++done, jobs.length);
    }
  };
  try {
    onProgress?.(0, jobs.length);
    await Promise.all(pool.workers.slice(0, jobs.length).map(work));
  } finally {
    await pool.dispose();
  }
  return { chunks, pages };
}
