// Takes a node's level travel out of the pose, and gives it to the entity.
import { mat3, quat, vec3 } from 'gl-matrix';
import type { Model } from '../../assets/formats/models/model.js';
import { CharacterController } from '../../components/physics.js';
import { worldMatrixOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { Stretch } from './blend-space.js';
import { carrierOf } from './characters/carrier.js';
import { modelMatrixOf, nodeNamed } from './model-space.js';
import type { BoundClip, Rig } from './rig.js';
import { samplePose } from './sample.js';

export class RootMotion {
  readonly name: string;
  readonly #rig: Rig;
  readonly #start: number;
  /** From the node's parent to the model's root, and back. */
  readonly #toModel: mat3;
  readonly #fromModel: mat3;
  readonly #pose: Float64Array;
  #travel: vec3 = [0, 0, 0];

  constructor(model: Model, rig: Rig, name: string) {
    const node = nodeNamed(model, name);
    const channel = rig.channels.find((one) => one.node === node && one.property === 'position');
    if (!channel)
      throw new ScarpError('bad-usage', `Animator.rootMotion names the node "${name}", whose position no clip moves.`);
    this.name = name;
    this.#rig = rig;
    this.#start = channel.start;
    this.#toModel = mat3.fromMat4(
      new Float64Array(9),
      modelMatrixOf(model, rig, rig.restPose, model.nodes[node].parent),
    );
    this.#fromModel = mat3.invert(new Float64Array(9), this.#toModel) as mat3;
    this.#pose = rig.restPose.slice();
  }

  add({ clip, from, to, weight }: Stretch, share: number, loops: boolean): void {
    const moved = vec3.subtract([0, 0, 0], this.#placeAt(clip, to, loops), this.#placeAt(clip, from, loops));
    vec3.scaleAndAdd(this.#travel, this.#travel, this.#level(moved), weight * share);
  }

  /** A character is asked to walk that way, so that it still meets walls. */
  apply(world: World, root: Entity, seconds: number): void {
    const travel = this.#travel;
    this.#travel = [0, 0, 0];
    if (seconds === 0) return;
    const carrier = carrierOf(world, root, [CharacterController]);
    if (carrier !== undefined) {
      vec3.transformMat3(travel, travel, mat3.fromMat4(new Float64Array(9), worldMatrixOf(world, root)));
      world.set(carrier, CharacterController, { move: vec3.scale(travel, travel, 1 / seconds) as Vec3 });
      return;
    }
    const { position, rotation, scale } = world.get(root, Transform);
    vec3.transformQuat(travel, vec3.multiply(travel, travel, scale), quat.clone(rotation));
    world.set(root, Transform, { position: vec3.add(travel, travel, position) as Vec3 });
  }

  /** Keeps the node over its resting place. */
  pin(pose: Float64Array): void {
    const position = pose.subarray(this.#start, this.#start + 3);
    const strayed = this.#level(vec3.subtract([0, 0, 0], position, this.#rig.restPose.subarray(this.#start)));
    vec3.subtract(position, position, vec3.transformMat3(strayed, strayed, this.#fromModel));
  }

  #level(offset: vec3): vec3 {
    const [x, , z] = vec3.transformMat3(offset, offset, this.#toModel);
    return [x, 0, z];
  }

  /** Each lap of a loop begins where the last one ended. */
  #placeAt(clip: BoundClip, time: number, loops: boolean): vec3 {
    const tracks = clip.tracks.filter(({ start }) => start === this.#start);
    const sampled = (seconds: number): vec3 => {
      samplePose(
        this.#rig,
        { ...clip, tracks },
        { clip: null, time: seconds, speed: 0, loop: false, share: 1 },
        this.#pose,
      );
      return [...this.#pose.subarray(this.#start, this.#start + 3)];
    };
    const laps = loops && clip.duration > 0 ? Math.floor(time / clip.duration) : 0;
    const place = sampled(time - laps * clip.duration);
    return laps === 0
      ? place
      : vec3.scaleAndAdd(place, place, vec3.subtract([0, 0, 0], sampled(clip.duration), sampled(0)), laps);
  }
}
