// Finds the triangle of a mesh that lies over a point.
import type { Vec2 } from '../../engine/math/types.js';
import type { MeshData } from './mesh.js';

/** The highest point of a mesh over some x and z, and the second UV there. */
export interface PointOver {
  readonly y: number;
  readonly uv2: Vec2;
}

/** The triangles that touch each cell of a square grid. */
interface Bins {
  readonly low: Vec2;
  readonly perMetre: Vec2;
  readonly side: number;
  readonly cells: readonly number[][];
}

/** A point on an edge must not fall between its two triangles. */
const EDGE_SLACK = 1e-6;
const MOST_BINS_A_SIDE = 64;

const binned = new WeakMap<MeshData, Bins>();

function binsOf({ positions, indices }: MeshData): Bins {
  const side = Math.min(Math.ceil(Math.sqrt(indices.length / 6)), MOST_BINS_A_SIDE);
  const along = [0, 2].map((axis) => positions.filter((_, at) => at % 3 === axis));
  const [lowX, lowZ] = along.map((parts) => parts.reduce((a, b) => Math.min(a, b), Infinity));
  const [highX, highZ] = along.map((parts) => parts.reduce((a, b) => Math.max(a, b), -Infinity));
  const low: Vec2 = [lowX, lowZ];
  const perMetre: Vec2 = [side / (highX - lowX + EDGE_SLACK), side / (highZ - lowZ + EDGE_SLACK)];
  const cells = Array.from({ length: side * side }, (): number[] => []);
  for (let first = 0; first < indices.length; first += 3) {
    const [columns, rows] = along.map((parts, axis) =>
      [0, 1, 2].map((corner) => Math.floor((parts[indices[first + corner]] - low[axis]) * perMetre[axis])),
    );
    for (let row = Math.min(...rows); row <= Math.max(...rows); row++) {
      for (let column = Math.min(...columns); column <= Math.max(...columns); column++) {
        cells[row * side + column]?.push(first);
      }
    }
  }
  return { low, perMetre, side, cells };
}

function pointIn({ positions, indices, uvs2 }: MeshData, first: number, x: number, z: number): PointOver | null {
  const corners = [indices[first], indices[first + 1], indices[first + 2]];
  const areas = corners.map((_, corner) => {
    const [from, to] = [3 * corners[(corner + 1) % 3], 3 * corners[(corner + 2) % 3]];
    return (positions[from] - x) * (positions[to + 2] - z) - (positions[to] - x) * (positions[from + 2] - z);
  });
  const whole = areas[0] + areas[1] + areas[2];
  if (whole === 0 || areas.some((area) => area / whole < -EDGE_SLACK)) return null;
  const mixed = (values: Float32Array | undefined, stride: number, offset: number): number =>
    values ? corners.reduce((sum, vertex, at) => sum + (values[stride * vertex + offset] * areas[at]) / whole, 0) : 0;
  return { y: mixed(positions, 3, 1), uv2: [mixed(uvs2, 2, 0), mixed(uvs2, 2, 1)] };
}

/** In the mesh's own space. The first call for a mesh sorts its triangles into bins. */
export function pointOver(mesh: MeshData, x: number, z: number): PointOver | null {
  if (!binned.has(mesh)) binned.set(mesh, binsOf(mesh));
  const { low, perMetre, side, cells } = binned.get(mesh) as Bins;
  const column = Math.floor((x - low[0]) * perMetre[0]);
  const row = Math.floor((z - low[1]) * perMetre[1]);
  if (!(column >= 0 && row >= 0 && column < side && row < side)) return null;
  let highest: PointOver | null = null;
  for (const first of cells[row * side + column]) {
    const point = pointIn(mesh, first, x, z);
    if (point && !(highest && highest.y >= point.y)) highest = point;
  }
  return highest;
}
