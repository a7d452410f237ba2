import type { Box } from '../../assets/geometry/bounds.js';
import type { ChunkInfo, LoadedChunk } from '../../assets/world/chunk.js';
import type { ChunkSource } from '../../assets/world/chunk-source.js';
import { type ChunkAddress, childOf, regionOf } from '../../assets/world/grid.js';
import type { Retry } from '../../engine/io/retry.js';
import type { Region } from '../../engine/math/types.js';
import type { SpawnedChunk } from './chunk-entities.js';

export interface Failure extends Retry {
  readonly error: Error;
  /** On the clock of `performance.now()`. Infinity once it is hopeless. */
  readonly retryAtMs: number;
}

const NO_CHILDREN: readonly ChunkNode[] = [];

/** One square of the quadtree. What is learnt of it outlives its geometry, so that plans settle instead of cycling. */
export class ChunkNode {
  readonly address: ChunkAddress;
  readonly region: Region;
  /** A guess from the parent until the source has described or built the chunk. */
  info: ChunkInfo;

  // Set by the plan.
  /** The last plan that wanted it loaded. */
  wantedIn = -1;
  /** The last plan that wanted its children in its place. */
  refinedIn = -1;
  priority = 0;

  // Set by the loader.
  request: AbortController | null = null;
  /** Loaded, and waiting for its turn to be uploaded. */
  arrived: LoadedChunk | null = null;
  spawned: SpawnedChunk | null = null;
  failure: Failure | null = null;
  /** The bytes of the budget that it holds. */
  charge = 0;
  /** How many edits have touched it, and how many of those its newest content reflects. */
  edits = 0;
  loadedEdits = -1;
  /** The count of edits at the last one that changed more than a game's own layers. */
  groundEdits = 0;
  /** Grows with each edit for which it is kept waiting, the faster the more that shows. The largest is built first. */
  backlog = 0;

  // Set by the display.
  /** The children that are drawn in its place, or that it is dissolving into or out of. */
  replacedBy: readonly ChunkNode[] | null = null;
  /** From 0, where it is drawn, to 1, where its children are. */
  blend = 0;
  /** It is drawn, or may have to be at any moment because its descendants are. */
  pinned = false;

  readonly #source: ChunkSource;
  readonly #made: (ChunkNode | undefined)[] = [];
  #children: readonly ChunkNode[] | undefined;

  constructor(source: ChunkSource, address: ChunkAddress, parent?: ChunkNode) {
    this.#source = source;
    this.address = address;
    this.region = regionOf(source.grid, address);
    this.info = source.describe(address) ?? this.#guess(parent);
  }

  /** The same array for as long as the quadrants stay the same. */
  get children(): readonly ChunkNode[] {
    if (this.info.quadrants.length === 0) return NO_CHILDREN;
    this.#children ??= this.info.quadrants.map((quadrant) => {
      this.#made[quadrant] ??= new ChunkNode(this.#source, childOf(this.address, quadrant), this);
      return this.#made[quadrant];
    });
    return this.#children;
  }

  /** Whether it has content, spawned or about to be, that reflects every edit. */
  get current(): boolean {
    return this.loadedEdits === this.edits;
  }

  /** Its newest content, if the built-in layers of that are current. */
  get reusable(): LoadedChunk | undefined {
    return this.loadedEdits >= this.groundEdits ? (this.arrived ?? this.spawned ?? undefined) : undefined;
  }

  get ready(): boolean {
    return this.spawned !== null && this.arrived === null && this.current;
  }

  /** Whether it may take its parent's place. Under a held brush, no chunk is ever current by the time that it arrives. */
  get drawable(): boolean {
    return this.spawned !== null && this.arrived === null && this.loadedEdits >= 0;
  }

  /** Whether it has failed so often that nothing should wait for it. */
  get abandoned(): boolean {
    return this.failure?.exhausted ?? false;
  }

  learn(info: ChunkInfo): void {
    if (info.quadrants.join() !== this.info.quadrants.join()) this.#children = undefined;
    this.info = info;
  }

  /** Visits this node and every descendant that has ever been made, but none under a node that `visit` refuses. */
  walk(visit: (node: ChunkNode) => boolean): void {
    if (!visit(this)) return;
    for (const child of this.#made) child?.walk(visit);
  }

  #guess(parent: ChunkNode | undefined): ChunkInfo {
    const { minX, minZ, maxX, maxZ } = this.region;
    const [low, high] = parent ? [parent.info.box.min[1], parent.info.box.max[1]] : this.#source.heightRange;
    const box: Box = { min: [minX, low, minZ], max: [maxX, high, maxZ] };
    return { box, error: 0, quadrants: [], bytes: parent?.info.bytes ?? 0 };
  }
}
