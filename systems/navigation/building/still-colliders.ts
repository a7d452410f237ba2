import { GroundPart } from '../../../components/ground.js';
import { Mesh } from '../../../components/mesh.js';
import { NavAgent } from '../../../components/navigation.js';
import { CharacterController, Collider, RigidBody } from '../../../components/physics.js';
import { worldMatrixOf } from '../../../components/pose.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { DueEntities } from './due-entities.js';
import { Occupants } from './occupants.js';
import { type Solid, solidOf } from './solid.js';

/** A collider that changes twice within this many ticks is on the move, until it has rested as long. */
const REST_TICKS = 15;
/** One on the move that bears an agent is drawn again each time that it has gone this far. */
const REDRAW_METRES = 0.25;
/** Agents are on the first layer, as a character is by default. */
const AGENTS_LAYER = 1;

interface Known {
  readonly values: readonly unknown[];
  readonly changedTick: number;
}

/** Follows the colliders that nothing moves. */
export class StillColliders {
  readonly solids = new Map<Entity, Solid>();
  readonly #world: World;
  readonly #due: DueEntities;
  readonly #known = new Map<Entity, Known>();
  readonly #moving = new Set<Entity>();
  /** Those that were last seen on an agent, as its body. They are looked at again every `REST_TICKS`. */
  readonly #bodies = new Set<Entity>();
  readonly #matrix = new Float64Array(16);

  constructor(world: World) {
    this.#world = world;
    this.#due = new DueEntities(world, Collider, [RigidBody, CharacterController, NavAgent, Mesh]);
  }

  /** Returns the entities whose solid has come, gone or changed. */
  update(tick: number): Entity[] {
    const due = this.#due.take(tick, (entity) => this.#known.delete(entity));
    const occupants = new Occupants(this.#world);
    const looked = new Set([...due, ...this.#moving, ...(tick % REST_TICKS === 0 ? this.#bodies : [])]);
    return [...looked].filter((entity) => this.#look(entity, tick, occupants));
  }

  /** Returns whether its solid has changed. */
  #look(entity: Entity, tick: number, occupants: Occupants): boolean {
    const world = this.#world;
    const known = this.#known.get(entity);
    const exists = this.#due.has(entity);
    if (!exists || !this.#isStill(entity)) {
      if (exists) this.#known.set(entity, { values: [], changedTick: -Infinity });
      else this.#known.delete(entity);
      this.#moving.delete(entity);
      this.#bodies.delete(entity);
      return this.solids.delete(entity);
    }
    const settings = world.get(entity, Collider);
    const { shape, size, radius, height, offset } = settings;
    const isMesh = shape === 'mesh' || shape === 'convex';
    const geometry = settings.geometry ?? (isMesh && world.has(entity, Mesh) ? world.get(entity, Mesh).geometry : null);
    const matrix = worldMatrixOf(world, entity, this.#matrix);
    const values = [shape, radius, height, geometry, ...size, ...offset, ...matrix];
    const sinceChange = tick - (known?.changedTick ?? -Infinity);
    if (!known || values.some((value, at) => !Object.is(value, known.values[at]))) {
      this.#known.set(entity, { values, changedTick: known?.values.length ? tick : -Infinity });
      if (sinceChange > 0 && sinceChange < REST_TICKS) this.#moving.add(entity);
      if (this.#moving.has(entity) && known) {
        const before = this.solids.get(entity);
        const after = before && occupants.isStoodOn(before) && solidOf({ ...settings, geometry }, matrix);
        if (!after || occupants.isBody(after)) return this.solids.delete(entity);
        if (after.positions.every((value, at) => Math.abs(value - before.positions[at]) < REDRAW_METRES)) return false;
        this.solids.set(entity, after);
        return true;
      }
    } else if (this.#moving.has(entity)) {
      if (sinceChange < REST_TICKS) return false;
    } else if (!this.#bodies.has(entity) || tick % REST_TICKS !== 0) return false;
    this.#moving.delete(entity);
    const solid = solidOf({ ...settings, geometry }, matrix);
    if (solid && occupants.isBody(solid)) this.#bodies.add(entity);
    else this.#bodies.delete(entity);
    if (!solid || this.#bodies.has(entity)) return this.solids.delete(entity);
    this.solids.set(entity, solid);
    return true;
  }

  /** Streaming's own colliders come and go with the camera, and the `Ground` says what they obstruct. */
  #isStill(entity: Entity): boolean {
    const world = this.#world;
    const { trigger, layers, meets } = world.columns(Collider);
    if (trigger[entity] || layers[entity] === 0 || !(meets[entity] & AGENTS_LAYER) || !this.#due.isPlaced(entity))
      return false;
    return [entity, ...this.#due.ancestorsOf(entity)].every((link) => {
      if (world.has(link, RigidBody) && world.columns(RigidBody).type[link] !== 'fixed') return false;
      return !(world.has(link, CharacterController) || world.has(link, NavAgent) || world.has(link, GroundPart));
    });
  }
}
