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
import { groupsOf, rotationAt, type Space, vectorAt } from './space.js';
import { Watch } from './watch.js';

const pose = new Pose();

/** An entity's `Collider`, on the body that it belongs to. */
export class Attachment {
  readonly handle: EntityHandle;
  readonly body: Body;
  readonly #world: World;
  readonly #space: Space;
  readonly #settings = new Watch();
  readonly #placement = new Watch();
  #collider: Rapier.Collider | undefined;
  #radius = 0;

  constructor(world: World, space: Space, entity: Entity, body: Body) {
    this.#world = world;
    this.#space = space;
    this.handle = world.handle(entity);
    this.body = body;
  }

  update(): void {
    const { entity } = this.handle;
    const { body } = this;
    pose.onBody(this.#world, entity, body.entity, this.#world.store(Collider).offset);
    const moved = this.#placement.numbers(pose.position, 0, 3).numbers(pose.rotation, 0, 4).changed();
    if (this.#settingsChanged() || !this.#collider) this.#rebuild();
    else if (moved) {
      this.#collider.setTranslationWrtParent(vectorAt(pose.position));
      this.#collider.setRotationWrtParent(rotationAt(pose.rotation));
    } else return;
    if (!this.#collider?.isSensor()) body.radius = Math.max(body.radius, vec3.length(pose.position) + this.#radius);
    body.reshaped();
  }

  free(): void {
    if (this.#collider) this.#space.remove(this.#collider);
    this.#collider = undefined;
    this.body.reshaped();
  }

  get #geometry(): MeshData | null {
    const { entity } = this.handle;
    const { shape, geometry } = this.#world.store(Collider);
    if (shape[entity] !== 'convex' && shape[entity] !== 'mesh') return null;
    return geometry[entity] ?? this.#world.columns(Mesh).geometry[entity] ?? null;
  }

  #settingsChanged(): boolean {
    const { entity } = this.handle;
    const { shape, size, radius, height, mass, friction, restitution, trigger, layers, meets } =
      this.#world.store(Collider);
    const watch = this.#settings.object(shape[entity]).object(height[entity]).object(this.#geometry);
    watch.numbers(pose.scale, 0, 3).numbers(size, entity, 3).numbers(radius, entity).numbers(mass, entity);
    watch.numbers(friction, entity).numbers(restitution, entity).numbers(trigger, entity);
    return watch.numbers(layers, entity).numbers(meets, entity).changed();
  }

  #rebuild(): void {
    this.free();
    try {
      this.#collider = this.#build();
    } catch (cause) {
      const known = cause instanceof ScarpError;
      const reason = known ? messageOf(cause) : 'Its geometry has no volume, so it has no hull.';
      const message = `The Collider of entity ${this.handle.entity} cannot be made. ${reason}`;
      throw new ScarpError(known ? cause.code : 'bad-input', message, { cause });
    }
  }

  #build(): Rapier.Collider {
    const { rapier } = this.#space;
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
    return this.#space.add(description, { entity: this.handle, role: trigger ? 'trigger' : 'solid' }, this.body.rigid);
  }
}
