import { hash } from '../../../engine/math/hash.js';
import { sumAtVertices } from '../../geometry/normals.js';

/** The surface that is dressed: part of a height field, or a mesh. Triangles that meet share their vertices. */
export interface Ground {
  /** In world space. */
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  /** For each vertex, a filtered normal that slopes are taken from. Its length is its weight in an average. */
  readonly facings: Float64Array;
  /** For each vertex, the block that it is in. No patch leaves its block, which keeps the work local. */
  readonly blocks: Int32Array;
  /** The length of a typical edge, in metres. */
  readonly spacing: number;
}

export const NEXT_CORNER = [1, 2, 0] as const;

export function lengthOf(x: number, y: number, z: number): number {
  return Math.sqrt(x * x + y * y + z * z);
}

/** For each triangle, the sum of its vertices' vectors. */
export function sumAtFaces(indices: Uint32Array, ofVertices: Float64Array): Float64Array {
  const sums = new Float64Array(indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    for (let axis = 0; axis < 3; axis++) {
      sums[first + axis] = ofVertices[a + axis] + ofVertices[b + axis] + ofVertices[c + axis];
    }
  }
  return sums;
}

/** Scales each vector to length 1 in place. One of no length stays so. */
export function normalizeAll(vectors: Float64Array): Float64Array {
  for (let at = 0; at < vectors.length; at += 3) {
    const length = lengthOf(vectors[at], vectors[at + 1], vectors[at + 2]) || 1;
    vectors[at] /= length;
    vectors[at + 1] /= length;
    vectors[at + 2] /= length;
  }
  return vectors;
}

/** Averages unit vectors with their neighbours'. Each pass reaches one edge farther. */
export function smoothDirections(indices: Uint32Array, directions: Float64Array, passes: number): Float64Array {
  let smoothed = directions;
  for (let pass = 0; pass < passes; pass++) {
    smoothed = normalizeAll(sumAtVertices(indices, sumAtFaces(indices, smoothed), directions.length / 3));
  }
  return smoothed;
}

/** Non-zero for a vertex beside a hole or on the outline. Round any other, each neighbour comes once before and once after. */
export function openVertices({ positions, indices }: Ground): Int32Array {
  const balance = new Int32Array(positions.length / 3);
  for (let first = 0; first < indices.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const from = indices[first + corner];
      const to = indices[first + NEXT_CORNER[corner]];
      balance[from] += hash(0, to);
      balance[to] -= hash(0, from);
    }
  }
  return balance;
}
