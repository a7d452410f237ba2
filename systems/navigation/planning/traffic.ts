import { grownBy } from '../../../assets/terrain/regions.js';
import { NavObstacle } from '../../../components/navigation.js';
import { parentOf, worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { boundsOf, type Footprint } from '../map/footprint.js';
import type { Surface } from '../surface/surface.js';
import { distanceTo, standsFree } from './route-checks.js';

/** An obstacle that goes faster than this has been put somewhere else, and is not on its way there. */
const FASTEST_METRES_A_SECOND = 100;
/** One that the game moves between ticks may stand for a few of them. */
const LONGEST_PAUSE_TICKS = 6;
/** One that has stood for this many ticks is no longer expected to clear a way. */
const PARKED_TICKS = 1800;

/** An obstacle that has moved lately. */
export interface Vehicle extends Footprint {
  y: number;
  velocityX: number;
  velocityZ: number;
  movedTick: number;
}

/** The obstacles that move, with their velocities. The map has them too, but only where they are now. */
export class Traffic {
  /** Those that are moving now. */
  readonly moving: Vehicle[] = [];
  readonly #world: World;
  readonly #vehicles = new Map<Entity, Vehicle>();
  readonly #matrix = new Float64Array(16);
  /** By entity: its x and z on the last tick, and 1 once those are known. */
  #places = new Float64Array(0);

  constructor(world: World) {
    this.#world = world;
    world.onRemove(NavObstacle, (entity) => {
      this.#vehicles.delete(entity);
      this.#places.fill(0, 3 * entity, 3 * entity + 3);
    });
  }

  update(dt: number, tick: number): void {
    const world = this.#world;
    const { position } = world.columns(Transform);
    const entities = world.query(NavObstacle);
    const places = withRoom(this.#places, entities.length === 0 ? 0 : 3 * entities[entities.length - 1] + 3);
    this.#places = places;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      const at = 3 * entity;
      const matrix = parentOf(world, entity) === undefined ? undefined : worldMatrixOf(world, entity, this.#matrix);
      const x = matrix ? matrix[12] : position[at];
      const z = matrix ? matrix[14] : position[at + 2];
      if (places[at + 2] === 1 && (x !== places[at] || z !== places[at + 1])) {
        this.#noteMove(entity, x - places[at], z - places[at + 1], { dt, tick });
      }
      places[at] = x;
      places[at + 1] = z;
      places[at + 2] = 1;
    }
    this.moving.length = 0;
    for (const [entity, vehicle] of this.#vehicles) {
      const stood = tick - vehicle.movedTick;
      if (stood > PARKED_TICKS) this.#vehicles.delete(entity);
      else if (stood <= LONGEST_PAUSE_TICKS && (vehicle.velocityX !== 0 || vehicle.velocityZ !== 0)) {
        this.moving.push(vehicle);
      }
    }
  }

  /** Whether one is within some metres of a point. */
  covers(x: number, z: number, metres: number): boolean {
    for (const vehicle of this.#vehicles.values()) if (distanceTo(boundsOf(vehicle), x, z) <= metres) return true;
    return false;
  }

  /** Whether one stands so near a wall that it may be closing a way. */
  mayPart(surface: Surface, radius: number): boolean {
    for (const vehicle of this.#vehicles.values()) {
      if (!standsFree(surface, grownBy(boundsOf(vehicle), surface.base.cellSize), radius)) return true;
    }
    return false;
  }

  #noteMove(entity: Entity, runX: number, runZ: number, { dt, tick }: { dt: number; tick: number }): void {
    const matrix = worldMatrixOf(this.#world, entity, this.#matrix);
    const { shape, size } = this.#world.columns(NavObstacle);
    const [side, depth] = [size[2 * entity] / 2, size[2 * entity + 1] / 2];
    const ticks = tick - (this.#vehicles.get(entity)?.movedTick ?? -Infinity);
    const seconds = dt * (ticks <= LONGEST_PAUSE_TICKS ? ticks : 1);
    const drives = Math.abs(runX) + Math.abs(runZ) < FASTEST_METRES_A_SECOND * seconds;
    this.#vehicles.set(entity, {
      round: shape[entity] === 'cylinder',
      x: matrix[12],
      y: matrix[13],
      z: matrix[14],
      sideX: side * matrix[0],
      sideZ: side * matrix[2],
      depthX: depth * matrix[8],
      depthZ: depth * matrix[10],
      velocityX: drives ? runX / seconds : 0,
      velocityZ: drives ? runZ / seconds : 0,
      movedTick: tick,
    });
  }
}
