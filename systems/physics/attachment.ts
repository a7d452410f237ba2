import type * as Rapier from '@dimforge/rapier3d-compat';
import { vec3 } from 'gl-matrix';
import type { MeshData } from '../../assets/geometry/mesh.js';
import { Mesh } from '../../components/mesh.js';
import { Collider } from '../../components/physics.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import type { Body } from './body.js';
import { Pose } from './pose.js';
import { shapeOf } from './shapes.js';
import { shareShape } from './shared-shape.js';
import { groupsOf, rotationAt, type Space, vectorAt } from './space.js';
import { Watch } from './watch.js';

const pose = new Pose();

/** An entity's `Collider`, on the body that it belongs to. */
export class Attachment {
  readonly handle: EntityHandle;
  readonly body: Body;
  readonly #world: World;
  readonly #rapier: typeof Rapier;
  readonly #settings = new Watch();
  readonly #placement = new Watch();
  /** One in each of its body's spaces. */
  readonly #colliders = new Map<Space, Rapier.Collider>();
  #description: Rapier.ColliderDesc | undefined;
  #releaseShape: (() => void) | undefined;
  #radius = 0;

  constructor(world: World, rapier: typeof Rapier, entity: Entity, body: Body) {
    this.#world = world;
    this.#rapier = rapier;
    this.handle = world.handle(entity);
    this.body = body;
    body.attachments.add(this);
  }

  /** Returns whether anything had changed. */
  update(): boolean {
    const { entity } = this.handle;
    const { body } = this;
    pose.onBody(this.#world, entity, body.entity, this.#world.columns(Collider).offset);
    const moved = this.#placement.numbers(pose.position, 0, 3).numbers(pose.rotation, 0, 4).changed();
    if (this.#settingsChanged() || !this.#description) this.#rebuild();
    else if (moved) this.#move(this.#description);
    else return false;
    const reach = vec3.length(pose.position) + this.#radius;
    if (this.#description?.isSensor) body.triggerRadius = Math.max(body.triggerRadius, reach);
    else body.radius = Math.max(body.radius, reach);
    body.reshaped();
    return true;
  }

  enter(space: Space, rigid: Rapier.RigidBody): void {
    if (!this.#description) return;
    const role = this.#description.isSensor ? 'trigger' : 'solid';
    this.#colliders.set(space, space.add(this.#description, { entity: this.handle, role, body: this.body }, rigid));
  }

  leave(space: Space): void {
    const collider = this.#colliders.get(space);
    if (collider) space.remove(collider);
    this.#colliders.delete(space);
  }

  /** Takes it off its body. */
  free(): void {
    this.#clear();
    this.body.attachments.delete(this);
  }

  /** Frees what is outside every space. */
  releaseShape(): void {
    this.#releaseShape?.();
    this.#releaseShape = undefined;
  }

  #clear(): void {
    for (const space of this.#colliders.keys()) this.leave(space);
    this.releaseShape();
    this.#description = undefined;
    this.body.reshaped();
  }

  #move(description: Rapier.ColliderDesc): void {
    description.translation = vectorAt(pose.position);
    description.rotation = rotationAt(pose.rotation);
    for (const [space, collider] of this.#colliders) {
      collider.setTranslationWrtParent(description.translation);
      collider.setRotationWrtParent(description.rotation);
      space.disturbRound(collider);
      space.wake();
    }
  }

  get #geometry(): MeshData | null {
    const { entity } = this.handle;
    const { shape, geometry } = this.#world.columns(Collider);
    if (shape[entity] !== 'convex' && shape[entity] !== 'mesh') return null;
    return geometry[entity] ?? this.#world.columns(Mesh).geometry[entity] ?? null;
  }

  #settingsChanged(): boolean {
    const { entity } = this.handle;
    const { shape, size, radius, height, mass, friction, restitution, trigger, layers, meets } =
      this.#world.columns(Collider);
    const watch = this.#settings.object(shape[entity]).object(height[entity]).object(this.#geometry);
    watch.numbers(pose.scale, 0, 3).numbers(size, entity, 3).numbers(radius, entity).numbers(mass, entity);
    watch.numbers(friction, entity).numbers(restitution, entity).numbers(trigger, entity);
    return watch.numbers(layers, entity).numbers(meets, entity).changed();
  }

  #rebuild(): void {
    this.#clear();
    try {
      this.#description = this.#describe();
    } catch (cause) {
      const known = cause instanceof ScarpError;
      const reason = known ? messageOf(cause) : 'Its geometry has no volume, so it has no hull.';
      const message = `The Collider of entity ${this.handle.entity} cannot be made. ${reason}`;
      throw new ScarpError(known ? cause.code : 'bad-input', message, { cause });
    }
    for (const [space, rigid] of this.body.rigids) this.enter(space, rigid);
    this.body.rebuilt = true;
  }

  #describe(): Rapier.ColliderDesc {
    const rapier = this.#rapier;
    const settings = { ...this.#world.get(this.handle, Collider), geometry: this.#geometry };
    const { mass, friction, restitution, trigger, layers, meets } = settings;
    const { description, radius } = shapeOf(rapier, settings, pose.scale);
    this.#radius = radius;
    description
      .setTranslation(pose.position[0], pose.position[1], pose.position[2])
      .setRotation(rotationAt(pose.rotation))
      .setMass(trigger ? 0 : mass)
      .setFriction(friction)
      .setRestitution(restitution)
      .setRestitutionCombineRule(rapier.CoefficientCombineRule.Max)
      .setSensor(trigger)
      .setCollisionGroups(groupsOf(layers, meets))
      .setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
    const { ALL, FIXED_FIXED } = rapier.ActiveCollisionTypes;
    if (trigger) description.setActiveCollisionTypes(ALL | FIXED_FIXED);
    if (settings.geometry) this.#releaseShape = shareShape(description.shape);
    return description;
  }
}
