import type { Vec2 } from '../../engine/math/types.js';
import type { RockKind } from '../materials/kinds.js';
import type { ChunkInfo, LoadedChunk } from './chunk.js';
import type { ChunkSource, WorldGround } from './chunk-source.js';
import { type ChunkAddress, type ChunkGrid, childOf, quadrantsOf, regionOf, spanOf, toleranceAt } from './grid.js';
import type { HeightReader } from './live/height-reader.js';
import { isSameLayer } from './live/live-layers.js';
import type { LiveSource } from './live/live-source.js';
import type { BakedSource } from './tileset/baked-source.js';

/** In a paged world, a chunk that is wider than this many cells would need too many pages to be built. */
const MAX_BUILT_CELLS = 1024;

/** A baked world in which edited chunks, those under level 0, and layers that it was not baked with, are built live. Until then, no builder is started. */
export class PatchedSource implements ChunkSource {
  readonly #baked: BakedSource;
  readonly #live: LiveSource;
  readonly #hasGround: boolean;
  #editable = false;
  #builds = 0;

  constructor(baked: BakedSource, live: LiveSource, hasGround: boolean) {
    this.#hasGround = hasGround;
    this.#baked = baked;
    this.#live = live;
  }

  /** Gives the live source what the world was baked from. */
  async allowEdits(heights: HeightReader): Promise<void> {
    this.#live.adopt(heights, await this.#baked.loadLayout(), this.#baked.art);
    this.#editable = true;
  }

  get grid(): ChunkGrid {
    return this.#baked.grid;
  }

  get heightRange(): Vec2 {
    return this.#baked.heightRange;
  }

  get mainRock(): RockKind | null {
    return (this.#editable ? this.#live : this.#baked).mainRock;
  }

  get capacity(): number {
    return this.#baked.capacity;
  }

  describe(address: ChunkAddress): ChunkInfo | undefined {
    return this.#baked.describe(address);
  }

  /** Builders take far fewer requests at once than a host does. */
  hasRoomFor(address: ChunkAddress): boolean {
    // Whether it has finer chunks is not known until they can be built.
    if (address.level === 0 && this.#baked.shaped && this.#hasGround && !this.#editable) return false;
    return this.#builds < this.#live.capacity || !this.#needsBuilding(address);
  }

  async load(address: ChunkAddress, signal: AbortSignal, known?: LoadedChunk): Promise<LoadedChunk> {
    const live = this.#live;
    if (this.#isTooWide(address)) return this.#loadAsBaked(address, signal);
    if (!this.#baked.knows(address)) await this.#baked.prepare(address);
    if (!this.#needsBuilding(address)) {
      const chunk = await live.load(address, signal, await this.#baked.load(address, signal, live.gameLayers.list));
      if (address.level > 0 || !this.#editable) return chunk;
      return { ...chunk, info: { ...chunk.info, quadrants: quadrantsOf(live.grid, address) } };
    }
    this.#builds++;
    return live.load(address, signal, known).finally(() => this.#builds--);
  }

  loadGround(): Promise<WorldGround> {
    return this.#baked.loadGround();
  }

  async dispose(): Promise<void> {
    await Promise.all([this.#baked.dispose(), this.#live.dispose()]);
  }

  #needsBuilding(address: ChunkAddress): boolean {
    return !this.#isTooWide(address) && (this.#live.edited?.has(address) || this.#baked.lacks(address));
  }

  #isTooWide({ level }: ChunkAddress): boolean {
    return this.#baked.paged && spanOf(this.grid, level) > MAX_BUILT_CELLS;
  }

  /** What has changed since the bake counts as the chunk's error, so it gives way to finer ones before that would show. */
  async #loadAsBaked(address: ChunkAddress, signal: AbortSignal): Promise<LoadedChunk> {
    const { edited, gameLayers } = this.#live;
    await this.#baked.prepare(address);
    const chunk = this.#baked.lacks(address)
      ? this.#emptyChunk(address)
      : await this.#baked.load(address, signal, gameLayers.list);
    const complete = gameLayers.list.every((layer) => chunk.layers.some((baked) => isSameLayer(baked, layer)));
    if (complete && !edited?.has(address)) return chunk;
    const { box, error, quadrants, bytes } = chunk.info;
    const stray = edited?.strayOf(address) ?? 0;
    const info: ChunkInfo = {
      box: { min: [box.min[0], box.min[1] - stray, box.min[2]], max: [box.max[0], box.max[1] + stray, box.max[2]] },
      error: Math.max(error, stray, toleranceAt(this.grid, address.level)),
      // Ground may have been raised where there were only voids.
      quadrants: quadrantsOf(this.grid, address).filter(
        (quadrant) => quadrants.includes(quadrant) || edited?.strayOf(childOf(address, quadrant)) !== undefined,
      ),
      bytes,
    };
    return { ...chunk, info };
  }

  #emptyChunk(address: ChunkAddress): LoadedChunk {
    const { minX, minZ, maxX, maxZ } = regionOf(this.grid, address);
    const [low, high] = this.heightRange;
    const info: ChunkInfo = {
      box: { min: [minX, low, minZ], max: [maxX, high, maxZ] },
      error: 0,
      quadrants: [],
      bytes: 0,
    };
    return { info, origin: [minX, low, minZ], layers: [] };
  }
}
