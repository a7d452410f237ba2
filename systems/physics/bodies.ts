import { CharacterController, Collider, RigidBody } from '../../components/physics.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';
import { Attachment } from './attachment.js';
import { Body } from './body.js';
import { Character } from './character.js';
import { DynamicBody } from './dynamic-body.js';
import { KinematicBody } from './kinematic-body.js';
import { Mover } from './mover.js';
import { ownerOf, Pose } from './pose.js';
import type { Whereabouts } from './saved-touches.js';
import type { Space } from './space.js';
import { Watch } from './watch.js';

const KINDS = { dynamic: DynamicBody, kinematic: KinematicBody, fixed: Body } as const;

/** Gives Rapier a body and a collider for each entity that has one, and takes them away again. */
export class Bodies implements Whereabouts {
  readonly all = new Map<Entity, Body>();
  readonly movers = new Set<Mover>();
  readonly #world: World;
  readonly #space: Space;
  readonly #attachments = new Map<Entity, Attachment>();
  readonly #membership = new Watch();

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
  }

  /** Costs nothing unless one of the components has been added or removed. Returns whether one had. */
  updateIfJoined(): boolean {
    const joined = this.#joined();
    if (joined) this.update();
    return joined;
  }

  update(): void {
    const world = this.#world;
    this.#joined();
    this.#dropStale();
    for (const entity of world.query(CharacterController)) this.#bodyOf(entity);
    for (const entity of world.query(RigidBody)) this.#bodyOf(entity);
    for (const entity of world.query(Collider)) {
      let attachment = this.#attachments.get(entity);
      if (!attachment) {
        const owner = ownerOf(world, entity);
        if (owner === undefined) continue;
        attachment = new Attachment(world, this.#space, entity, this.#bodyOf(owner));
        this.#attachments.set(entity, attachment);
      }
      attachment.update();
    }
  }

  /** Puts every body in its place about a new origin. */
  place(): void {
    for (const body of this.all.values()) body.place(false);
    // Rapier would reuse a resting body's contacts, at their old coordinates, and kick it. New colliders have none.
    for (const attachment of this.#attachments.values()) {
      if (!(attachment.body instanceof DynamicBody)) continue;
      attachment.free();
      attachment.update();
    }
  }

  positionOf({ entity }: EntityHandle): Vec3 {
    const [x, y, z] = new Pose().ofEntity(this.#world, entity).position;
    return [x, y, z];
  }

  isMobile(entity: EntityHandle): boolean {
    const body = this.#bodyWith(entity);
    return body instanceof Mover || body instanceof KinematicBody;
  }

  isWaiting(entity: EntityHandle): boolean {
    const body = this.#bodyWith(entity);
    return body instanceof Mover && body.waiting;
  }

  #bodyWith({ entity }: EntityHandle): Body | undefined {
    return this.#attachments.get(entity)?.body ?? this.all.get(entity);
  }

  #joined(): boolean {
    const world = this.#world;
    const watch = this.#membership.object(world.query(Collider)).object(world.query(RigidBody));
    return watch.object(world.query(CharacterController)).changed();
  }

  #dropStale(): void {
    const world = this.#world;
    const stale = new Set<Body>();
    for (const body of this.all.values()) {
      if (!body.handle.alive || body.constructor !== this.#kindOf(body.entity)) stale.add(body);
    }
    for (const attachment of this.#attachments.values()) {
      const { handle, body } = attachment;
      const held = handle.alive && world.has(handle.entity, Collider) && !stale.has(body);
      if (held && ownerOf(world, handle.entity) === body.entity) continue;
      attachment.free();
      this.#attachments.delete(handle.entity);
    }
    for (const body of stale) {
      body.free();
      this.all.delete(body.entity);
      this.movers.delete(body as Mover);
    }
  }

  #kindOf(entity: Entity): (new (world: World, space: Space, entity: Entity) => Body) | undefined {
    const world = this.#world;
    if (ownerOf(world, entity) !== entity) return undefined;
    if (world.has(entity, CharacterController)) return Character;
    if (world.has(entity, RigidBody)) return KINDS[world.store(RigidBody).type[entity]];
    return world.has(entity, Collider) ? Body : undefined;
  }

  #bodyOf(entity: Entity): Body {
    const known = this.all.get(entity);
    if (known) return known;
    const body = new (this.#kindOf(entity) ?? Body)(this.#world, this.#space, entity);
    this.all.set(entity, body);
    if (body instanceof Mover) this.movers.add(body);
    return body;
  }
}
