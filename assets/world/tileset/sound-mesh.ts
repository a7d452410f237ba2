// A checksum shows that a file is as it was written, but not that what wrote it was right.
import type { MeshData } from '../../geometry/mesh.js';
import { VERTEX_ATTRIBUTES } from './gltf.js';

const EXPONENT_BITS = 0x7f800000;
const EXPONENT_UNIT = 0x00800000;

/** Every streamed number passes through here. Only an exponent of all ones, as in NaN and Infinity, carries into the sign. */
export function allFinite(values: Float32Array): boolean {
  if (!(values instanceof Float32Array)) return Array.from<number>(values).every(Number.isFinite);
  const words = new Int32Array(values.buffer, values.byteOffset, values.length);
  let carries = 0;
  let at = 0;
  for (const end = words.length - 3; at < end; at += 4) {
    carries |=
      ((words[at] & EXPONENT_BITS) + EXPONENT_UNIT) |
      0 |
      (((words[at + 1] & EXPONENT_BITS) + EXPONENT_UNIT) | 0) |
      (((words[at + 2] & EXPONENT_BITS) + EXPONENT_UNIT) | 0) |
      (((words[at + 3] & EXPONENT_BITS) + EXPONENT_UNIT) | 0);
  }
  return carries >= 0 && values.subarray(at).every(Number.isFinite);
}

function allBelow(indices: Uint32Array, count: number): boolean {
  for (let at = 0, end = indices.length; at < end; at += 3) {
    if (indices[at] >= count || indices[at + 1] >= count || indices[at + 2] >= count) return false;
  }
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
  if (!allBelow(indices, vertexCount)) throw new Error('a triangle names a vertex that its mesh lacks');
  return mesh;
}
