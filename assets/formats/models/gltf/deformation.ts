import type { Primitive, Skin } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import { type Influences, JOINTS_PER_VERTEX, type MorphTarget } from '../deformation.js';
import { floatsOf } from './accessors.js';

const IDENTITY = mat4.create();

export function inverseBindsOf(skin: Skin): Float32Array {
  const length = 16 * skin.listJoints().length;
  const accessor = skin.getInverseBindMatrices();
  const matrices = accessor ? floatsOf(accessor) : new Float32Array(length).map((_, at) => IDENTITY[at % 16]);
  if (matrices.length < length) throw new Error('a skin has fewer inverse bind matrices than joints');
  if (!matrices.every(Number.isFinite)) throw new Error('a skin holds numbers that are not finite');
  return matrices;
}

export function influencesOf(primitive: Primitive, skin: Skin): Influences[] {
  const jointCount = skin.listJoints().length;
  const sets = primitive.listSemantics().filter((semantic) => semantic.startsWith('JOINTS_'));
  return sets.flatMap((semantic) => {
    const [joints, weights] = [semantic, semantic.replace('JOINTS', 'WEIGHTS')].map((name) =>
      vertexNumbers(primitive, primitive, name, JOINTS_PER_VERTEX),
    );
    if (!(joints && weights)) return [];
    if (weights.some((weight) => weight < 0)) throw new Error('a vertex has a weight below 0');
    const stray = joints.find((joint, at) => weights[at] > 0 && !(joint >>> 0 === joint && joint < jointCount));
    if (stray !== undefined) throw new Error(`a vertex follows joint ${stray}, which its skin lacks`);
    return { joints, weights };
  });
}

export function targetsOf(primitive: Primitive): MorphTarget[] {
  return primitive.listTargets().map((target) => ({
    positions: vertexNumbers(primitive, target, 'POSITION', 3),
    normals: vertexNumbers(primitive, target, 'NORMAL', 3),
    tangents: vertexNumbers(primitive, target, 'TANGENT', 3),
  }));
}

function vertexNumbers(
  primitive: Primitive,
  holder: Pick<Primitive, 'getAttribute'>,
  semantic: string,
  width: number,
): Float32Array | undefined {
  const accessor = holder.getAttribute(semantic);
  if (!accessor) return undefined;
  const numbers = floatsOf(accessor);
  const vertexCount = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  if (numbers.length === width * vertexCount && numbers.every(Number.isFinite)) return numbers;
  const owner = holder === primitive ? 'mesh' : 'morph target';
  throw new Error(`a ${owner}'s ${semantic} is not ${width} finite numbers for each vertex`);
}
