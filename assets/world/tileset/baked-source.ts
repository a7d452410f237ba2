import type { Vec2 } from '../../../engine/math/types.js';
import type { PoolOptions } from '../../../engine/workers/pool.js';
import type { CliffLayout } from '../../cliffs/index.js';
import { fingerprintsOf } from '../../cliffs/style/fingerprint.js';
import { badFile, damaged } from '../../formats/refusals.js';
import type { RockKind } from '../../materials/kinds.js';
import { PageLayout } from '../../terrain/page-layout.js';
import type { Shaping } from '../../terrain/shaping/shaping.js';
import { NO_SAMPLES, type SampleWindow, writeWindow } from '../../terrain/window.js';
import { type ChunkInfo, faultOfArt, type LayerAssets, type LoadedChunk, type LoadedLayer } from '../chunk.js';
import type { ChunkSource, GroundSamples, PagedSource, WorldGround } from '../chunk-source.js';
import { type ChunkAddress, type ChunkGrid, rootOf } from '../grid.js';
import { builtInAssets } from '../layers/cliff-art.js';
import type { ArtLibrary } from '../layers/layer.js';
import { probeLayer } from '../layers/probe.js';
import { TERRAIN } from '../layers/terrain-layer.js';
import type { GameLayer } from '../live/live-layers.js';
import { chunkOfPage, overviewOf, PAGE_CELLS } from '../paging.js';
import { ChunkIndex, type IndexEntry, type Subtree } from './chunk-index.js';
import { type DownloadSettings, Downloads, type Fetch } from './downloads.js';
import type { GroundPage } from './ground-page.js';
import { type ArtFiles, loadArt, once } from './load-art.js';
import { LAYOUT_VERSION, type WorldManifest } from './manifest.js';
import { unpackData } from './packed-data.js';
import type { TilesetService } from './service.js';

/** The share of the requests in flight that the ground takes while it loads. */
const GROUND_SHARE = 1 / 8;

/** The chunks, art and ground of a baked world. */
export class BakedSource implements Omit<ChunkSource, 'load'> {
  art: ArtLibrary = {};
  /** The names of the game's layers that the world was baked with, and the key of each. */
  bakedLayers: ReadonlyMap<string, string> = new Map();
  readonly #url: URL;
  readonly #downloads: Downloads;
  readonly #settings: DownloadSettings;
  #world!: WorldManifest;
  #index!: ChunkIndex;
  #layers: LayerAssets[] = [];
  readonly #artFiles: ArtFiles = {
    buffer: once((name) => this.#downloads.insist(name, (worker, ...call) => worker.call('buffer', ...call))),
    image: once((name) => this.#downloads.insist(name, (worker, ...call) => worker.call('image', ...call))),
  };
  /** The files of the tree that are on their way. */
  readonly #subtrees = new Map<string, Promise<void>>();
  #groundRequests = 0;

  constructor(url: URL, settings: DownloadSettings, options: PoolOptions<TilesetService>) {
    this.#url = url;
    this.#downloads = new Downloads(url, settings, options);
    this.#settings = settings;
  }

  /** Must finish before anything else is used. */
  async open(): Promise<void> {
    const { world, table } = await this.#downloads.tileset();
    const artOf = (stored: WorldManifest['art']): Promise<ArtLibrary> =>
      loadArt(stored, this.#artFiles).catch((cause) => {
        throw damaged(this.#url.href, "world's art", cause);
      });
    this.art = await artOf(world.art);
    this.#layers = builtInAssets(this.art);
    for (const { name, surface, art } of world.layers ?? [])
      this.#layers.push({ name, surface, art: await artOf(art) });
    this.#world = world;
    this.bakedLayers = new Map(world.layers?.map(({ name, key }) => [name, key]));
    this.#index = new ChunkIndex(rootOf(world).level, table);
  }

  get grid(): ChunkGrid {
    return this.#world;
  }

  get heightRange(): Vec2 {
    return this.#world.heightRange;
  }

  get mainRock(): RockKind | null {
    return this.#world.mainRock;
  }

  get capacity(): number {
    return this.#settings.maxRequestsInFlight - this.#groundRequests;
  }

  describe(address: ChunkAddress): ChunkInfo | undefined {
    const found = this.#index.find(address);
    return found && 'info' in found ? found.info : undefined;
  }

  get paged(): boolean {
    return !Array.isArray(this.#world.ground);
  }

  get shaped(): boolean {
    return this.#world.shapes !== undefined;
  }

  /** Whether the part of the tree that would list a chunk has been loaded. */
  knows(address: ChunkAddress): boolean {
    return !('subtree' in (this.#index.find(address) ?? {}));
  }

  /** Whether the world is known to have no such chunk. */
  lacks(address: ChunkAddress): boolean {
    return !this.#index.find(address);
  }

  /** Loads the part of the tree that would list a chunk. */
  async prepare(address: ChunkAddress): Promise<void> {
    for (let found = this.#index.find(address); found && 'subtree' in found; found = this.#index.find(address)) {
      await (this.#subtrees.get(found.subtree) ?? this.#loadSubtree(found));
    }
  }

  /** Whether a game's layer is streamed from the files, although its code now builds something else. */
  async isStale({ name, own }: GameLayer): Promise<boolean> {
    const baked = this.#world.layers?.find((layer) => layer.name === name && layer.key === own.key)?.probe;
    return baked !== undefined && ((await probeLayer(own.layer, this.#world)) ?? baked) !== baked;
  }

  /** Needs `prepare`. Of a game's layers, it gives those that were baked as they are now, and leaves out those that were not. */
  async load(address: ChunkAddress, signal: AbortSignal, own: readonly GameLayer[]): Promise<LoadedChunk> {
    const { file, info } = this.#index.find(address) as IndexEntry;
    const { origin, layers: stored } = await this.#downloads.fetch(
      file,
      (worker, ...call) => worker.call('chunk', ...call),
      signal,
    );
    const { bakedLayers } = this;
    const weightless = { box: info.box, error: info.error, quadrants: info.quadrants, bytes: 0 };
    const layers: LoadedLayer[] = [];
    for (const baked of this.#layers) {
      const game = own.find(({ name }) => name === baked.name);
      if (game && game.own.key !== bakedLayers.get(game.name)) continue;
      const assets = game ?? baked;
      const { parts = [], data: bytes } = stored.find(({ name }) => name === baked.name) ?? {};
      const fault = parts.map((part) => faultOfArt(part, assets.art)).find(Boolean);
      if (fault)
        throw badFile(file, `this chunk uses art that its tileset does not list: ${fault}. Bake the world again.`);
      const data =
        game &&
        bytes &&
        (game.own.layer.decode
          ? game.own.layer.decode(bytes)
          : (await unpackData<unknown[]>(bytes, this.#artFiles))[0]);
      // A file does not say how its error and its box are shared between its layers.
      const present = baked.name === TERRAIN || parts.length > 0 || bytes;
      const share = layers.length === 0 ? info : weightless;
      const { name, surface, art, own: code } = assets;
      layers.push({ name, surface, art, own: code, parts, data, info: present ? share : undefined });
    }
    return { info, origin, layers };
  }

  async loadGround(): Promise<WorldGround> {
    const { width, height, cellSize, heightStep, leafCells, ground, shapes } = this.#world;
    // With `leafCells`, chunks that are built from these heights fit among the baked ones.
    const grid = {
      width,
      height,
      cellSize,
      heightStep,
      leafCells,
      ...(shapes && { shaping: await this.#loadShaping(shapes) }),
    };
    if (!Array.isArray(ground)) return this.#openPages(grid, ground);
    const heights = new Float32Array(width * height);
    const obstructed = new Uint8Array(width * height);
    const pages = ground.values();
    const loadPages = async (): Promise<void> => {
      for (const page of pages) {
        const loaded = await this.#downloads.insist(page.uri, this.#pageOf(page.columns * page.rows));
        writeWindow(heights, width, page, loaded.heights);
        writeWindow(obstructed, width, page, loaded.obstructed);
      }
    };
    this.#groundRequests = Math.min(ground.length, Math.ceil(GROUND_SHARE * this.#settings.maxRequestsInFlight));
    const lanes = Array.from({ length: this.#groundRequests }, () => loadPages().finally(() => this.#groundRequests--));
    await Promise.all(lanes);
    return { field: { ...grid, heights }, obstructed };
  }

  /** The styles that the world was baked with. */
  async loadLayout(): Promise<CliffLayout> {
    const { version, uri } = this.#world.layout;
    if (version !== LAYOUT_VERSION) {
      throw badFile(this.#url.href, 'another version of Scarp baked this world. Bake it again to edit it in a game.');
    }
    return unpackData<CliffLayout>(await this.#artFiles.buffer(uri), this.#artFiles)
      .then(withFreshFingerprints)
      .catch((cause) => {
        throw damaged(uri, 'file of styles', cause);
      });
  }

  dispose(): Promise<void> {
    return this.#downloads.dispose();
  }

  async #loadShaping(uri: string): Promise<Shaping> {
    return unpackData<Shaping>(await this.#artFiles.buffer(uri), this.#artFiles).catch((cause) => {
      throw damaged(uri, 'file of roads, rivers and erosion', cause);
    });
  }

  #loadSubtree({ subtree, root }: Subtree): Promise<void> {
    const { width, height, cellSize, leafCells } = this.#world;
    const grid = { width, height, cellSize, leafCells };
    const loading = this.#downloads
      .fetch(subtree, (worker, order, options) => worker.call('subtree', { ...order, grid, root }, options))
      .then((table) => this.#index.add(subtree, table))
      .finally(() => this.#subtrees.delete(subtree));
    this.#subtrees.set(subtree, loading);
    return loading;
  }

  #pageOf(samples: number): Fetch<GroundPage> {
    const { stepMetres } = this.#world;
    return (worker, order, options) => worker.call('groundPage', { ...order, samples, stepMetres }, options);
  }

  async #openPages(grid: ChunkGrid, stored: { overview: string; probes: (number | null)[] }): Promise<PagedSource> {
    const { width, height, cellSize } = grid;
    const coarse = overviewOf(grid);
    const { heights } = await this.#downloads.insist(stored.overview, this.#pageOf(coarse.width * coarse.height));
    const layout = new PageLayout(grid, PAGE_CELLS);
    return {
      field: { ...grid, heights: new Float32Array(0), window: NO_SAMPLES },
      overview: { ...coarse, heights },
      signature: { width, height, cellSize, probes: Float32Array.from(stored.probes, (probe) => probe ?? Number.NaN) },
      layout,
      loadPage: (page, signal) => this.#loadPage(grid, layout.windowOf(page), signal),
    };
  }

  /** Where there is no chunk, every sample is a void. */
  async #loadPage(grid: ChunkGrid, window: SampleWindow, signal?: AbortSignal): Promise<GroundSamples> {
    const address = chunkOfPage(grid, window);
    const samples = window.columns * window.rows;
    await this.prepare(address);
    const entry = this.#index.find(address) as IndexEntry | undefined;
    if (entry && !entry.page) throw badFile(entry.file, 'the tileset names no ground for this chunk. Bake it again.');
    const { heights, obstructed } = entry?.page
      ? await this.#downloads.fetch(entry.page, this.#pageOf(samples), signal)
      : { heights: new Float32Array(samples).fill(Number.NaN), obstructed: new Uint8Array(samples) };
    return { field: { ...grid, window, heights, shaping: undefined }, obstructed };
  }
}

/** A game's own styles are compared with a world's, so both need the same hash, whichever version baked it. */
function withFreshFingerprints(layout: CliffLayout): CliffLayout {
  return layout.map((area) => ({
    ...area,
    style: area.style && { ...area.style, fingerprint: fingerprintsOf(area.style).fingerprint },
  }));
}
