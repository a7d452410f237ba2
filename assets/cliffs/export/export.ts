import { ScarpError } from '../../../engine/errors.js';
import type { Region } from '../../../engine/math/types.js';
import { instanceCount } from '../../geometry/instances.js';
import { joinFloats, joinMeshes } from '../../geometry/join.js';
import { type MeshData, triangleCount } from '../../geometry/mesh.js';
import { vertexNormals } from '../../geometry/normals.js';
import { terrainMaterial } from '../../materials/index.js';
import { paletteOf } from '../../materials/kinds.js';
import type { HeightField } from '../../terrain/height-field.js';
import { latticeOf, triangulate } from '../../terrain/lattice.js';
import { wholeWindow } from '../../terrain/window.js';
import { checkBudget, cliffAreaOf, MAX_TRIANGLES } from '../budget.js';
import { type Dressing, dressMesh, dressTerrain } from '../dress.js';
import type { CliffStyle } from '../style/style.js';
import type { SurfacePart } from './write-glb.js';

/** What `exportCliffs` reports to. */
export interface CliffExportOptions {
  readonly onProgress?: (done: number, total: number) => void;
}

/** A glb file, with counts of what it holds. */
export interface CliffExport {
  readonly glb: Uint8Array;
  /** Of the mesh method. */
  readonly triangles: number;
  readonly rocks: number;
}

const REGION_CELLS = 256;

function regionsOf({ width, height, cellSize }: HeightField): Region[] {
  const [sideX, sideZ] = cellSize.map((size) => size * REGION_CELLS);
  const columns = Math.ceil((width - 1) / REGION_CELLS);
  return Array.from({ length: columns * Math.ceil((height - 1) / REGION_CELLS) }, (_, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    return { minX: column * sideX, minZ: row * sideZ, maxX: (column + 1) * sideX, maxZ: (row + 1) * sideZ };
  });
}

/** A void's vertex is on no triangle, and lies at the height of one that is. */
function fieldTriangles(field: HeightField): Pick<MeshData, 'positions' | 'indices'> {
  const { width, cellSize, heights } = field;
  const indices = triangulate(latticeOf(field, wholeWindow(field), 1));
  const positions = new Float32Array(3 * heights.length);
  heights.forEach((height, vertex) => {
    positions[3 * vertex] = (vertex % width) * cellSize[0];
    positions[3 * vertex + 1] = Number.isNaN(height) ? heights[indices[0]] : height;
    positions[3 * vertex + 2] = Math.floor(vertex / width) * cellSize[1];
  });
  return { positions, indices: new Uint32Array(indices) };
}

function terrainOf(field: HeightField, { material }: CliffStyle): SurfacePart {
  if (2 * (field.width - 1) * (field.height - 1) > MAX_TRIANGLES) {
    const size = `${field.width} × ${field.height}`;
    throw new ScarpError('limit', `A ${size} heightmap is too large for one glb. Crop it, or use scarp bake.`);
  }
  const { positions, indices } = fieldTriangles(field);
  if (indices.length === 0) throw new ScarpError('bad-input', 'The heightmap has no ground between its voids.');
  return {
    mesh: { positions, indices, normals: vertexNormals(positions, indices) },
    material: terrainMaterial({ palette: paletteOf(material) }),
  };
}

async function dressWhole(
  field: HeightField,
  style: CliffStyle,
  { onProgress }: CliffExportOptions,
): Promise<Dressing> {
  checkBudget(cliffAreaOf(field, style), style);
  const regions = regionsOf(field);
  const dressings: Dressing[] = [];
  for (const [done, region] of regions.entries()) {
    onProgress?.(done, regions.length);
    dressings.push(...(await dressTerrain(field, { layout: [{ style }], region, solid: true })));
  }
  onProgress?.(regions.length, regions.length);
  return { meshes: dressings.flatMap(({ meshes }) => meshes), rocks: joinFloats(dressings.map(({ rocks }) => rocks)) };
}

/** Dresses a height field or meshes at full detail, and packs them with their cliffs into a glb for another program. */
export async function exportCliffs(
  input: HeightField | readonly SurfacePart[],
  style: CliffStyle,
  options: CliffExportOptions = {},
): Promise<CliffExport> {
  const surface = 'heights' in input ? [terrainOf(input, style)] : input;
  const dressing = await ('heights' in input
    ? dressWhole(input, style, options)
    : dressMesh(joinMeshes(input.map(({ mesh }) => mesh)), style));
  // A worker that only builds chunks never loads the glTF library.
  const { writeGlb } = await import('./write-glb.js');
  return {
    glb: await writeGlb(surface, dressing, style),
    triangles: dressing.meshes.reduce((sum, { mesh }) => sum + triangleCount(mesh), 0),
    rocks: instanceCount(dressing.rocks),
  };
}
