import type * as Rapier from '@dimforge/rapier3d-compat';
import { RigidBody } from '../../components/physics.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';
import { moveToFreeSpot } from './free-spot.js';
import type { Motions } from './motions.js';
import { Mover, type MoverColumns } from './mover.js';
import { Pose } from './pose.js';
import { Rest } from './rest.js';
import { NO_ENTITY, type Space, vectorAt, writeVector, ZERO } from './space.js';
import { Watch } from './watch.js';

/** Rapier leaves a body that has no mass where it is. */
const BARE_KILOGRAMS = 1;
/** In metres or radians a second. Rapier keeps a body that is not slow awake itself. */
const SLOW_SPEED = 0.5;
const STOPPED_SPEED = 0.001;

const current = new Pose();

/** A body that forces and contacts move. */
export class DynamicBody extends Mover {
  readonly rest = new Rest();
  /** How many joints hold it. */
  joints = 0;
  readonly #motions: Motions;
  #settings = new Watch();
  /** While it waits for ground, Rapier has it as fixed, and its velocities rest in the component. */
  #frozen = true;
  #weighed = false;

  constructor(world: World, entity: Entity, motions: Motions) {
    super(world, entity);
    this.#motions = motions;
    motions.add(entity);
  }

  get awake(): boolean {
    return !this.#frozen && !this.rigid.isSleeping();
  }

  protected get columns(): MoverColumns {
    return this.world.columns(RigidBody);
  }

  protected get store(): MoverColumns {
    return this.world.storeFor(this.entity, RigidBody);
  }

  get topSpeed(): number {
    return this.#motions.speedOf(this.entity);
  }

  override enter(space: Space): Rapier.RigidBody {
    this.#settings = new Watch();
    this.#frozen = true;
    this.edited = true;
    const rigid = super.enter(space);
    space.setDynamic(rigid.handle, this.entity);
    return rigid;
  }

  override leave(space: Space): void {
    this.#notePose();
    space.setDynamic(this.rigid.handle, NO_ENTITY);
    super.leave(space);
  }

  override reshaped(): void {
    this.#weighed = false;
    this.edited = true;
  }

  override disturb(): void {
    this.rest.reset();
  }

  override push(): void {
    const { waiting } = this;
    this.#notePose();
    if (this.edited) this.refuseParent('a dynamic RigidBody');
    if (this.edited || waiting !== this.#frozen) this.#prepare(waiting);
    if (this.#frozen || !(this.displaced || this.awake)) return;
    if (this.hasHeights && this.unbury(...this.#centre(), { radius: this.radius, rise: 0 })) this.#prepare(false);
    if (this.displaced) this.#getClear();
    this.space.speedLimit.allow(this.topSpeed);
  }

  /** Call it when its bounds have been checked for a step. */
  noteLeeway(): void {
    this.#motions.allow(this.entity, this.leewayIn(0));
  }

  /** Writes its pose and velocities after the step in which it fell asleep, or was held still. */
  pullLast(): void {
    this.rest.reset();
    if (this.#frozen) return;
    this.#motions.pull(this.entity, this.space, this.rigid.handle, 0);
  }

  /** Call it at intervals while the body is awake, more often than Rapier could put it to sleep. */
  checkRest(seconds: number): void {
    const fastest = Math.max(this.topSpeed, this.#motions.spinOf(this.entity));
    if (this.space.speedLimit.isTooFastToSleep(fastest)) this.wake();
    else if (fastest > SLOW_SPEED) this.rest.reset();
    // Rapier would put it to sleep for being slow, although nothing is there to stop it.
    else if (this.contacts + this.joints === 0 && fastest > STOPPED_SPEED) this.wake();
    else this.rest.follow(current.ofEntity(this.world, this.entity), this.radius, seconds);
  }

  applyImpulse(impulse: Vec3, point: Vec3 | undefined): void {
    this.#notePose();
    this.#prepare(false);
    if (point) this.rigid.applyImpulseAtPoint(vectorAt(impulse), this.space.local(point), true);
    else this.rigid.applyImpulse(vectorAt(impulse), true);
    this.#motions.pullVelocities(this.entity, this.space, this.rigid.handle);
    this.wake();
  }

  wake(): void {
    this.rest.reset();
    this.rigid.wakeUp();
    this.space.wake();
  }

  #centre(): [number, number, number] {
    const { x, y, z } = this.rigid.worldCom();
    const [east, up, south] = this.space.origin;
    return [x + east, y + up, z + south];
  }

  /** Takes it out of a rock that its centre is in. Rapier itself parts it from whatever is not hollow. */
  #getClear(): void {
    const [east, up, south] = this.#centre();
    const isFree = ({ x, y, z }: Rapier.Vector): boolean => !this.isInsideRock([east + x, up + y, south + z]);
    const move = isFree(ZERO) ? undefined : moveToFreeSpot(this.radius, isFree);
    if (move) {
      this.translate({ ...move, y: move.y + this.radius });
      this.#prepare(false);
    }
    this.displaced = false;
  }

  #prepare(frozen: boolean): void {
    const { rigid } = this;
    const moved = this.readPose();
    if (moved) {
      this.place();
      this.displaced = true;
    }
    const switched = frozen !== this.#frozen;
    this.#frozen = frozen;
    const { Fixed, Dynamic } = this.space.rapier.RigidBodyType;
    if (switched) rigid.setBodyType(frozen ? Fixed : Dynamic, true);
    if (switched) this.space.wake();
    if (frozen) return;
    this.interpolate(moved);
    if (this.#configure() || switched || moved || !this.#weighed) {
      this.#weigh();
      this.wake();
    }
    this.#pushVelocities(switched);
  }

  /** Rapier would not work out the mass and its centre until the step, which is too late for an impulse. */
  #weigh(): void {
    const { rigid } = this;
    this.#weighed = true;
    let kilograms = 0;
    for (let index = 0; index < rigid.numColliders(); index++) kilograms += rigid.collider(index).mass();
    rigid.setAdditionalMass(kilograms > 0 ? 0 : BARE_KILOGRAMS, true);
    rigid.recomputeMassPropertiesFromColliders();
  }

  /** Returns whether any setting had changed. */
  #configure(): boolean {
    const { rigid, entity } = this;
    const { force, torque, damping, angularDamping, gravityScale, lockRotation, continuous } =
      this.world.columns(RigidBody);
    const watch = this.#settings.numbers(force, entity, 3).numbers(torque, entity, 3);
    watch.numbers(damping, entity).numbers(angularDamping, entity).numbers(gravityScale, entity);
    if (!watch.numbers(lockRotation, entity).numbers(continuous, entity).changed()) return false;
    rigid.resetForces(true);
    rigid.resetTorques(true);
    rigid.addForce(vectorAt(force, entity), true);
    rigid.addTorque(vectorAt(torque, entity), true);
    rigid.setLinearDamping(damping[entity]);
    rigid.setAngularDamping(angularDamping[entity]);
    rigid.setGravityScale(gravityScale[entity], true);
    rigid.lockRotations(lockRotation[entity] === 1, true);
    if (lockRotation[entity]) rigid.setAngvel(ZERO, true);
    rigid.enableCcd(continuous[entity] === 1);
    return true;
  }

  /** Hands them over if the game has changed them, or in any case. */
  #pushVelocities(always: boolean): void {
    const { entity } = this;
    const { velocity, angularVelocity, lockRotation } = this.world.columns(RigidBody);
    if (!this.#motions.takeVelocities(entity) && !always) return;
    this.rigid.setLinvel(vectorAt(velocity, entity), true);
    this.rigid.setAngvel(lockRotation[entity] ? ZERO : vectorAt(angularVelocity, entity), true);
    this.wake();
  }

  /** Brings `pose` up to what the last step wrote. It asks Rapier, since the game may have written over that. */
  #notePose(): void {
    if (!this.#motions.takeMoved(this.entity)) return;
    const { rigid, pose, space } = this;
    writeVector(pose.position, 0, rigid.translation());
    for (let axis = 0; axis < 3; axis++) pose.position[axis] += space.origin[axis];
    const { x, y, z, w } = rigid.rotation();
    pose.rotation.set([x, y, z, w]);
  }
}
