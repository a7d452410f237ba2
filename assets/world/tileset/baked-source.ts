import type { Vec2 } from '../../../engine/math/types.js';
import type { PoolOptions } from '../../../engine/workers/pool.js';
import type { CliffLayout } from '../../cliffs/index.js';
import { badFile, damaged } from '../../formats/refusals.js';
import { INSTANCE } from '../../geometry/instances.js';
import type { RockKind } from '../../materials/kinds.js';
import { writeWindow } from '../../terrain/window.js';
import type { ArtLibrary, Chunk, ChunkContent, ChunkInfo, LoadedContent } from '../chunk.js';
import type { ChunkSource, WorldGround } from '../chunk-source.js';
import type { ChunkAddress, ChunkGrid } from '../grid.js';
import { type ChunkIndex, infoAt, rowOf } from './chunk-index.js';
import { type DownloadSettings, Downloads } from './downloads.js';
import { type ArtFiles, loadArt, once } from './load-art.js';
import type { WorldManifest } from './manifest.js';
import type { TilesetService } from './service.js';
import { decodeLayout, LAYOUT_VERSION } from './stored-layout.js';

/** The share of the requests in flight that the ground takes while it loads. */
const GROUND_SHARE = 1 / 8;

/** The chunks, art and ground of a baked world. */
export class BakedSource implements ChunkSource {
  art: ArtLibrary = {};
  readonly #url: URL;
  readonly #downloads: Downloads;
  readonly #settings: DownloadSettings;
  #world!: WorldManifest;
  #index!: ChunkIndex;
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
    this.art = await loadArt(world.art, this.#artFiles).catch((cause) => {
      throw damaged(this.#url.href, "world's art", cause);
    });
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

  async load(address: ChunkAddress, signal: AbortSignal): Promise<Chunk<LoadedContent>> {
    const row = rowOf(this.#index, address);
    const name = this.#index.names[row];
    const content = await this.#downloads.fetch(name, (worker, ...call) => worker.call('chunk', ...call), signal);
    if (!hasArtFor(this.art, content)) {
      throw badFile(name, 'this chunk uses art that its tileset does not list. Bake the world again.');
    }
    return { info: infoAt(this.#index, row), content: { ...content, art: this.art } };
  }

  async loadGround(): Promise<WorldGround> {
    const { width, height, cellSize, heightStep, leafCells, stepMetres, ground } = this.#world;
    const heights = new Float32Array(width * height);
    const cliffs = new Uint8Array(width * height);
    const pages = ground.values();
    const loadPages = async (): Promise<void> => {
      for (const page of pages) {
        const size = { samples: page.columns * page.rows, stepMetres };
        const loaded = await this.#downloads.insist(page.uri, (worker, order, options) =>
          worker.call('groundPage', { ...order, ...size }, options),
        );
        writeWindow(heights, width, page, loaded.heights);
        writeWindow(cliffs, width, page, loaded.cliffs);
      }
    };
    this.#groundRequests = Math.min(ground.length, Math.ceil(GROUND_SHARE * this.#settings.maxRequestsInFlight));
    const lanes = Array.from({ length: this.#groundRequests }, () => loadPages().finally(() => this.#groundRequests--));
    await Promise.all(lanes);
    // With `leafCells`, chunks that are built from this field fit among the baked ones.
    const field = { width, height, cellSize, heights, heightStep, leafCells };
    return { field, cliffs };
  }

  /** The styles that the world was baked with. */
  async loadLayout(): Promise<CliffLayout> {
    const { version, uri } = this.#world.layout;
    if (version !== LAYOUT_VERSION) {
      throw badFile(this.#url.href, 'another version of Scarp baked this world. Bake it again to edit it in a game.');
    }
    return decodeLayout(await this.#artFiles.buffer(uri), this.#artFiles).catch((cause) => {
      throw damaged(uri, 'file of styles', cause);
    });
  }

  dispose(): Promise<void> {
    return this.#downloads.dispose();
  }
}

function hasArtFor(library: ArtLibrary, { cliffs, rocks }: ChunkContent): boolean {
  if (![...cliffs, ...rocks].every(({ art }) => Object.hasOwn(library, art))) return false;
  for (const { art, instances } of rocks) {
    const { shapes } = library[art];
    for (let at = INSTANCE.shape; at < instances.length; at += INSTANCE.stride) {
      if (!shapes[instances[at]]) return false;
    }
  }
  return true;
}
