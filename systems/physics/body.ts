import type * as Rapier from '@dimforge/rapier3d-compat';
import { Interpolated, Transform } from '../../components/transform.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Attachment } from './attachment.js';
import type { Cube } from './cube-index.js';
import { Pose } from './pose.js';
import { rotationAt, type Space } from './space.js';

const latest = new Pose();

/** An entity's body, in one space or more. As it is, it is fixed: it goes only where the game puts it. */
export class Body {
  readonly handle: EntityHandle;
  readonly entity: Entity;
  /** Rapier's body in each space that it is in. Their `userData` is this. */
  readonly rigids = new Map<Space, Rapier.RigidBody>();
  readonly attachments = new Set<Attachment>();
  /** Its pose when it and its entity last agreed. */
  readonly pose = new Pose();
  /** Kept by the partition: a space that it is in, once it is in any, and a cube that holds it throughout a step. */
  home: Space | undefined;
  readonly bounds: Cube = { x: 0, y: 0, z: 0, half: 0 };
  /** How far its solid colliders have reached from its origin, in metres. */
  radius = 0;
  /** The same for its triggers. */
  triggerRadius = 0;
  /** How many pairs of solid colliders touch between it and others. */
  contacts = 0;
  /** Whether a collider has been made for it since its bounds were. */
  rebuilt = false;
  /** Whether the game may have changed its entity since the last step. */
  edited = true;
  protected readonly world: World;

  constructor(world: World, entity: Entity) {
    this.world = world;
    this.entity = entity;
    this.handle = world.handle(entity);
    this.readPose();
  }

  /** Whether it has had a trigger. */
  get senses(): boolean {
    return this.triggerRadius > 0;
  }

  /** How far from its position it may meet something in the next step. */
  reachIn(_seconds: number): number {
    return Math.max(this.radius, this.triggerRadius);
  }

  /** Metres by which its bounds are larger than they need be for the next step. */
  leewayIn(seconds: number): number {
    const { x, y, z, half } = this.bounds;
    const { position } = this.pose;
    const shift = Math.max(Math.abs(position[0] - x), Math.abs(position[1] - y), Math.abs(position[2] - z));
    return half - shift - this.reachIn(seconds);
  }

  enter(space: Space): Rapier.RigidBody {
    const rigid = space.world.createRigidBody(this.describe(space).setUserData(this));
    this.rigids.set(space, rigid);
    for (const attachment of this.attachments) attachment.enter(space, rigid);
    space.wake();
    return rigid;
  }

  leave(space: Space): void {
    for (const attachment of this.attachments) attachment.leave(space);
    space.world.removeRigidBody(this.rigids.get(space) as Rapier.RigidBody);
    space.wake();
    this.rigids.delete(space);
  }

  /** Hands what the game has changed to Rapier, before a step. */
  push(_seconds: number): void {
    if (this.readPose()) this.place();
  }

  /** Writes the outcome of a step to the components. Returns whether the next step needs it, even if nothing changes. */
  pull(_seconds: number): boolean {
    return false;
  }

  /** Called when a collider joins or leaves. */
  reshaped(): void {}

  /** Called when what it leans on may have changed. */
  disturb(): void {}

  protected describe(space: Space, { position, rotation }: Pose = this.pose): Rapier.RigidBodyDesc {
    const { x, y, z } = space.local(position);
    return space.rapier.RigidBodyDesc.fixed().setTranslation(x, y, z).setRotation(rotationAt(rotation));
  }

  /** Puts Rapier's bodies at `pose`, without sweeping them there. */
  protected place(): void {
    for (const [space, rigid] of this.rigids) {
      rigid.setTranslation(space.local(this.pose.position), true);
      rigid.setRotation(rotationAt(this.pose.rotation), true);
      for (let index = 0; index < rigid.numColliders(); index++) space.disturbRound(rigid.collider(index));
      space.wake();
    }
  }

  /** Brings `pose` up to date with the entity, and returns whether it had changed. */
  protected readPose(): boolean {
    return this.pose.moveTo(latest.ofEntity(this.world, this.entity));
  }

  /** Makes the entity glide between steps. A leap, which the game or the terrain has caused, is drawn as a leap. */
  protected interpolate(leapt: boolean): void {
    const { world, entity } = this;
    if (!world.has(entity, Interpolated)) world.add(entity, Interpolated());
    else if (leapt) world.set(entity, Interpolated, { position: world.get(entity, Transform).position });
  }
}
