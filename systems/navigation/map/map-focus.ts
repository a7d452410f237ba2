import { grownBy, unionOf } from '../../../assets/terrain/regions.js';
import { drawnCameras } from '../../../components/camera.js';
import { Ground, type GroundQueries } from '../../../components/ground.js';
import { worldMatrixOf } from '../../../components/pose.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import { tripsIn } from './agent-trips.js';

/** The place of a query is remembered for this many updates at least, and for twice as many at most. */
const QUERY_UPDATES = 600;
/** Each agent's surroundings are kept loaded, in squares of this many of the terrain's cells. */
const SQUARE_CELLS = 32;
/** Agents, and queries, that start in one square of this many cells count as one group. */
const GROUP_CELLS = 256;

type Bounds = { -readonly [Side in keyof Region]: number };

export const pointAt = (x: number, z: number): Bounds => ({ minX: x, minZ: z, maxX: x, maxZ: z });

const squareOf = (x: number, z: number, side: number): number => Math.floor(z / side) * 2 ** 16 + Math.floor(x / side);

function include(bounds: Bounds, x: number, z: number): void {
  bounds.minX = Math.min(bounds.minX, x);
  bounds.minZ = Math.min(bounds.minZ, z);
  bounds.maxX = Math.max(bounds.maxX, x);
  bounds.maxZ = Math.max(bounds.maxZ, z);
}

/** Says which parts of a paged world need a map. */
export class MapFocus {
  /** Each holds a group of agents and their targets, as of the last update. */
  agents: Region[] = [];
  readonly #world: World;
  /** By group. */
  #queries = new Map<number, Region>();
  #olderQueries = new Map<number, Region>();
  #updates = 0;

  constructor(world: World) {
    this.#world = world;
  }

  /** Those of the agents and the recent queries. With neither, it is where the game is about to need them. */
  get regions(): Region[] {
    const regions = [...this.agents, ...this.#queries.values(), ...this.#olderQueries.values()];
    return regions.length > 0 ? regions : this.#player();
  }

  addQuery(region: Region, cellMetres: number): void {
    const group = squareOf(region.minX, region.minZ, GROUP_CELLS * cellMetres);
    this.#queries.set(group, unionOf(region, this.#queries.get(group) ?? region));
  }

  /** It also has the heights loaded that agents will walk on next. */
  update(ground: GroundQueries, cellMetres: number): void {
    if (++this.#updates % QUERY_UPDATES === 0) [this.#olderQueries, this.#queries] = [this.#queries, new Map()];
    const side = SQUARE_CELLS * cellMetres;
    const squares = new Set<number>();
    const groups = new Map<number, Bounds>();
    tripsIn(this.#world)((x, z, goalX, goalZ) => {
      const group = squareOf(x, z, GROUP_CELLS * cellMetres);
      if (!groups.has(group)) groups.set(group, pointAt(x, z));
      const bounds = groups.get(group) as Bounds;
      include(bounds, x, z);
      include(bounds, goalX, goalZ);
      const square = squareOf(x, z, side);
      if (squares.has(square)) return;
      squares.add(square);
      ground.isLoaded(grownBy(pointAt(x, z), 2 * side));
    });
    this.agents = [...groups.values()];
  }

  #player(): Region[] {
    const [camera] = drawnCameras(this.#world);
    if (camera === undefined) return this.#world.resource(Ground).held.slice(0, 1);
    const matrix = worldMatrixOf(this.#world, camera);
    return [pointAt(matrix[12], matrix[14])];
  }
}
