import { mat4, vec3 } from 'gl-matrix';
import { NavAgent } from '../../../components/navigation.js';
import { CharacterController } from '../../../components/physics.js';
import { parentOf, worldMatrixOf } from '../../../components/pose.js';
import { Parent, Transform } from '../../../components/transform.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Decks } from '../planning/decks.js';
import type { Planner } from '../planning/planner.js';
import type { Trip } from '../planning/trip.js';
import type { Strides } from '../steering/strides.js';
import type { Facing } from './facing.js';
import type { Spot } from './spot.js';

/** A character that stands apart from its agent is drawn back at this rate, in shares of the distance each second. */
const RETURN_RATE = 2;

/** A parent's pose on this tick. */
interface Frame {
  readonly toWorld: Float64Array;
  readonly toLocal: Float64Array;
  readonly hasMoved: boolean;
}

/** Reads and writes the places of agents in world space, for those whose `Transform` a parent or physics has a say in. */
export class Carriers {
  hasRiders = false;
  readonly #world: World;
  readonly #tickSeconds: number;
  readonly #trips: readonly (Trip | undefined)[];
  readonly #decks: Decks;
  readonly #strides: Strides;
  readonly #transforms: Store<typeof Transform.schema>;
  #carried: Trip[] = [];
  /** By parent, on this tick and the last. */
  #frames = new Map<Entity, Frame>();
  #lastFrames = new Map<Entity, Frame>();
  /** Those whose controller has been given a move. The game may steer the others itself. */
  readonly #driven = new Set<Trip>();

  constructor({ world, fixedStep }: App, { trips, decks }: Planner, strides: Strides) {
    this.#world = world;
    this.#tickSeconds = fixedStep;
    this.#trips = trips;
    this.#decks = decks;
    this.#strides = strides;
    this.#transforms = world.store(Transform);
    world.onRemove(NavAgent, (entity) => {
      for (const trip of this.#driven) if (trip.entity === entity) this.#halt(trip);
    });
  }

  /** Begins a tick. Unless agents `move` on it, their characters stop. */
  update(move: boolean): void {
    const world = this.#world;
    for (const trip of this.#carried) {
      trip.carrier = undefined;
      this.#strides.hold(trip.entity);
    }
    [this.#lastFrames, this.#frames] = [this.#frames, this.#lastFrames];
    this.#frames.clear();
    const entities = [...world.query(NavAgent, Parent), ...world.query(NavAgent, CharacterController)];
    this.#carried = entities.map((entity) => this.#trips[entity] as Trip);
    for (const trip of this.#carried) {
      trip.carrier = this.carrierOf(trip.entity);
      if (trip.carrier) this.#strides.hold(trip.entity);
    }
    this.hasRiders = this.#carried.some(({ carrier }) => carrier === 'parent');
    for (const trip of this.#driven) if (!move || trip.carrier !== 'controller') this.#halt(trip);
  }

  carrierOf(entity: Entity): Trip['carrier'] {
    if (parentOf(this.#world, entity) !== undefined) return 'parent';
    return this.#world.has(entity, CharacterController) ? 'controller' : undefined;
  }

  /** Whether an agent's parent has moved since the last tick. */
  isCarried(trip: Trip): boolean {
    return this.#frameOf(trip).hasMoved;
  }

  turnsItself({ carrier, entity }: Trip): boolean {
    return carrier === 'controller' && this.#world.columns(CharacterController).turnRate[entity] > 0;
  }

  read(trip: Trip, spot: Spot): void {
    const { position } = this.#transforms;
    spot.x = position[3 * trip.entity];
    spot.y = position[3 * trip.entity + 1];
    spot.z = position[3 * trip.entity + 2];
    if (trip.carrier !== 'parent') return;
    [spot.x, spot.y, spot.z] = vec3.transformMat4([0, 0, 0], [spot.x, spot.y, spot.z], this.#frameOf(trip).toWorld);
  }

  /** Moves an agent to a point at once. */
  put(trip: Trip, point: Vec3): void {
    const local = trip.carrier === 'parent' ? vec3.transformMat4([0, 0, 0], point, this.#frameOf(trip).toLocal) : point;
    this.#transforms.position.set(trip.isOnDeck ? this.#decks.keepOn(trip, local as Vec3) : local, 3 * trip.entity);
    if (trip.carrier !== 'controller') return;
    this.#halt(trip);
    this.#world.storeFor(trip.entity, CharacterController).velocity[3 * trip.entity + 1] = 0;
  }

  /** Has an agent take the step of its stride, which ends at the spot. */
  walk(trip: Trip, spot: Spot): void {
    const { entity } = trip;
    const [stepX, stepY, stepZ] = this.#strides.steps.subarray(3 * entity, 3 * entity + 3);
    const stands = stepX === 0 && stepZ === 0;
    if (trip.carrier === 'parent') {
      // Rounding would make one that stands creep.
      if (!stands || stepY !== 0) this.put(trip, [spot.x, spot.y, spot.z]);
    } else if (!stands) {
      const { position } = this.#transforms;
      const { move } = this.#world.storeFor(entity, CharacterController);
      move[3 * entity] = stepX / this.#tickSeconds + RETURN_RATE * (spot.x - stepX - position[3 * entity]);
      move[3 * entity + 2] = stepZ / this.#tickSeconds + RETURN_RATE * (spot.z - stepZ - position[3 * entity + 2]);
      this.#driven.add(trip);
    } else if (this.#driven.has(trip)) this.#halt(trip);
  }

  /** Takes a facing from the space of an agent's parent to the world's or, with a sign of -1, back. */
  turnToWorld(trip: Trip, facing: Facing, sign: number): void {
    const [x, , z] = this.#frameOf(trip).toWorld;
    const length = Math.sqrt(x * x + z * z);
    if (length > 0) facing.rotate(x / length, (sign * z) / length);
  }

  #halt(trip: Trip): void {
    const { entity } = trip;
    this.#driven.delete(trip);
    if (!this.#world.has(entity, CharacterController)) return;
    this.#world.storeFor(entity, CharacterController).move.fill(0, 3 * entity, 3 * entity + 3);
  }

  #frameOf({ entity }: Trip): Frame {
    // A listener may have taken its parent away during this tick.
    const parent = parentOf(this.#world, entity) ?? 0;
    let frame = this.#frames.get(parent);
    if (frame) return frame;
    const [toWorld, toLocal] = [new Float64Array(16), new Float64Array(16)];
    if (parent === 0) mat4.identity(toWorld);
    else worldMatrixOf(this.#world, parent, toWorld);
    if (!mat4.invert(toLocal, toWorld)) mat4.identity(toLocal);
    const last = this.#lastFrames.get(parent);
    frame = { toWorld, toLocal, hasMoved: !last || !mat4.exactEquals(last.toWorld, toWorld) };
    this.#frames.set(parent, frame);
    return frame;
  }
}
