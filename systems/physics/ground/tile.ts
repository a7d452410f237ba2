import type * as Rapier from '@dimforge/rapier3d-compat';
import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import type { LoadedChunk } from '../../../assets/world/chunk.js';
import type { GroundQueries } from '../../../components/ground.js';
import type { Region } from '../../../engine/math/types.js';
import type { Mover } from '../mover.js';
import type { Space } from '../space.js';
import { Layer } from './layer.js';
import { chunkTerrainTriangles, layerTriangles, terrainTriangles } from './triangles.js';

/** How far a chunk's cliffs and rocks may stand out over its neighbours, and still be solid there. */
const OVERHANG_METRES = 24;

export function isSameChunks(
  chunks: readonly LoadedChunk[],
  known: readonly LoadedChunk[] | null | undefined,
): boolean {
  return known?.length === chunks.length && chunks.every((chunk, at) => chunk === known[at]);
}

/** One square of solid ground. While it is rebuilt after an edit, its old colliders stay. */
export class Tile {
  readonly region: Region;
  /** The region whose chunks it is made from. */
  readonly inputs: Region;
  /** The bodies that want it solid. */
  readonly users = new Set<Mover>();
  /** Whether the heights have changed since its terrain was started. */
  sculpted = true;
  readonly #terrain: Layer;
  readonly #dressing: Layer;
  #chunks: readonly LoadedChunk[] | undefined;
  /** How many of its users are in each space. */
  readonly #spaces = new Map<Space, number>();

  constructor(rapier: typeof Rapier, region: Region) {
    this.region = region;
    this.inputs = grownBy(region, OVERHANG_METRES);
    this.#terrain = new Layer(rapier, rapier.TriMeshFlags.FIX_INTERNAL_EDGES);
    this.#dressing = new Layer(rapier);
  }

  get solid(): boolean {
    return this.#terrain.builds > 0 && this.#dressing.builds > 0;
  }

  /** How often its cliffs and rocks have been built. */
  get dressings(): number {
    return this.#dressing.builds;
  }

  get building(): boolean {
    return this.#terrain.building || this.#dressing.building;
  }

  get triangles(): number {
    return this.#terrain.triangles + this.#dressing.triangles;
  }

  /** Starts to build whatever is out of date and can be. A build is never cut short, or constant edits would starve it. */
  refresh(ground: GroundQueries): void {
    if (this.building) return;
    if (ground.grid && this.sculpted) {
      // In a paged world, a tile is not solid until its heights have come.
      if (!ground.isLoaded(this.region)) return;
      this.#terrain.start(terrainTriangles(ground, this.region));
    }
    this.sculpted = false;
    const chunks = this.#chunksFrom(ground);
    if (!chunks || isSameChunks(chunks, this.#chunks)) return;
    this.#chunks = chunks;
    this.#dressing.start(layerTriangles(chunks, this.region));
    // With no chunks there is nothing to build, and so no call to wait for the budget.
    if (chunks.length === 0) this.#dressing.work(Infinity);
    if (!ground.grid) this.#terrain.start(chunkTerrainTriangles(chunks, this.region));
  }

  /** Builds until a budget of triangles is spent, and returns what is left of it. */
  work(budget: number): number {
    return this.#dressing.work(this.#terrain.work(budget));
  }

  /** Counts a user into a space, or out of it. The tile is in those that have any. */
  countIn(space: Space, change: 1 | -1): void {
    const before = this.#spaces.get(space) ?? 0;
    if (before + change > 0) this.#spaces.set(space, before + change);
    else this.#spaces.delete(space);
    for (const layer of [this.#terrain, this.#dressing]) {
      if (before === 0) layer.enter(space);
      else if (before + change === 0) layer.leave(space);
    }
  }

  free(): void {
    this.#terrain.free();
    this.#dressing.free();
  }

  #chunksFrom(ground: GroundQueries): LoadedChunk[] | undefined {
    return ground
      .chunksIn(this.inputs)
      ?.filter(({ info: { box } }) =>
        overlaps(this.region, { minX: box.min[0], minZ: box.min[2], maxX: box.max[0], maxZ: box.max[2] }),
      );
  }
}
