import type { Vec2 } from '../../engine/math/types.js';
import type { RockKind } from '../materials/kinds.js';
import type { HeightField } from '../terrain/height-field.js';
import type { ChunkInfo, LoadedChunk } from './chunk.js';
import type { ChunkSource, WorldGround } from './chunk-source.js';
import type { ChunkAddress, ChunkGrid } from './grid.js';
import type { LiveSource } from './live/live-source.js';
import type { BakedSource } from './tileset/baked-source.js';

/** A baked world in which edited chunks, and layers that it was not baked with, are built live. Until then, no builder is started. */
export class PatchedSource implements ChunkSource {
  readonly #baked: BakedSource;
  readonly #live: LiveSource;
  #editable = false;
  #builds = 0;

  constructor(baked: BakedSource, live: LiveSource) {
    this.#baked = baked;
    this.#live = live;
  }

  /** Gives the live source what the world was baked from. `field` is the one that `loadGround` returned. */
  async allowEdits(field: HeightField): Promise<void> {
    this.#live.adopt(field, await this.#baked.loadLayout(), this.#baked.art);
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
    return this.#builds < this.#live.capacity || !this.#needsBuilding(address);
  }

  async load(address: ChunkAddress, signal: AbortSignal, known?: LoadedChunk): Promise<LoadedChunk> {
    const live = this.#live;
    if (!this.#needsBuilding(address)) {
      return live.load(address, signal, await this.#baked.load(address, signal, live.gameLayers.list));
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
    return this.#live.hasEdited(address) || !this.#baked.describe(address);
  }
}
