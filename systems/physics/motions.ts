import { RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { capacityOf } from './pose.js';
import type { Space } from './space.js';
import { HEADROOM, PROJECTILE_SPEED } from './speed-limit.js';

/** What is kept for each entity: its velocity, its angular velocity, and these. */
const ROW = { velocity: 0, angularVelocity: 3, leeway: 6, moved: 7, stride: 8 } as const;

/** Rapier's raw getters fill this. The usual ones go on to copy it into an object. */
const scratch = new Float32Array(4);

/**
 * Copies dynamic bodies' motion out of Rapier. What that needs of each is in one array, since a step leaves the cache cold,
 * and visiting an object for each body would take longer than the copying.
 */
export class Motions {
  readonly #world: World;
  #rows = new Float64Array(0);

  constructor(world: World) {
    this.#world = world;
  }

  add(entity: Entity): void {
    this.#rows = withRoom(this.#rows, ROW.stride * capacityOf(this.#world));
    this.#rows.fill(0, ROW.stride * entity, ROW.stride * (entity + 1));
  }

  /** In metres a second, when the body and its entity last agreed. */
  speedOf(entity: Entity): number {
    return this.#lengthAt(ROW.stride * entity + ROW.velocity);
  }

  spinOf(entity: Entity): number {
    return this.#lengthAt(ROW.stride * entity + ROW.angularVelocity);
  }

  /** Sets how many metres a body can go and still fit in its bounds. */
  allow(entity: Entity, leeway: number): void {
    this.#rows[ROW.stride * entity + ROW.leeway] = leeway;
  }

  /** Writes a body's pose and velocities to its components. Returns whether it is slow, and surely fits its bounds in the next step. */
  pull(entity: Entity, space: Space, handle: number, seconds: number): boolean {
    const rows = this.#rows;
    const row = ROW.stride * entity;
    const { position, rotation } = this.#world.storeFor(entity, Transform);
    const { raw } = space.world.bodies;
    raw.rbTranslation(handle, scratch);
    let shift = 0;
    for (let axis = 0; axis < 3; axis++) {
      const value = scratch[axis] + space.origin[axis];
      shift = Math.max(shift, Math.abs(value - position[3 * entity + axis]));
      position[3 * entity + axis] = value;
    }
    raw.rbRotation(handle, scratch);
    for (let part = 0; part < 4; part++) rotation[4 * entity + part] = scratch[part];
    this.pullVelocities(entity, space, handle);
    const speed = this.speedOf(entity);
    space.speedLimit.allow(speed);
    rows[row + ROW.moved] = 1;
    rows[row + ROW.leeway] -= shift;
    return speed < PROJECTILE_SPEED && rows[row + ROW.leeway] >= HEADROOM * speed * seconds;
  }

  pullVelocities(entity: Entity, space: Space, handle: number): void {
    const rows = this.#rows;
    const row = ROW.stride * entity;
    const { velocity, angularVelocity } = this.#world.storeFor(entity, RigidBody);
    const { raw } = space.world.bodies;
    raw.rbLinvel(handle, scratch);
    for (let axis = 0; axis < 3; axis++) velocity[3 * entity + axis] = rows[row + ROW.velocity + axis] = scratch[axis];
    raw.rbAngvel(handle, scratch);
    for (let axis = 0; axis < 3; axis++) {
      angularVelocity[3 * entity + axis] = rows[row + ROW.angularVelocity + axis] = scratch[axis];
    }
  }

  /** Whether a body's pose has been pulled since the last call. */
  takeMoved(entity: Entity): boolean {
    const moved = this.#rows[ROW.stride * entity + ROW.moved] === 1;
    this.#rows[ROW.stride * entity + ROW.moved] = 0;
    return moved;
  }

  /** Takes the velocities in a body's component, and returns whether the game had changed them. */
  takeVelocities(entity: Entity): boolean {
    const rows = this.#rows;
    const { velocity, angularVelocity } = this.#world.columns(RigidBody);
    let differs = false;
    for (let from = 3 * entity, to = ROW.stride * entity; from < 3 * entity + 3; from++, to++) {
      differs ||=
        rows[to + ROW.velocity] !== velocity[from] || rows[to + ROW.angularVelocity] !== angularVelocity[from];
      rows[to + ROW.velocity] = velocity[from];
      rows[to + ROW.angularVelocity] = angularVelocity[from];
    }
    return differs;
  }

  #lengthAt(at: number): number {
    const rows = this.#rows;
    return Math.sqrt(rows[at] * rows[at] + rows[at + 1] * rows[at + 1] + rows[at + 2] * rows[at + 2]);
  }
}
