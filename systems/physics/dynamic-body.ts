import type * as Rapier from '@dimforge/rapier3d-compat';
import { RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import type { Vec3 } from '../../engine/math/types.js';
import { moveToFreeSpot } from './free-spot.js';
import { Mover, type MoverColumns } from './mover.js';
import { vectorAt, writeVector, ZERO } from './space.js';
import { Watch } from './watch.js';

/** Rapier leaves a body that has no mass where it is. */
const BARE_KILOGRAMS = 1;

/** A body that forces and contacts move. */
export class DynamicBody extends Mover {
  readonly #settings = new Watch();
  readonly #velocities = new Watch();
  /** While it waits for ground, Rapier has it as fixed, and its velocities rest in the component. */
  #frozen = true;
  #asleep = false;
  #weighed = false;

  get columns(): MoverColumns {
    return this.world.store(RigidBody);
  }

  override reshaped(): void {
    this.#weighed = false;
  }

  override push(): void {
    this.refuseParent('a dynamic RigidBody');
    this.#prepare(this.waiting);
    if (this.#frozen || (this.#asleep && !this.displaced)) return;
    if (this.unbury(...this.#centre(), { radius: this.radius, rise: 0 })) this.#prepare(false);
    if (this.displaced) this.#getClear();
    const { velocity } = this.columns;
    const at = 3 * this.entity;
    this.space.speedLimit.allow(velocity[at] ** 2 + velocity[at + 1] ** 2 + velocity[at + 2] ** 2);
  }

  override pull(): void {
    const { rigid, entity } = this;
    const sleptThrough = this.#asleep;
    this.#asleep = rigid.isSleeping();
    if (this.#frozen || (sleptThrough && this.#asleep)) return;
    const { position, rotation } = this.world.store(Transform);
    writeVector(position, entity, rigid.translation());
    for (let axis = 0; axis < 3; axis++) position[3 * entity + axis] += this.space.origin[axis];
    const { x, y, z, w } = rigid.rotation();
    rotation[4 * entity] = x;
    rotation[4 * entity + 1] = y;
    rotation[4 * entity + 2] = z;
    rotation[4 * entity + 3] = w;
    this.readPose();
    this.#pullVelocities();
    this.space.speedLimit.keepAwake(rigid);
  }

  applyImpulse(impulse: Vec3, point: Vec3 | undefined): void {
    this.#prepare(false);
    if (point) this.rigid.applyImpulseAtPoint(vectorAt(impulse), this.space.local(point), true);
    else this.rigid.applyImpulse(vectorAt(impulse), true);
    this.#pullVelocities();
  }

  /** Makes sure that a change to the ground under it is noticed. */
  wake(): void {
    this.#asleep = false;
    this.rigid.wakeUp();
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
    const { rigid, entity } = this;
    const moved = this.readPose();
    if (moved) {
      this.place(true);
      this.#asleep = false;
      this.displaced = true;
    }
    const switched = frozen !== this.#frozen;
    this.#frozen = frozen;
    const { Fixed, Dynamic } = this.space.rapier.RigidBodyType;
    if (switched) rigid.setBodyType(frozen ? Fixed : Dynamic, true);
    if (frozen) return;
    this.interpolate(moved);
    const configured = this.#configure();
    if (configured || switched || moved || !this.#weighed) this.#weigh();
    if (!this.#velocitiesChanged() && !switched) return;
    const { velocity, angularVelocity, lockRotation } = this.world.store(RigidBody);
    rigid.setLinvel(vectorAt(velocity, entity), true);
    rigid.setAngvel(lockRotation[entity] ? ZERO : vectorAt(angularVelocity, entity), true);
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
      this.world.store(RigidBody);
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

  #velocitiesChanged(): boolean {
    const { velocity, angularVelocity } = this.world.store(RigidBody);
    return this.#velocities.numbers(velocity, this.entity, 3).numbers(angularVelocity, this.entity, 3).changed();
  }

  #pullVelocities(): void {
    const { velocity, angularVelocity } = this.world.store(RigidBody);
    writeVector(velocity, this.entity, this.rigid.linvel());
    writeVector(angularVelocity, this.entity, this.rigid.angvel());
    this.#velocitiesChanged();
  }
}
