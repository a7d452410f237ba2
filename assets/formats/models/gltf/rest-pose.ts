import type { Primitive, Skin } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import type { MeshData } from '../../../geometry/mesh.js';
import { transformMesh } from '../transform-mesh.js';
import { floatsOf } from './accessors.js';
import { trianglesOf } from './geometry.js';

const INFLUENCES_PER_SET = 4;

/** A skinned primitive's geometry where its joints hold it when nothing plays, in the space of the whole scene. */
export function inRestPose(mesh: MeshData, primitive: Primitive, skin: Skin): MeshData {
  const joints = jointMatrices(skin);
  const sets = influenceSets(primitive);
  // Flat shading gave each corner a vertex of its own.
  const fileVertices = primitive.getAttribute('NORMAL') ? undefined : trianglesOf(primitive);
  const blend = new Float64Array(16);
  const posed = transformMesh(mesh, (vertex) => {
    const first = INFLUENCES_PER_SET * (fileVertices?.[vertex] ?? vertex);
    blend.fill(0);
    for (const { indices, weights } of sets) {
      for (let at = first; at < first + INFLUENCES_PER_SET; at++) {
        if (weights[at] === 0) continue;
        if (!joints[indices[at]]) throw new Error(`a vertex follows joint ${indices[at]}, which its skin lacks`);
        mat4.multiplyScalarAndAdd(blend, blend, joints[indices[at]], weights[at]);
      }
    }
    // The last entry is the sum of the weights, which rounding leaves a little off 1.
    if (blend[15] > 0) mat4.multiplyScalar(blend, blend, 1 / blend[15]);
    else mat4.identity(blend);
    return blend;
  });
  if (!posed.positions.every(Number.isFinite)) throw new Error('a skin holds numbers that are not finite');
  return posed;
}

function jointMatrices(skin: Skin): Float64Array[] {
  const accessor = skin.getInverseBindMatrices();
  const inverseBinds = accessor && floatsOf(accessor);
  return skin.listJoints().map((joint, at) => {
    const matrix = new Float64Array(joint.getWorldMatrix());
    if (inverseBinds) mat4.multiply(matrix, matrix, inverseBinds.subarray(16 * at, 16 * at + 16));
    return matrix;
  });
}

function influenceSets(primitive: Primitive): { indices: Float32Array; weights: Float32Array }[] {
  return primitive.listSemantics().flatMap((semantic) => {
    const indices = semantic.startsWith('JOINTS_') && primitive.getAttribute(semantic);
    const weights = indices && primitive.getAttribute(semantic.replace('JOINTS', 'WEIGHTS'));
    return weights ? { indices: floatsOf(indices), weights: floatsOf(weights) } : [];
  });
}
