import { grownBy, unionOf } from '../../../assets/terrain/regions.js';
import { drawnCameras } from '../../../components/camera.js';
import { Ground, type GroundQueries } from '../../../components/ground.js';
import { NavAgent } from '../../../components/navigation.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';

/** The place of a query is remembered for this many updates at least, and for twice as many at most. */
const QUERY_UPDATES = 600;
/** Each agent's surroundings are kept loaded, in squares of this many of the terrain's cells. */
const SQUARE_CELLS = 32;

const pointAt = (x: number, z: number): Region => ({ minX: x, minZ: z, maxX: x, maxZ: z });

function joined(a: Region | undefined, b: Region | undefined): Region | undefined {
  return a && b ? unionOf(a, b) : (a ?? b);
}

/** Says which part of a paged world needs a map. */
export class MapFocus {
  /** It holds every agent and every target, as of the last update. */
  agents: Region | undefined;
  readonly #world: World;
  #queries: Region | undefined;
  #olderQueries: Region | undefined;
  #updates = 0;

  constructor(world: World) {
    this.#world = world;
  }

  /** That of the agents and the recent queries. With neither, it is where the game is about to need them. */
  get region(): Region | undefined {
    return joined(this.agents, joined(this.#queries, this.#olderQueries)) ?? this.#player();
  }

  addQuery(x: number, z: number): void {
    this.#queries = joined(this.#queries, pointAt(x, z));
  }

  /** It also has the heights loaded that agents will walk on next. */
  update(ground: GroundQueries, cellMetres: number): void {
    if (++this.#updates % QUERY_UPDATES === 0) [this.#olderQueries, this.#queries] = [this.#queries, undefined];
    const { position } = this.#world.columns(Transform);
    const { target } = this.#world.columns(NavAgent);
    const side = SQUARE_CELLS * cellMetres;
    const squares = new Set<number>();
    const bounds = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };
    const include = (x: number, z: number): boolean => {
      if (!Number.isFinite(x + z)) return false;
      bounds.minX = Math.min(bounds.minX, x);
      bounds.minZ = Math.min(bounds.minZ, z);
      bounds.maxX = Math.max(bounds.maxX, x);
      bounds.maxZ = Math.max(bounds.maxZ, z);
      return true;
    };
    for (const entity of this.#world.query(NavAgent)) {
      const x = position[3 * entity];
      const z = position[3 * entity + 2];
      include(target[3 * entity], target[3 * entity + 2]);
      const square = Math.floor(z / side) * 2 ** 16 + Math.floor(x / side);
      if (!include(x, z) || squares.has(square)) continue;
      squares.add(square);
      ground.isLoaded(grownBy(pointAt(x, z), 2 * side));
    }
    this.agents = bounds.minX <= bounds.maxX ? bounds : undefined;
  }

  #player(): Region | undefined {
    const [camera] = drawnCameras(this.#world);
    if (camera === undefined) return this.#world.resource(Ground).held[0];
    const matrix = worldMatrixOf(this.#world, camera);
    return pointAt(matrix[12], matrix[14]);
  }
}
