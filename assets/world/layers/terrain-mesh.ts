import type { Vec3 } from '../../../engine/math/types.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { HeightField } from '../../terrain/height-field.js';
import { type Lattice, triangulate } from '../../terrain/lattice.js';
import { type GroundPoint, hollowness, measureSlopes, skyOcclusion } from '../../terrain/shading.js';
import type { Skirt } from './skirts.js';

interface Vertices {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
}

/** What a vertex is shaded by. */
export const SHADING = { slopeX: 0, slopeZ: 1, occlusion: 2, hollowness: 3, stride: 4 } as const;
export type Shade = (point: GroundPoint, values: Float64Array) => void;

export interface TerrainSurface {
  readonly field: HeightField;
  readonly lattice: Lattice;
  readonly skirts: readonly Skirt[];
  readonly shade: Shade;
}

export function shadeFrom(field: HeightField, stride: number): Shade {
  return (point, values) => {
    measureSlopes(field, point, stride);
    values[SHADING.slopeX] = point.slopeX;
    values[SHADING.slopeZ] = point.slopeZ;
    values[SHADING.occlusion] = skyOcclusion(field, point);
    values[SHADING.hollowness] = hollowness(field, point);
  };
}

/** A chunk's ground with its skirts. Its `uvs` hold sky occlusion and hollowness, as `terrainMaterial` reads them. */
export function meshTerrain(surface: TerrainSurface, origin: Vec3): MeshData {
  const { lattice, skirts } = surface;
  const count = skirts.reduce((sum, { vertices }) => sum + vertices.length, lattice.heights.length);
  const mesh: Vertices = {
    positions: new Float32Array(3 * count),
    normals: new Float32Array(3 * count),
    uvs: new Float32Array(2 * count),
  };
  const indices = triangulate(lattice);
  writeSurface(surface, origin, mesh);

  let foot = lattice.heights.length;
  for (const { vertices, feet } of skirts) {
    for (let step = 0; step < vertices.length; step++, foot++) {
      const top = vertices[step];
      copyVertex(mesh, top, foot);
      if (Number.isNaN(lattice.heights[top])) continue;
      mesh.positions[3 * foot + 1] = feet[step] - origin[1];
      const previous = vertices[step - 1];
      if (step > 0 && !Number.isNaN(lattice.heights[previous]))
        indices.push(previous, top, foot, previous, foot, foot - 1);
    }
  }
  return { ...mesh, indices: new Uint32Array(indices) };
}

/** A void's vertex belongs to no triangle, and is left at the origin's height. */
function writeSurface(
  { field, lattice, shade }: TerrainSurface,
  origin: Vec3,
  { positions, normals, uvs }: Vertices,
): void {
  const point: GroundPoint = { column: 0, row: 0, height: 0, slopeX: 0, slopeZ: 0 };
  const values = new Float64Array(SHADING.stride);
  for (let vertex = 0; vertex < lattice.heights.length; vertex++) {
    point.column = lattice.columns[vertex % lattice.columns.length];
    point.row = lattice.rows[Math.floor(vertex / lattice.columns.length)];
    point.height = lattice.heights[vertex];
    positions[3 * vertex] = point.column * field.cellSize[0] - origin[0];
    positions[3 * vertex + 2] = point.row * field.cellSize[1] - origin[2];
    normals[3 * vertex + 1] = 1;
    if (Number.isNaN(point.height)) continue;
    positions[3 * vertex + 1] = point.height - origin[1];
    shade(point, values);
    const slopeX = values[SHADING.slopeX];
    const slopeZ = values[SHADING.slopeZ];
    const length = Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ);
    normals[3 * vertex] = -slopeX / length;
    normals[3 * vertex + 1] = 1 / length;
    normals[3 * vertex + 2] = -slopeZ / length;
    uvs[2 * vertex] = values[SHADING.occlusion];
    uvs[2 * vertex + 1] = values[SHADING.hollowness];
  }
}

function copyVertex({ positions, normals, uvs }: Vertices, from: number, to: number): void {
  positions.copyWithin(3 * to, 3 * from, 3 * from + 3);
  normals.copyWithin(3 * to, 3 * from, 3 * from + 3);
  uvs.copyWithin(2 * to, 2 * from, 2 * from + 2);
}
