import { CharacterController, Collider, RigidBody } from '../../components/physics.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';
import { Attachment } from './attachment.js';
import { Backlog } from './backlog.js';
import { Birthplaces } from './birthplaces.js';
import { Body } from './body.js';
import { Character } from './character.js';
import type { Cube } from './cube-index.js';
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
/** No more new bodies than this are all made at once. */
const FEW_BODIES = 64;

/** What the bodies need of the ground. */
export interface GroundHooks {
  /** Whether a body within some bounds is sure to wait, with nothing moving against it. */
  readonly isUnbuilt: (bounds: Cube) => boolean;
  readonly release: (mover: Mover) => void;
}

/** Gives Rapier a body and a collider for each entity that has one, and takes them away again. */
export class Bodies implements Whereabouts {
  readonly all = new Map<Entity, Body>();
  readonly movers = new Set<Mover>();
  /** Those that need something done for them before the next step. */
  readonly active = new Set<Body>();
  readonly partition: Partition;
  readonly motions: Motions;
  readonly backlog: Backlog;
  readonly #world: World;
  readonly #spaces: Spaces;
  readonly #attachments = new Map<Entity, Attachment>();
  readonly #edits: Edits;
  readonly #birthplaces: Birthplaces;
  /** New, or of a new shape. */
  readonly #unplaced = new Set<Body>();
  readonly #ground: GroundHooks;
  /** Whether the backlog has had an addition since the triggers were last looked at. */
  #backlogGrew = false;

  constructor(world: World, spaces: Spaces, ground: GroundHooks) {
    this.#world = world;
    this.#spaces = spaces;
    this.#ground = ground;
    this.backlog = new Backlog(world);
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
    const many = pending.size > FEW_BODIES;
    try {
      for (const entity of pending) this.#dropStale(entity);
      for (const entity of pending) {
        const mayWait = this.backlog.delete(entity) || many;
        if (!(mayWait && this.#putOff(entity))) this.#refresh(entity);
        pending.delete(entity);
      }
    } finally {
      this.#place();
    }
    if (this.#backlogGrew) this.#edits.skipOwn();
  }

  /** Makes bodies of the backlog. Returns the movers that entered a space. */
  make(entities: readonly Entity[]): Mover[] {
    if (entities.length === 0 || this.backlog.size === 0) return [];
    try {
      for (const entity of entities) {
        if (!this.backlog.delete(entity)) continue;
        this.#edits.pending.add(entity);
        this.#refresh(entity);
        this.#edits.pending.delete(entity);
      }
    } catch (error) {
      this.#place();
      throw error;
    }
    return this.#place();
  }

  /** Makes those that a trigger or a character may notice in the next step. */
  makeSensed(): Mover[] {
    const bodies = this.#backlogGrew ? this.all.values() : this.active;
    this.#backlogGrew = false;
    if (this.backlog.size === 0) return [];
    const sensing = [...bodies].filter((body) => body.senses || body instanceof Character);
    return this.make(sensing.flatMap(({ bounds }) => this.backlog.over(bounds)));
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
    for (const entity of this.backlog.entities()) if (this.#world.isAlive(entity)) yield this.#world.handle(entity);
  }

  isMobile(entity: EntityHandle): boolean {
    const body = this.#bodyWith(entity);
    return body instanceof Mover || body instanceof KinematicBody || this.backlog.has(entity.entity);
  }

  isWaiting(entity: EntityHandle): boolean {
    const body = this.#bodyWith(entity);
    return body instanceof Mover ? body.waiting : this.backlog.has(entity.entity);
  }

  #bodyWith({ entity }: EntityHandle): Body | undefined {
    return this.#attachments.get(entity)?.body ?? this.all.get(entity);
  }

  #putOff(entity: Entity): boolean {
    if (this.all.has(entity) || this.#kindOf(entity) !== DynamicBody) return false;
    if (!this.backlog.offer(entity, this.#ground.isUnbuilt)) return false;
    this.#edits.poses.follow(entity);
    this.#backlogGrew = true;
    return true;
  }

  #place(): Mover[] {
    const placed = this.partition.update(this.#unplaced);
    for (const mover of placed) this.active.add(mover);
    keepMemorySpare(this.#spaces.rapier, placed.length + this.backlog.size);
    this.#unplaced.clear();
    return placed;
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
    if (body instanceof Mover && this.movers.delete(body)) this.#ground.release(body);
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
    if (this.backlog.delete(owner)) this.#edits.pending.add(owner);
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
