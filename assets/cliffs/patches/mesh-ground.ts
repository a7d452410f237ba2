import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { MeshData } from '../../geometry/mesh.js';
import { faceNormals, sumAtVertices } from '../../geometry/normals.js';
import { type Ground, lengthOf, NEXT_CORNER } from './ground.js';

/** Halves the longest edge of each triangle until none is over `longest`. Both sides of an edge agree, so nothing cracks. */
function splitLongEdges(positions: number[], triangles: Uint32Array, longest: number): Uint32Array {
  const indices: number[] = [];
  const middles = new Map<string, number>();
  const distance = (a: number, b: number) =>
    lengthOf(
      positions[3 * a] - positions[3 * b],
      positions[3 * a + 1] - positions[3 * b + 1],
      positions[3 * a + 2] - positions[3 * b + 2],
    );
  const middleOf = (a: number, b: number) => {
    const edge = a < b ? `${a} ${b}` : `${b} ${a}`;
    if (!middles.has(edge)) {
      middles.set(edge, positions.length / 3);
      for (let axis = 0; axis < 3; axis++) positions.push((positions[3 * a + axis] + positions[3 * b + axis]) / 2);
    }
    return middles.get(edge) as number;
  };
  const split = (corners: readonly number[]) => {
    const lengths = corners.map((vertex, corner) => distance(vertex, corners[NEXT_CORNER[corner]]));
    if (lengths.includes(0)) return;
    const edge = lengths.indexOf(Math.max(...lengths));
    const [a, b, c] = [0, 1, 2].map((turn) => corners[(edge + turn) % 3]);
    if (lengths[edge] <= longest) indices.push(a, b, c);
    else {
      split([a, middleOf(a, b), c]);
      split([middleOf(a, b), b, c]);
    }
  };
  for (let first = 0; first < triangles.length; first += 3) split([...triangles.subarray(first, first + 3)]);
  return new Uint32Array(indices);
}

/** The area of a mesh's triangles. */
export function areaOf(normals: Float64Array): number {
  let area = 0;
  for (let at = 0; at < normals.length; at += 3) area += lengthOf(normals[at], normals[at + 1], normals[at + 2]) / 2;
  return area;
}

/** Welds a mesh across its hard edges and UV seams, and splits edges that are over `longest` metres. */
export async function meshGround(mesh: Pick<MeshData, 'positions' | 'indices'>, longest: number): Promise<Ground> {
  await MeshoptSimplifier.ready;
  const welded = MeshoptSimplifier.generatePositionRemap(mesh.positions, 3);
  const points = [...mesh.positions];
  const indices = splitLongEdges(
    points,
    mesh.indices.map((vertex) => welded[vertex]),
    longest,
  );
  const positions = new Float64Array(points);
  const normals = faceNormals({ positions, indices });
  const vertexCount = positions.length / 3;
  return {
    positions,
    indices,
    facings: sumAtVertices(indices, normals, vertexCount),
    blocks: new Int32Array(vertexCount),
    spacing: Math.sqrt((6 * areaOf(normals)) / indices.length),
  };
}
