// A checksum shows that a file is as it was written, but not that what wrote it was right.
import type { MeshData } from '../../geometry/mesh.js';
import { VERTEX_ATTRIBUTES } from './gltf.js';

export function allFinite(values: Float32Array): boolean {
  for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) return false;
  return true;
}

/** Throws unless the arrays agree with one another. Unlike `meshFromArrays`, it neither copies nor changes them. */
export function checkedMesh(mesh: MeshData): MeshData {
  const { positions, normals, indices } = mesh;
  if (!(positions && normals && indices?.length % 3 === 0)) throw new Error('a mesh lacks one of its arrays');
  const vertexCount = Math.floor(positions.length / 3);
  for (const { array, width } of VERTEX_ATTRIBUTES) {
    const values = mesh[array];
    if (values && !(values.length === width * vertexCount && allFinite(values))) {
      throw new Error(`a mesh's ${array} are not ${width} finite numbers for each vertex`);
    }
  }
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] >= vertexCount) throw new Error('a triangle names a vertex that its mesh lacks');
  }
  return mesh;
}
