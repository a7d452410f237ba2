import type * as Rapier from '@dimforge/rapier3d-compat';
import { Interpolated, Transform } from '../../components/transform.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { Pose } from './pose.js';
import { rotationAt, type Space } from './space.js';
import { Watch } from './watch.js';

/** One of Rapier's bodies, kept in step with an entity. As it is, it is fixed: it goes only where the game puts it. */
export class Body {
  readonly handle: EntityHandle;
  readonly entity: Entity;
  readonly rigid: Rapier.RigidBody;
  /** Its pose when it and its entity last agreed. */
  readonly pose = new Pose();
  /** How far its colliders have reached from its origin, in metres. */
  radius = 0;
  protected readonly world: World;
  protected readonly space: Space;
  readonly #poseWatch = new Watch();

  constructor(world: World, space: Space, entity: Entity) {
    this.world = world;
    this.space = space;
    this.entity = entity;
    this.handle = world.handle(entity);
    this.rigid = space.world.createRigidBody(space.rapier.RigidBodyDesc.fixed());
    this.readPose();
    this.place(false);
  }

  /** Hands what the game has changed to Rapier, before a step. */
  push(_seconds: number): void {
    if (this.readPose()) this.place(true);
  }

  /** Writes the outcome of a step to the components. */
  pull(_seconds: number): void {}

  /** Called when a collider joins or leaves. */
  reshaped(): void {}

  /** Puts Rapier's body at `pose`, without sweeping it there. */
  place(wake: boolean): void {
    this.rigid.setTranslation(this.space.local(this.pose.position), wake);
    this.rigid.setRotation(rotationAt(this.pose.rotation), wake);
  }

  free(): void {
    this.space.world.removeRigidBody(this.rigid);
  }

  /** Brings `pose` up to date with the entity, and returns whether it had changed. */
  protected readPose(): boolean {
    const { position, rotation } = this.pose.ofEntity(this.world, this.entity);
    return this.#poseWatch.numbers(position, 0, 3).numbers(rotation, 0, 4).changed();
  }

  /** Makes the entity glide between steps. A leap, which the game or the terrain has caused, is drawn as a leap. */
  protected interpolate(leapt: boolean): void {
    const { world, entity } = this;
    if (!world.has(entity, Interpolated)) world.add(entity, Interpolated());
    else if (leapt) world.set(entity, Interpolated, { position: world.get(entity, Transform).position });
  }
}
