import { mat4, vec3 } from 'gl-matrix';
import type { MeshData } from '../../geometry/mesh.js';
import { unitVectors } from '../../geometry/normals.js';

/** Moves each vertex by its own matrix. A mirrored mesh still faces outwards. */
export function transformMesh(mesh: MeshData, matrixAt: (vertex: number) => Float64Array): MeshData {
  const positions = new Float32Array(mesh.positions.length);
  const normals = new Float64Array(mesh.normals.length);
  const tangents = mesh.tangents?.slice();
  const vector = new Float64Array(3);
  const mirrored = mat4.determinant(matrixAt(0)) < 0;
  const side = mirrored ? -1 : 1;
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const matrix = matrixAt(vertex);
    turn(vector, matrix, mesh.positions, 3 * vertex);
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = vector[axis] + matrix[12 + axis];
      normals[3 * vertex + axis] = side * normalAlong(axis, matrix, mesh.normals, 3 * vertex);
    }
    if (!tangents) continue;
    turn(vector, matrix, tangents, 4 * vertex);
    tangents.set(vec3.normalize(vector, vector), 4 * vertex);
    tangents[4 * vertex + 3] *= side;
  }
  const indices = mirrored ? mesh.indices.map((_, at) => mesh.indices[at + 2 - 2 * (at % 3)]) : mesh.indices;
  return { ...mesh, positions, normals: unitVectors(normals), indices, ...(tangents && { tangents }) };
}

function turn(out: Float64Array, matrix: Float64Array, vectors: Float32Array, at: number): void {
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = matrix[axis] * vectors[at] + matrix[4 + axis] * vectors[at + 1] + matrix[8 + axis] * vectors[at + 2];
  }
}

/** Normals turn by the matrix of cofactors, which unlike the inverse also exists for a mesh that is squashed flat. */
function normalAlong(axis: number, matrix: Float64Array, normals: Float32Array, at: number): number {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  let sum = 0;
  for (let column = 0; column < 3; column++) {
    const a = 4 * ((column + 1) % 3);
    const b = 4 * ((column + 2) % 3);
    sum += normals[at + column] * (matrix[a + u] * matrix[b + v] - matrix[a + v] * matrix[b + u]);
  }
  return sum;
}
