import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { gather } from '../../geometry/gather.js';
import type { MeshData } from '../../geometry/mesh.js';
import { VERTEX, type Welder } from './welder.js';

/** Which attributes a mesh needs besides positions and normals. */
export interface Attributes {
  readonly uvs: boolean;
  readonly colors: boolean;
}

/**
 * Takes out the vertices that cutting left, wherever the ground is flat enough to do without them. Corners where hard
 * edges meet never move. `uvWeight` is the metres that an error of 1 in a UV counts as.
 */
export function simplified(welder: Welder, error: number, uvWeight: number): Uint32Array {
  const indices = welder.indices.subarray(0, welder.indexCount);
  if (error === 0 || indices.length === 0) return indices;
  const positions = welder.vertices.subarray(0, welder.draft);
  const uvs = welder.vertices.subarray(VERTEX.uv, welder.draft + VERTEX.uv);
  const weights = uvWeight > 0 ? Array(2).fill(uvWeight / MeshoptSimplifier.getScale(positions, VERTEX.stride)) : [];
  const locks = welder.locks.subarray(0, welder.vertexCount);
  return MeshoptSimplifier.simplifyWithAttributes(
    indices,
    positions,
    VERTEX.stride,
    uvs,
    VERTEX.stride,
    weights,
    locks,
    0,
    error,
    ['ErrorAbsolute'],
  )[0];
}

function hasArea(vertices: Float32Array, a: number, b: number, c: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const one = (vertices[b + axis] - vertices[a + axis]) * (vertices[c + next] - vertices[a + next]);
    if (one !== (vertices[b + next] - vertices[a + next]) * (vertices[c + axis] - vertices[a + axis])) return true;
  }
  return false;
}

/** The triangles of one part as a mesh of their own. */
export function extractPart(welder: Welder, triangles: Uint32Array, part: number, attributes: Attributes): MeshData {
  const { vertices } = welder;
  const renumbered = new Int32Array(welder.vertexCount).fill(-1);
  const used = new Uint32Array(welder.vertexCount);
  let usedCount = 0;
  const indices = new Uint32Array(triangles.length);
  let count = 0;
  for (let first = 0; first < triangles.length; first += 3) {
    const a = triangles[first] * VERTEX.stride;
    if (Math.round(vertices[a + VERTEX.part]) !== part) continue;
    if (!hasArea(vertices, a, triangles[first + 1] * VERTEX.stride, triangles[first + 2] * VERTEX.stride)) continue;
    for (let corner = first; corner < first + 3; corner++) {
      const vertex = triangles[corner];
      if (renumbered[vertex] < 0) {
        used[usedCount] = vertex;
        renumbered[vertex] = usedCount++;
      }
      indices[count++] = renumbered[vertex];
    }
  }
  const kept = used.subarray(0, usedCount);
  const attribute = (offset: number, width: number) => gather(vertices, kept, { width, offset, stride: VERTEX.stride });
  return {
    positions: attribute(VERTEX.position, 3),
    normals: attribute(VERTEX.normal, 3),
    indices: indices.subarray(0, count),
    ...(attributes.uvs && { uvs: attribute(VERTEX.uv, 2) }),
    ...(attributes.colors && { colors: attribute(VERTEX.color, 4) }),
  };
}
