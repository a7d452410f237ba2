import { quat, vec3 } from 'gl-matrix';
import type { Model } from '../../../assets/formats/models/model.js';
import { LookAt } from '../../../components/characters.js';
import { ModelRoot } from '../../../components/model.js';
import { Transform } from '../../../components/transform.js';
import type { Entity, EntityHandle } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { RADIANS_PER_DEGREE } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { nodeNamed } from '../model-space.js';
import { type Bones, between, turnBetween } from './bones.js';
import { suggested } from './gaits.js';

const EASING_SECONDS = 0.15;
const UNTURNED = quat.create();

/** By head. */
const turns = new WeakMap<EntityHandle, quat>();

function headOf(model: Model, name: string | null): number {
  const bones = model.nodes.filter(({ parts }) => parts.length === 0).map((node) => node.name);
  return nodeNamed(model, name ?? suggested(bones, /head/i) ?? 'head');
}

export function turnHead(world: World, bones: Bones, root: Entity, seconds: number): void {
  const { model, nodes } = world.get(root, ModelRoot);
  const { target, offset, node, forward, maxAngle, weight } = world.get(root, LookAt);
  const head = nodes[headOf(model as Model, node)];
  if (!head?.alive) return;
  const wanted: quat = [0, 0, 0, 1];
  if (target && world.has(target, Transform)) {
    const facing = vec3.transformQuat([0, 0, 0], forward, bones.rotationOf(root)) as Vec3;
    const sight = between(
      bones.placeOf(head.entity),
      vec3.add([0, 0, 0], bones.placeOf(target.entity), offset) as Vec3,
    );
    const share = Math.min((maxAngle * RADIANS_PER_DEGREE) / vec3.angle(facing, sight), 1);
    if (share > 0) quat.slerp(wanted, UNTURNED, turnBetween(facing, sight), weight * share);
  }
  quat.slerp(wanted, wanted, turns.get(head) ?? wanted, seconds > 0 ? Math.exp(-seconds / EASING_SECONDS) : 0);
  turns.set(head, wanted);
  bones.turn(head.entity, wanted);
}
