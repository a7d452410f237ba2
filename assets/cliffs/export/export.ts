import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Region } from '../../../engine/math/types.js';
import { instanceCount } from '../../geometry/instances.js';
import { joinFloats, joinMeshes } from '../../geometry/join.js';
import { type MeshData, triangleCount } from '../../geometry/mesh.js';
import { vertexNormals } from '../../geometry/normals.js';
import { terrainMaterial } from '../../materials/index.js';
import { paletteOf } from '../../materials/kinds.js';
import { isRegion } from '../../terrain/checks.js';
import type { HeightField } from '../../terrain/height-field.js';
import { latticeOf, triangulate } from '../../terrain/lattice.js';
import { EVERYWHERE } from '../../terrain/regions.js';
import { checkedRange } from '../../terrain/validate.js';
import { pagesOf, readWindow, type SampleWindow, wholeWindow, windowIn } from '../../terrain/window.js';
import { checkBudget, cliffAreaOf, MAX_TRIANGLES } from '../budget.js';
import { type Dressing, dressMesh, dressTerrain } from '../dress.js';
import type { CliffStyle } from '../style/style.js';
import type { SurfacePart } from './write-glb.js';

/** What `exportCliffs` takes besides its input and style. */
export interface CliffExportOptions {
  /** The part of a height field to export, which keeps its place in the world. Default: all of it. */
  readonly region?: Region;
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

/** Squares of whole cells, which together hold those between a window's samples. */
function regionsOf({ cellSize: [cellX, cellZ] }: HeightField, window: SampleWindow): Region[] {
  const cells = { ...window, columns: window.columns - 1, rows: window.rows - 1 };
  return pagesOf(cells, REGION_CELLS).map(({ column, row, columns, rows }) => ({
    minX: column * cellX,
    minZ: row * cellZ,
    maxX: (column + columns) * cellX,
    maxZ: (row + rows) * cellZ,
  }));
}

/** A void's vertex is on no triangle, and lies at the height of one that is. */
function fieldTriangles(field: HeightField, window: SampleWindow): Pick<MeshData, 'positions' | 'indices'> {
  const { column, row, columns, rows } = window;
  const heights = readWindow(field.heights, field.width, window);
  const part = { ...field, width: columns, height: rows, heights };
  const indices = triangulate(latticeOf(part, wholeWindow(part), 1));
  const positions = new Float32Array(3 * heights.length);
  heights.forEach((height, vertex) => {
    positions[3 * vertex] = (column + (vertex % columns)) * field.cellSize[0];
    positions[3 * vertex + 1] = Number.isNaN(height) ? heights[indices[0]] : height;
    positions[3 * vertex + 2] = (row + Math.floor(vertex / columns)) * field.cellSize[1];
  });
  return { positions, indices: new Uint32Array(indices) };
}

function terrainOf(field: HeightField, { material }: CliffStyle, { region }: CliffExportOptions): SurfacePart {
  const window = exportedWindow(field, region);
  const { columns: width, rows: height } = window;
  if (2 * (width - 1) * (height - 1) > MAX_TRIANGLES) {
    const size = `${width} × ${height}`;
    throw new ScarpError('limit', `A ${size} heightmap is too large for one glb. Crop it, or bake it as a world.`);
  }
  const { positions, indices } = fieldTriangles(field, window);
  if (indices.length === 0) throw new ScarpError('bad-input', 'The heightmap has no ground between its voids.');
  return {
    mesh: { positions, indices, normals: vertexNormals(positions, indices) },
    material: terrainMaterial({ palette: paletteOf(material) }),
  };
}

function exportedWindow(field: HeightField, region = EVERYWHERE): SampleWindow {
  const window = windowIn(field, region);
  if (Math.min(window.columns, window.rows) >= 2) return window;
  throw new ScarpError('bad-usage', 'The region to export holds no whole cell of the heightmap.');
}

async function dressField(field: HeightField, style: CliffStyle, options: CliffExportOptions): Promise<Dressing> {
  const { onProgress } = options;
  checkBudget(cliffAreaOf(field, style, options.region), style);
  const regions = regionsOf(field, exportedWindow(field, options.region));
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
  check('exportCliffs()', options, is.object<CliffExportOptions>({ region: isRegion, onProgress: is.function }));
  if ('heights' in input) checkedRange(input, 'The heightmap');
  else if (input.length === 0) throw new ScarpError('bad-input', 'There is no mesh to dress. Give at least one.');
  const surface = 'heights' in input ? [terrainOf(input, style, options)] : input;
  const dressing = await ('heights' in input
    ? dressField(input, style, options)
    : dressMesh(joinMeshes(input.map(({ mesh }) => mesh)), style));
  // A worker that only builds chunks never loads the glTF library.
  const { writeGlb } = await import('./write-glb.js');
  return {
    glb: await writeGlb(surface, dressing, style),
    triangles: dressing.meshes.reduce((sum, { mesh }) => sum + triangleCount(mesh), 0),
    rocks: instanceCount(dressing.rocks),
  };
}
