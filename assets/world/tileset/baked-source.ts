import type { Vec2 } from '../../../engine/math/types.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { badFile } from '../../formats/refusals.js';
import { writeWindow } from '../../terrain/window.js';
import type { ArtLibrary, Chunk, ChunkInfo, LoadedContent, RockKind } from '../chunk.js';
import type { ChunkSource, WorldGround } from '../chunk-source.js';
import type { ChunkAddress, ChunkGrid } from '../grid.js';
import { type ChunkIndex, infoAt, rowOf } from './chunk-index.js';
import { type DownloadSettings, Downloads } from './downloads.js';
import { FILE_NAME, type WorldFile } from './files.js';
import { loadArt } from './load-art.js';
import type { WorldManifest } from './manifest.js';
import type { TilesetService } from './service.js';

const WORKER: WorkerSource = {
  name: 'tileset',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
};

/** The share of the requests in flight that the ground takes while it loads. */
const GROUND_SHARE = 1 / 4;

/** Downloads a baked world's files, and has workers check and decode them. */
export class BakedSource implements ChunkSource {
  readonly #url: URL;
  readonly #pool: WorkerPool<TilesetService>;
  readonly #downloads: Downloads;
  readonly #settings: DownloadSettings;
  #world!: WorldManifest;
  #index!: ChunkIndex;
  #art: ArtLibrary = {};
  #groundRequests = 0;

  constructor(url: URL, settings: DownloadSettings, options: PoolOptions<TilesetService>) {
    this.#url = url;
    this.#pool = new WorkerPool(WORKER, options);
    this.#downloads = new Downloads(url, settings);
    this.#settings = settings;
  }

  /** Must finish before anything else is used. */
  async open(): Promise<void> {
    const downloads = this.#downloads;
    const { world, index } = await downloads.insist('', (file) => this.#decode('tileset', file));
    const own = (name: string): string => {
      if (FILE_NAME.test(name)) return name;
      throw badFile(this.#url.href, 'a material names an image outside the world. Bake it again.');
    };
    this.#art = await loadArt(world.art, {
      buffer: (name) => downloads.insist(name, (file) => this.#decode('buffer', file)),
      image: (name) => downloads.insist(own(name), (file) => this.#decode('image', file)),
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
    return this.#settings.requestsInFlight - this.#groundRequests;
  }

  describe(address: ChunkAddress): ChunkInfo {
    return infoAt(this.#index, rowOf(this.#index, address));
  }

  async load(address: ChunkAddress, signal: AbortSignal): Promise<Chunk<LoadedContent>> {
    const file = await this.#downloads.read(this.#index.names[rowOf(this.#index, address)], signal);
    const content = await this.#decode('chunk', file, signal);
    if ([...content.cliffs, ...content.rocks].some(({ art }) => !Object.hasOwn(this.#art, art))) {
      throw badFile(file.location, 'this chunk uses art that its tileset does not list. Bake the world again.');
    }
    return { info: this.describe(address), content: { ...content, art: this.#art } };
  }

  async loadGround(): Promise<WorldGround> {
    const { width, height, cellSize, stepMetres, ground } = this.#world;
    const heights = new Float32Array(width * height);
    const cliffs = new Uint8Array(width * height);
    const pages = ground.values();
    const loadPages = async (): Promise<void> => {
      for (const page of pages) {
        const size = { samples: page.columns * page.rows, stepMetres };
        const loaded = await this.#downloads.insist(page.uri, (file) =>
          this.#decode('groundPage', { ...file, ...size }),
        );
        writeWindow(heights, width, page, loaded.heights);
        writeWindow(cliffs, width, page, loaded.cliffs);
      }
    };
    this.#groundRequests = Math.min(ground.length, Math.ceil(GROUND_SHARE * this.#settings.requestsInFlight));
    const lanes = Array.from({ length: this.#groundRequests }, () => loadPages().finally(() => this.#groundRequests--));
    await Promise.all(lanes);
    return { field: { width, height, cellSize, heights }, cliffs };
  }

  dispose(): Promise<void> {
    this.#downloads.end();
    return this.#pool.dispose();
  }

  #decode<Method extends keyof TilesetService>(
    method: Method,
    file: Parameters<TilesetService[Method]>[0] & WorldFile,
    signal?: AbortSignal,
  ) {
    return this.#pool.idlest.call(method, file, { signal, transfer: [file.bytes.buffer] });
  }
}
