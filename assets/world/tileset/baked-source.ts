import type { Vec2 } from '../../../engine/math/types.js';
import type { PoolOptions } from '../../../engine/workers/pool.js';
import type { CliffLayout } from '../../cliffs/index.js';
import { fingerprintsOf } from '../../cliffs/style/fingerprint.js';
import { badFile, damaged } from '../../formats/refusals.js';
import type { RockKind } from '../../materials/kinds.js';
import { writeWindow } from '../../terrain/window.js';
import { type ChunkInfo, faultOfArt, type LayerAssets, type LoadedChunk, type LoadedLayer } from '../chunk.js';
import type { ChunkSource, WorldGround } from '../chunk-source.js';
import type { ChunkAddress, ChunkGrid } from '../grid.js';
import { builtInAssets } from '../layers/cliff-art.js';
import type { ArtLibrary } from '../layers/layer.js';
import { TERRAIN } from '../layers/terrain-layer.js';
import type { GameLayer } from '../live/live-layers.js';
import { type ChunkIndex, infoAt, rowOf } from './chunk-index.js';
import { type DownloadSettings, Downloads } from './downloads.js';
import { type ArtFiles, loadArt, once } from './load-art.js';
import { LAYOUT_VERSION, type WorldManifest } from './manifest.js';
import { unpackData } from './packed-data.js';
import type { TilesetService } from './service.js';

/** The share of the requests in flight that the ground takes while it loads. */
const GROUND_SHARE = 1 / 8;

/** The chunks, art and ground of a baked world. */
export class BakedSource implements Omit<ChunkSource, 'load'> {
  art: ArtLibrary = {};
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
  #groundRequests = 0;

  constructor(url: URL, settings: DownloadSettings, options: PoolOptions<TilesetService>) {
    this.#url = url;
    this.#downloads = new Downloads(url, settings, options);
    this.#settings = settings;
  }

  /** Must finish before anything else is used. */
  async open(): Promise<void> {
    const { world, index } = await this.#downloads.tileset();
    const artOf = (stored: WorldManifest['art']): Promise<ArtLibrary> =>
      loadArt(stored, this.#artFiles).catch((cause) => {
        throw damaged(this.#url.href, "world's art", cause);
      });
    this.art = await artOf(world.art);
    this.#layers = builtInAssets(this.art);
    for (const { name, surface, art } of world.layers ?? [])
      this.#layers.push({ name, surface, art: await artOf(art) });
    this.#world = world;
    this.#index = index;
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
    const row = rowOf(this.#index, address);
    return row < 0 ? undefined : infoAt(this.#index, row);
  }

  /** The names of the game's layers that the world was baked with, and the key of each. */
  get bakedLayers(): ReadonlyMap<string, string> {
    return new Map(this.#world.layers?.map(({ name, key }) => [name, key]));
  }

  /** Of a game's layers, it gives those that were baked as they are now, and leaves out those that were not. */
  async load(address: ChunkAddress, signal: AbortSignal, own: readonly GameLayer[]): Promise<LoadedChunk> {
    const row = rowOf(this.#index, address);
    const file = this.#index.names[row];
    const { origin, layers: stored } = await this.#downloads.fetch(
      file,
      (worker, ...call) => worker.call('chunk', ...call),
      signal,
    );
    const info = infoAt(this.#index, row);
    const { bakedLayers } = this;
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
      layers.push({
        ...assets,
        parts,
        data,
        info: present ? { ...info, bytes: layers.length === 0 ? info.bytes : 0 } : undefined,
      });
    }
    return { info, origin, layers };
  }

  async loadGround(): Promise<WorldGround> {
    const { width, height, cellSize, heightStep, leafCells, stepMetres, ground } = this.#world;
    const heights = new Float32Array(width * height);
    const obstructed = new Uint8Array(width * height);
    const pages = ground.values();
    const loadPages = async (): Promise<void> => {
      for (const page of pages) {
        const size = { samples: page.columns * page.rows, stepMetres };
        const loaded = await this.#downloads.insist(page.uri, (worker, order, options) =>
          worker.call('groundPage', { ...order, ...size }, options),
        );
        writeWindow(heights, width, page, loaded.heights);
        writeWindow(obstructed, width, page, loaded.obstructed);
      }
    };
    this.#groundRequests = Math.min(ground.length, Math.ceil(GROUND_SHARE * this.#settings.maxRequestsInFlight));
    const lanes = Array.from({ length: this.#groundRequests }, () => loadPages().finally(() => this.#groundRequests--));
    await Promise.all(lanes);
    // With `leafCells`, chunks that are built from this field fit among the baked ones.
    const field = { width, height, cellSize, heights, heightStep, leafCells };
    return { field, obstructed };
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
}

/** A game's own styles are compared with a world's, so both need the same hash, whichever version baked it. */
function withFreshFingerprints(layout: CliffLayout): CliffLayout {
  return layout.map((area) => ({
    ...area,
    style: area.style && { ...area.style, fingerprint: fingerprintsOf(area.style).fingerprint },
  }));
}
