import { quat, vec3 } from 'gl-matrix';
import { RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { Body } from './body.js';
import { rotationAt, type Space } from './space.js';

/** A longer move in one step is a teleport. Swept, it would fling away whatever the body was touching. */
const LONGEST_SWEEP_METRES = 10;

const before = new Float64Array(3);
const spin = new Float64Array(3);
const turn = new Float64Array(4);

/** A body that the game moves, and that nothing stops. */
export class KinematicBody extends Body {
  constructor(world: World, space: Space, entity: Entity) {
    super(world, space, entity);
    this.rigid.setBodyType(space.rapier.RigidBodyType.KinematicPositionBased, true);
  }

  override push(seconds: number): void {
    this.#travel(seconds);
    before.set(this.pose.position);
    if (!this.readPose()) return;
    if (vec3.distance(before, this.pose.position) > LONGEST_SWEEP_METRES) this.place(true);
    this.rigid.setNextKinematicTranslation(this.space.local(this.pose.position));
    this.rigid.setNextKinematicRotation(rotationAt(this.pose.rotation));
  }

  #travel(seconds: number): void {
    const { entity } = this;
    const { velocity, angularVelocity } = this.world.store(RigidBody);
    const { position, rotation } = this.world.store(Transform);
    let moving = false;
    for (let axis = 0; axis < 3; axis++) {
      position[3 * entity + axis] += velocity[3 * entity + axis] * seconds;
      spin[axis] = angularVelocity[3 * entity + axis];
      moving ||= velocity[3 * entity + axis] !== 0 || spin[axis] !== 0;
    }
    if (moving) this.interpolate(false);
    const radians = vec3.length(spin) * seconds;
    if (radians === 0) return;
    const own = rotation.subarray(4 * entity, 4 * entity + 4);
    quat.setAxisAngle(turn, vec3.normalize(spin, spin), radians);
    quat.normalize(own, quat.multiply(own, turn, own));
  }
}
