import type * as Rapier from '@dimforge/rapier3d-compat';
import { RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import type { Vec3 } from '../../engine/math/types.js';
import { moveToFreeSpot } from './free-spot.js';
import { Mover, type MoverColumns } from './mover.js';
import { Pose } from './pose.js';
import { Rest } from './rest.js';
import { type Space, vectorAt, writeVector, ZERO } from './space.js';
import { HEADROOM } from './speed-limit.js';
import { Watch } from './watch.js';

/** Rapier leaves a body that has no mass where it is. */
const BARE_KILOGRAMS = 1;
/** In metres or radians a second. Rapier keeps a body that is not slow awake itself. */
const SLOW_SPEED = 0.5;
const STOPPED_SPEED = 0.001;

const current = new Pose();
const vector = { ...ZERO };
const turn = { x: 0, y: 0, z: 0, w: 1 };

/** A body that forces and contacts move. */
export class DynamicBody extends Mover {
  readonly rest = new Rest();
  /** Whether it is among the `AwakeBodies`, and the last step after which Rapier had it awake. */
  awake = false;
  awakeIn = -1;
  #settings = new Watch();
  /** Its velocity and angular velocity, when it and its entity last agreed. */
  readonly #velocities = new Float64Array(6);
  /** While it waits for ground, Rapier has it as fixed, and its velocities rest in the component. */
  #frozen = true;
  #weighed = false;
  /** Whether Rapier has moved it since `pose` was noted, which is put off until that is needed. */
  #moved = false;
  /** Metres that it can go, from where the last step left it, and still fit in its bounds. */
  #leeway = 0;

  protected get columns(): MoverColumns {
    return this.world.columns(RigidBody);
  }

  protected get store(): MoverColumns {
    return this.world.storeFor(this.entity, RigidBody);
  }

  protected get topSpeed(): number {
    return lengthAt(this.#velocities, 0);
  }

  override enter(space: Space): Rapier.RigidBody {
    this.#settings = new Watch();
    this.#frozen = true;
    this.edited = true;
    return super.enter(space);
  }

  override leave(space: Space): void {
    this.#notePose();
    super.leave(space);
  }

  override reshaped(): void {
    this.#weighed = false;
    this.edited = true;
  }

  override push(): void {
    const { waiting } = this;
    this.#notePose();
    if (this.edited) this.refuseParent('a dynamic RigidBody');
    if (this.edited || waiting !== this.#frozen) this.#prepare(waiting);
    if (this.#frozen || (!this.awake && !this.displaced && this.rigid.isSleeping())) return;
    if (this.hasHeights && this.unbury(...this.#centre(), { radius: this.radius, rise: 0 })) this.#prepare(false);
    if (this.displaced) this.#getClear();
    this.space.speedLimit.allow(this.topSpeed);
  }

  /** Writes its pose and velocities after a step in which it was awake. Returns whether it surely still fits its bounds. */
  pullMotion(seconds: number): boolean {
    const { rigid, entity, space } = this;
    if (this.#frozen) return true;
    if (!this.#moved) this.#leeway = this.leewayIn(0);
    this.#moved = true;
    const { position, rotation } = this.world.storeFor(entity, Transform);
    rigid.translation(vector);
    const x = vector.x + space.origin[0];
    const y = vector.y + space.origin[1];
    const z = vector.z + space.origin[2];
    const at = 3 * entity;
    this.#leeway -= Math.max(
      Math.abs(x - position[at]),
      Math.abs(y - position[at + 1]),
      Math.abs(z - position[at + 2]),
    );
    position[at] = x;
    position[at + 1] = y;
    position[at + 2] = z;
    rigid.rotation(turn);
    rotation[4 * entity] = turn.x;
    rotation[4 * entity + 1] = turn.y;
    rotation[4 * entity + 2] = turn.z;
    rotation[4 * entity + 3] = turn.w;
    this.#pullVelocities();
    const speed = this.topSpeed;
    if (space.speedLimit.isTooFastToSleep(rigid)) this.wake();
    space.speedLimit.allow(speed);
    return this.#leeway >= HEADROOM * speed * seconds;
  }

  /** Call it at intervals while the body is awake, more often than Rapier could put it to sleep. */
  checkRest(seconds: number): void {
    const fastest = Math.max(this.topSpeed, lengthAt(this.#velocities, 3));
    if (fastest > SLOW_SPEED) this.rest.reset();
    // Rapier would put it to sleep for being slow, although nothing is there to stop it.
    else if (this.contacts === 0 && fastest > STOPPED_SPEED) this.wake();
    else this.rest.follow(current.ofEntity(this.world, this.entity), this.radius, seconds);
  }

  applyImpulse(impulse: Vec3, point: Vec3 | undefined): void {
    this.#notePose();
    this.#prepare(false);
    if (point) this.rigid.applyImpulseAtPoint(vectorAt(impulse), this.space.local(point), true);
    else this.rigid.applyImpulse(vectorAt(impulse), true);
    this.#pullVelocities();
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
    if (!this.#noteVelocities() && !always) return;
    this.rigid.setLinvel(vectorAt(velocity, entity), true);
    this.rigid.setAngvel(lockRotation[entity] ? ZERO : vectorAt(angularVelocity, entity), true);
    this.wake();
  }

  #pullVelocities(): void {
    const { velocity, angularVelocity } = this.world.storeFor(this.entity, RigidBody);
    writeVector(velocity, this.entity, this.rigid.linvel(vector));
    writeVector(this.#velocities, 0, vector);
    writeVector(angularVelocity, this.entity, this.rigid.angvel(vector));
    writeVector(this.#velocities, 1, vector);
  }

  /** Notes the pose that the last step wrote. It asks Rapier, since the game may have written over that. */
  #notePose(): void {
    if (!this.#moved) return;
    const { rigid, pose, space } = this;
    this.#moved = false;
    writeVector(pose.position, 0, rigid.translation(vector));
    for (let axis = 0; axis < 3; axis++) pose.position[axis] += space.origin[axis];
    rigid.rotation(turn);
    writeVector(pose.rotation, 0, turn);
    pose.rotation[3] = turn.w;
  }

  /** Notes those in the component, and returns whether they differed. */
  #noteVelocities(): boolean {
    const { velocity, angularVelocity } = this.world.columns(RigidBody);
    const noted = this.#velocities;
    let differs = false;
    for (let axis = 0, at = 3 * this.entity; axis < 3; axis++, at++) {
      differs ||= noted[axis] !== velocity[at] || noted[3 + axis] !== angularVelocity[at];
      noted[axis] = velocity[at];
      noted[3 + axis] = angularVelocity[at];
    }
    return differs;
  }
}

function lengthAt(values: ArrayLike<number>, at: number): number {
  return Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2]);
}
