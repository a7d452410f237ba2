import type { Node } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import type { MeshData } from '../../../geometry/mesh.js';
import { type Deformation, JOINTS_PER_VERTEX } from '../deformation.js';
import { transformMesh } from '../transform-mesh.js';

/** The matrices with which joints hold their mesh when nothing plays, in the space of the whole scene. */
export function restMatrices(joints: readonly Node[], inverseBinds: Float32Array): Float64Array[] {
  return joints.map((joint, at) => {
    const matrix = new Float64Array(joint.getWorldMatrix());
    mat4.multiply(matrix, matrix, inverseBinds.subarray(16 * at, 16 * at + 16));
    return matrix;
  });
}

export function inRestPose(mesh: MeshData, deformation: Deformation, matrices: readonly Float64Array[]): MeshData {
  const { influences, fileVertices } = deformation;
  const blend = new Float64Array(16);
  const posed = transformMesh(mesh, (vertex) => {
    const first = JOINTS_PER_VERTEX * (fileVertices?.[vertex] ?? vertex);
    blend.fill(0);
    for (const { joints, weights } of influences) {
      for (let at = first; at < first + JOINTS_PER_VERTEX; at++) {
        if (weights[at] > 0) mat4.multiplyScalarAndAdd(blend, blend, matrices[joints[at]], weights[at]);
      }
    }
    // The last entry is the sum of the weights, which rounding leaves a little off 1.
    if (blend[15] > 0) mat4.multiplyScalar(blend, blend, 1 / blend[15]);
    else mat4.identity(blend);
    return blend;
  });
  if (!posed.positions.every(Number.isFinite)) throw new Error('a skin holds numbers that are too large');
  return posed;
}
