import type * as Rapier from '@dimforge/rapier3d-compat';
import { quat, vec3 } from 'gl-matrix';
import { RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import { Body } from './body.js';
import { Pose } from './pose.js';
import { rotationAt, type Space } from './space.js';

/** A longer move in one step is a teleport. Swept, it would fling away whatever the body was touching. */
const LONGEST_SWEEP_METRES = 10;

const spin = new Float64Array(3);
const turn = new Float64Array(4);

/** A body that the game moves, and that nothing stops. */
export class KinematicBody extends Body {
  /** Where the next step sweeps it from. It is `pose` at any other time. */
  readonly #from = new Pose().ofEntity(this.world, this.entity);
  #travels = false;

  override reachIn(seconds: number): number {
    return super.reachIn(seconds) + vec3.distance(this.#from.position, this.pose.position);
  }

  override enter(space: Space): Rapier.RigidBody {
    const rigid = super.enter(space);
    this.#aim(space, rigid);
    return rigid;
  }

  override push(seconds: number): void {
    this.#travel(seconds);
    // Even if it has stopped, so that Rapier takes its velocity away.
    for (const space of this.rigids.keys()) space.wake();
    if (!this.readPose()) return;
    if (vec3.distance(this.#from.position, this.pose.position) > LONGEST_SWEEP_METRES) {
      this.place();
      this.#from.moveTo(this.pose);
    }
    for (const [space, rigid] of this.rigids) this.#aim(space, rigid);
  }

  override pull(): boolean {
    return this.#from.moveTo(this.pose) || this.#travels;
  }

  protected override describe(space: Space): Rapier.RigidBodyDesc {
    const description = super.describe(space, this.#from);
    description.status = space.rapier.RigidBodyType.KinematicPositionBased;
    return description;
  }

  #aim(space: Space, rigid: Rapier.RigidBody): void {
    rigid.setNextKinematicTranslation(space.local(this.pose.position));
    rigid.setNextKinematicRotation(rotationAt(this.pose.rotation));
    space.wake();
  }

  #travel(seconds: number): void {
    const { entity } = this;
    const { velocity, angularVelocity } = this.world.columns(RigidBody);
    this.#travels = false;
    for (let axis = 0; axis < 3; axis++) {
      spin[axis] = angularVelocity[3 * entity + axis];
      this.#travels ||= velocity[3 * entity + axis] !== 0 || spin[axis] !== 0;
    }
    if (!this.#travels) return;
    this.interpolate(false);
    const { position, rotation } = this.world.storeFor(entity, Transform);
    for (let at = 3 * entity; at < 3 * entity + 3; at++) position[at] += velocity[at] * seconds;
    const radians = vec3.length(spin) * seconds;
    if (radians === 0) return;
    const own = rotation.subarray(4 * entity, 4 * entity + 4);
    quat.setAxisAngle(turn, vec3.normalize(spin, spin), radians);
    quat.normalize(own, quat.multiply(own, turn, own));
  }
}
