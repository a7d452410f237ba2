import type { Vec2 } from '../../../engine/math/types.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import type { CliffLayout } from '../../cliffs/index.js';
import { badFile } from '../../formats/refusals.js';
import { writeWindow } from '../../terrain/window.js';
import type { ArtLibrary, Chunk, ChunkInfo, LoadedContent, RockKind } from '../chunk.js';
import type { ChunkSource, WorldGround } from '../chunk-source.js';
import type { ChunkAddress, ChunkGrid } from '../grid.js';
import { type ChunkIndex, infoAt, rowOf } from './chunk-index.js';
import { type DownloadSettings, Downloads } from './downloads.js';
import type { WorldFile } from './files.js';
import { type ArtFiles, loadArt, once } from './load-art.js';
import type { WorldManifest } from './manifest.js';
import type { TilesetService } from './service.js';
import { decodeLayout, LAYOUT_VERSION } from './stored-layout.js';

const WORKER: WorkerSource = {
  name: 'tileset',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
};

/** The share of the requests in flight that the ground takes while it loads. */
const GROUND_SHARE = 1 / 4;

/** Downloads a baked world's files, and has workers check and decode them. */
export class BakedSource implements ChunkSource {
  art: ArtLibrary = {};
  readonly #url: URL;
  readonly #pool: WorkerPool<TilesetService>;
  readonly #downloads: Downloads;
  readonly #settings: DownloadSettings;
  #world!: WorldManifest;
  #index!: ChunkIndex;
  readonly #artFiles: ArtFiles = {
    buffer: once((name) => this.#downloads.insist(name, (file) => this.#decode('buffer', file))),
    image: once((name) => this.#downloads.insist(name, (file) => this.#decode('image', file))),
  };
  #groundRequests = 0;

  constructor(url: URL, settings: DownloadSettings, options: PoolOptions<TilesetService>) {
    this.#url = url;
    this.#pool = new WorkerPool(WORKER, options);
    this.#downloads = new Downloads(url, settings);
    this.#settings = settings;
  }

  /** Must finish before anything else is used. */
  async open(): Promise<void> {
    const { world, index } = await this.#downloads.insist('', (file) => this.#decode('tileset', file));
    this.art = await loadArt(world.art, this.#artFiles);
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

  describe(address: ChunkAddress): ChunkInfo | undefined {
    const row = rowOf(this.#index, address);
    return row < 0 ? undefined : infoAt(this.#index, row);
  }

  async load(address: ChunkAddress, signal: AbortSignal): Promise<Chunk<LoadedContent>> {
    const row = rowOf(this.#index, address);
    const file = await this.#downloads.read(this.#index.names[row], signal);
    const content = await this.#decode('chunk', file, signal);
    if ([...content.cliffs, ...content.rocks].some(({ art }) => !Object.hasOwn(this.art, art))) {
      throw badFile(file.location, 'this chunk uses art that its tileset does not list. Bake the world again.');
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
    const bytes = await this.#downloads.insist(uri, (file) => this.#decode('buffer', file));
    return decodeLayout(bytes, this.#artFiles);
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
