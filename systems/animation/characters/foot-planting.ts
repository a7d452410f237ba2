import { quat, vec3 } from 'gl-matrix';
import type { Model } from '../../../assets/formats/models/model.js';
import { FootPlanting } from '../../../components/characters.js';
import { Ground } from '../../../components/ground.js';
import { ModelRoot } from '../../../components/model.js';
import { CharacterController, Physics } from '../../../components/physics.js';
import type { Entity, EntityHandle } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import type { RayHit } from '../../../engine/math/ray.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { isBelow, nodeNamed } from '../model-space.js';
import { type Bones, turnBetween } from './bones.js';
import { carrierOf } from './carrier.js';
import { feetOf } from './gaits.js';

const UP: Vec3 = [0, 1, 0];
const EASING_SECONDS = 0.06;
/** A foot is not tilted to ground that is steeper than this cosine. */
const STEEPEST = 0.7;

interface Footing {
  rise: number;
  normal: Vec3;
}

/** By ankle. */
const footings = new WeakMap<EntityHandle, Footing>();

/** Each as its hip, its knee and its ankle. */
function legsOf(model: Model, names: readonly string[]): number[][] {
  const feet = names.length > 0 ? names.map((name) => nodeNamed(model, name)) : feetOf(model);
  const parentOf = (node: number | undefined): number | undefined => model.nodes[node as number]?.parent;
  const legs = feet.map((foot) => [parentOf(parentOf(foot)), parentOf(foot), foot]);
  if (legs.length > 0 && legs.every(([hip]) => hip !== undefined)) return legs as number[][];
  throw new ScarpError(
    'bad-usage',
    'FootPlanting needs ankles that each hang from a knee and a hip. Name them in its feet.',
  );
}

/** The lowest node that all the legs hang from. */
function pelvisOf(model: Model, legs: readonly number[][]): number | undefined {
  let node = model.nodes[legs[0][0]].parent;
  while (node !== undefined && !legs.every(([hip]) => isBelow(model, hip, [node as number])))
    node = model.nodes[node].parent;
  return node;
}

function groundUnder(world: World, origin: Vec3, maxDistance: number): RayHit | null {
  const ray = { origin, direction: [0, -1, 0] as Vec3, maxDistance };
  return world.hasResource(Physics)
    ? world.resource(Physics).raycast(ray, { dynamic: false })
    : world.resource(Ground).raycast(ray);
}

export function plantFeet(world: World, bones: Bones, root: Entity, seconds: number): void {
  const { model, nodes } = world.get(root, ModelRoot);
  const { feet, reach, weight } = world.get(root, FootPlanting);
  const legs = legsOf(model as Model, feet);
  if (!legs.flat().every((node) => nodes[node]?.alive)) return;
  const character = carrierOf(world, root, [CharacterController]);
  const stands = character === undefined || world.columns(CharacterController).grounded[character] === 1;
  const floor = bones.placeOf(root)[1];
  const kept = seconds > 0 ? Math.exp(-seconds / EASING_SECONDS) : 0;
  const planted = legs.map((leg) => {
    const ankle = nodes[leg[2]];
    const [x, y, z] = bones.placeOf(ankle.entity);
    const hit = stands && weight > 0 && reach > 0 ? groundUnder(world, [x, floor + reach, z], 2 * reach) : null;
    const found =
      hit && hit.distance > 0 && hit.normal[1] > STEEPEST
        ? { rise: hit.point[1] - floor, normal: hit.normal }
        : { rise: 0, normal: UP };
    const before = footings.get(ankle) ?? found;
    const footing = {
      rise: mix(found.rise, before.rise, kept),
      normal: vec3.lerp([0, 0, 0], found.normal, before.normal, kept) as Vec3,
    };
    footings.set(ankle, footing);
    return {
      ...footing,
      limb: leg.map((node) => nodes[node].entity),
      target: [x, y + weight * footing.rise, z] as Vec3,
    };
  });
  const pelvis = pelvisOf(model as Model, legs);
  const drop = weight * Math.min(0, ...planted.map(({ rise }) => rise));
  if (pelvis !== undefined && nodes[pelvis]?.alive && drop < 0) bones.move(nodes[pelvis].entity, [0, drop, 0]);
  const forward = vec3.transformQuat([0, 0, 0], [0, 0, 1], bones.rotationOf(root)) as Vec3;
  for (const { limb, target, normal } of planted) {
    bones.reach(limb, target, forward);
    bones.turn(limb[2], quat.slerp([0, 0, 0, 1], quat.create(), turnBetween(UP, normal), weight));
  }
}
