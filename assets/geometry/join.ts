import type { MeshData } from './mesh.js';

/** What a vertex gets from a mesh that lacks an attribute that another has. */
const ABSENT = { uvs: { width: 2, value: 0 }, colors: { width: 4, value: 1 } } as const;

export function joinFloats(parts: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

function joinOptional(meshes: readonly MeshData[], name: keyof typeof ABSENT): Partial<MeshData> {
  if (!meshes.some((mesh) => mesh[name])) return {};
  const { width, value } = ABSENT[name];
  const filler = (mesh: MeshData) => new Float32Array((width * mesh.positions.length) / 3).fill(value);
  return { [name]: joinFloats(meshes.map((mesh) => mesh[name] ?? filler(mesh))) };
}

/** One mesh with the positions, normals, UVs and colours of several, in arrays of its own. */
export function joinMeshes(meshes: readonly MeshData[]): MeshData {
  const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0));
  let at = 0;
  let firstVertex = 0;
  for (const mesh of meshes) {
    for (let corner = 0; corner < mesh.indices.length; corner++) indices[at++] = firstVertex + mesh.indices[corner];
    firstVertex += mesh.positions.length / 3;
  }
  return {
    positions: joinFloats(meshes.map((mesh) => mesh.positions)),
    normals: joinFloats(meshes.map((mesh) => mesh.normals)),
    indices,
    ...joinOptional(meshes, 'uvs'),
    ...joinOptional(meshes, 'colors'),
  };
}
