import { CharacterController, Collider, RigidBody } from '../../components/physics.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';
import { Attachment } from './attachment.js';
import { Birthplaces } from './birthplaces.js';
import { Body } from './body.js';
import { Character } from './character.js';
import { DynamicBody } from './dynamic-body.js';
import { Edits } from './edits.js';
import { KinematicBody } from './kinematic-body.js';
import { keepMemorySpare } from './memory.js';
import { Motions } from './motions.js';
import { Mover } from './mover.js';
import { Partition } from './partition.js';
import { ownerOf, Pose } from './pose.js';
import type { Whereabouts } from './saved-touches.js';
import type { Spaces } from './spaces.js';

const KINDS = { dynamic: DynamicBody, kinematic: KinematicBody, fixed: Body } as const;

/** Gives Rapier a body and a collider for each entity that has one, and takes them away again. */
export class Bodies implements Whereabouts {
  readonly all = new Map<Entity, Body>();
  readonly movers = new Set<Mover>();
  /** Those that need something done for them before the next step. */
  readonly active = new Set<Body>();
  readonly partition: Partition;
  readonly motions: Motions;
  readonly #world: World;
  readonly #spaces: Spaces;
  readonly #attachments = new Map<Entity, Attachment>();
  readonly #edits: Edits;
  readonly #birthplaces: Birthplaces;
  /** New, or of a new shape. */
  readonly #unplaced = new Set<Body>();
  readonly #onRemove: (mover: Mover) => void;

  constructor(world: World, spaces: Spaces, onRemove: (mover: Mover) => void) {
    this.#world = world;
    this.#spaces = spaces;
    this.#onRemove = onRemove;
    this.#edits = new Edits(world);
    this.#birthplaces = new Birthplaces(world);
    this.motions = new Motions(world);
    this.partition = new Partition(spaces);
  }

  /** Costs nothing unless one of the components has been added or removed. */
  updateIfJoined(): void {
    if (this.#edits.joined) this.update();
  }

  /** Follows what the game has changed. An entity that is refused stays pending, and is refused again. */
  update(): void {
    const { pending } = this.#edits;
    for (const entity of this.#edits.read()) {
      const body = this.all.get(entity);
      if (body?.constructor === KINDS[this.#world.columns(RigidBody).type[entity]]) this.#noteEdit(body);
      else pending.add(entity);
    }
    if (pending.size === 0) return;
    try {
      for (const entity of pending) this.#dropStale(entity);
      for (const entity of pending) {
        this.#refresh(entity);
        pending.delete(entity);
      }
    } finally {
      const placed = this.partition.update(this.#unplaced);
      for (const mover of placed) this.active.add(mover);
      keepMemorySpare(this.#spaces.rapier, placed.length);
      this.#unplaced.clear();
    }
  }

  /** Makes the bodies that the game has moved active, for a frame that may have no step. */
  findMoved(): void {
    const { pending, poses } = this.#edits;
    poses.read(pending);
    for (const entity of pending) {
      const body = this.all.get(entity);
      if (body?.handle.alive) this.active.add(body);
    }
  }

  /** Call it when a step has written its outcome, before the game has had a chance to write. */
  endStep(): void {
    this.#edits.skipOwn();
  }

  /** Frees what is outside every space. */
  free(): void {
    for (const attachment of this.#attachments.values()) attachment.releaseShape();
  }

  positionOf({ entity }: EntityHandle): Vec3 {
    const [x, y, z] = new Pose().ofEntity(this.#world, entity).position;
    return [x, y, z];
  }

  birthplaceOf({ entity }: EntityHandle): Vec3 {
    return this.#birthplaces.of(entity);
  }

  *colliders(): Iterable<EntityHandle> {
    for (const { handle } of this.#attachments.values()) if (handle.alive) yield handle;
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

  #dropStale(entity: Entity): void {
    const world = this.#world;
    const attachment = this.#attachments.get(entity);
    const held = attachment?.handle.alive && world.has(entity, Collider);
    if (attachment && !(held && ownerOf(world, entity) === attachment.body.entity)) {
      this.#detach(attachment);
      this.active.add(attachment.body);
    }
    const body = this.all.get(entity);
    if (!body || (body.handle.alive && body.constructor === this.#kindOf(entity))) return;
    for (const carried of body.attachments) this.#detach(carried);
    this.partition.remove(body);
    this.all.delete(entity);
    this.active.delete(body);
    if (body instanceof Mover && this.movers.delete(body)) this.#onRemove(body);
  }

  #noteEdit(body: Body): void {
    body.edited = true;
    this.active.add(body);
  }

  #detach(attachment: Attachment): void {
    attachment.free();
    this.#attachments.delete(attachment.handle.entity);
    this.#edits.pending.add(attachment.handle.entity);
  }

  #refresh(entity: Entity): void {
    const world = this.#world;
    const collides = world.has(entity, Collider);
    if (!(collides || world.has(entity, RigidBody) || world.has(entity, CharacterController))) {
      this.#edits.poses.forget(entity);
      return;
    }
    const owner = ownerOf(world, entity);
    this.#edits.poses.follow(entity);
    if (owner === undefined) return;
    const body = this.#bodyOf(owner);
    if (owner === entity) this.#noteEdit(body);
    if (!collides) return;
    const attachment = this.#attachments.get(entity) ?? new Attachment(world, this.#spaces.rapier, entity, body);
    this.#attachments.set(entity, attachment);
    if (!attachment.update()) return;
    this.active.add(body);
    this.#unplaced.add(body);
  }

  #kindOf(entity: Entity): (new (world: World, entity: Entity, motions: Motions) => Body) | undefined {
    const world = this.#world;
    if (ownerOf(world, entity) !== entity) return undefined;
    if (world.has(entity, CharacterController)) return Character;
    if (world.has(entity, RigidBody)) return KINDS[world.columns(RigidBody).type[entity]];
    return world.has(entity, Collider) ? Body : undefined;
  }

  #bodyOf(entity: Entity): Body {
    const known = this.all.get(entity);
    if (known) return known;
    const body = new (this.#kindOf(entity) ?? Body)(this.#world, entity, this.motions);
    this.all.set(entity, body);
    this.active.add(body);
    this.#unplaced.add(body);
    if (body instanceof Mover) this.movers.add(body);
    return body;
  }
}
