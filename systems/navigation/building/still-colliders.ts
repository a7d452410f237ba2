import { GroundPart } from '../../../components/ground.js';
import { Mesh } from '../../../components/mesh.js';
import { NavAgent } from '../../../components/navigation.js';
import { CharacterController, Collider, RigidBody } from '../../../components/physics.js';
import { worldMatrixOf } from '../../../components/pose.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { DueEntities } from './due-entities.js';
import { type Solid, solidOf } from './solid.js';

/** A collider that changes twice within this many ticks is on the move, until it has rested as long. */
const REST_TICKS = 15;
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
  readonly #matrix = new Float64Array(16);

  constructor(world: World) {
    this.#world = world;
    this.#due = new DueEntities(world, Collider, [RigidBody, CharacterController, NavAgent, Mesh]);
  }

  /** Returns the entities whose solid has come, gone or changed. */
  update(tick: number): Entity[] {
    const due = this.#due.take(tick, (entity) => this.#known.delete(entity));
    return [...new Set([...due, ...this.#moving])].filter((entity) => this.#look(entity, tick));
  }

  /** Returns whether its solid has changed. */
  #look(entity: Entity, tick: number): boolean {
    const world = this.#world;
    const known = this.#known.get(entity);
    const exists = this.#due.has(entity);
    if (!exists || !this.#isStill(entity)) {
      if (exists) this.#known.set(entity, { values: [], changedTick: -Infinity });
      else this.#known.delete(entity);
      this.#moving.delete(entity);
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
      if (this.#moving.has(entity) && known) return this.solids.delete(entity);
    } else if (!this.#moving.has(entity) || sinceChange < REST_TICKS) return false;
    this.#moving.delete(entity);
    const solid = solidOf({ ...settings, geometry }, matrix);
    if (!solid) return this.solids.delete(entity);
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
