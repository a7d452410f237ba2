// The terrain of a chunk whose ground is shaped, on a grid that is as fine as the source's or finer.
import { clamp, mix, smoothstep } from '../../../engine/math/scalar.js';
import { type HeightField, heightAt, sampleAt } from '../../terrain/height-field.js';
import { latticeOf } from '../../terrain/lattice.js';
import { grownBy } from '../../terrain/regions.js';
import { type GroundPoint, hollowness, measureSlopes, skyOcclusion } from '../../terrain/shading.js';
import { KNOWN_METRES } from '../../terrain/shaping/feature-map.js';
import type { ShapedGround } from '../../terrain/shaping/shaped-ground.js';
import { type SampleWindow, windowIn } from '../../terrain/window.js';
import { MESH_CELLS, windowOf } from '../grid.js';
import type { ChunkInputs } from './layer.js';
import { lowestOnLine, skirtsOf } from './skirts.js';
import { SHADING, type Shade, shadeFrom, type TerrainSurface } from './terrain-mesh.js';

/** The cells of its own grid in which a vertex looks for its horizon. The source gives the far one. */
const NEAR_HORIZON_CELLS = 5;
/** Hollowness is measured as on a map with cells of this size, so that levels look alike. */
const HOLLOW_CELL_METRES = 4;
/** Ground that has been moved this far is shaded as it now is. */
const MOVED_METRES = 0.3;

/** `stray` is how far another level's ground may lie from this one's, beyond what the source explains. */
export function shapedTerrain(chunk: ChunkInputs, ground: ShapedGround, stray: number): TerrainSurface {
  const { field: source, region, address } = chunk;
  const { grid } = ground;
  const spacing = Math.max(...grid.cellSize);
  const field = ground.read(windowIn(grid, grownBy(region, (NEAR_HORIZON_CELLS + 0.5) * spacing)));
  const parts = (grid.width - 1) / (source.width - 1);
  const span = Math.min(MESH_CELLS, Math.round((region.maxX - region.minX) / grid.cellSize[0]));
  const lattice = latticeOf(field, windowOf({ ...grid, leafCells: span }, { ...address, level: 0 }), 1);
  const skirts = skirtsOf(field, lattice, (column, row) => {
    const lowest = lowestOnLine(source, column / parts, row / parts);
    return Math.min(sampleAt(field, column, row), lowest) - stray;
  });

  const fromSource = blendedShading(source, windowOf(source, address));
  const near = new Float64Array(SHADING.stride);
  const shade: Shade = (point, values) => {
    fromSource(point.column / parts, point.row / parts, values);
    const share = shapedShare(source, ground, point);
    if (share === 0) return;
    measureSlopes(field, point, 1);
    const hidden = skyOcclusion(field, point, NEAR_HORIZON_CELLS);
    near[SHADING.slopeX] = point.slopeX;
    near[SHADING.slopeZ] = point.slopeZ;
    near[SHADING.occlusion] = 1 - (1 - values[SHADING.occlusion]) * (1 - hidden);
    near[SHADING.hollowness] = hollowness(field, point, spacing / HOLLOW_CELL_METRES);
    for (let at = 0; at < SHADING.stride; at++) values[at] = mix(values[at], near[at], share);
  };
  return { field, lattice, skirts, shade };
}

/** Ground that nothing has moved keeps the source's smooth shading, and shows no facets. */
function shapedShare(source: HeightField, ground: ShapedGround, { column, row, height }: GroundPoint): number {
  if (ground.shaping.erosion) return 1;
  const [x, z] = [column * ground.grid.cellSize[0], row * ground.grid.cellSize[1]];
  const moved = Math.abs(height - heightAt(source, x, z)) / MOVED_METRES || 0;
  const beyond = ground.features.nearest(x, z)?.beyond ?? KNOWN_METRES;
  return Math.max(smoothstep(0.05, 1, moved), 1 - smoothstep(KNOWN_METRES / 4, KNOWN_METRES, beyond));
}

/** The shading of a window's samples, blended over its triangles. Points are in cells. */
function blendedShading(source: HeightField, window: SampleWindow) {
  const { columns, rows } = window;
  const shade = shadeFrom(source, 1);
  const samples = new Float64Array(SHADING.stride * columns * rows);
  for (let at = 0; at < columns * rows; at++) {
    const [column, row] = [window.column + (at % columns), window.row + Math.floor(at / columns)];
    const point = { column, row, height: sampleAt(source, column, row), slopeX: 0, slopeZ: 0 };
    if (!Number.isNaN(point.height)) shade(point, samples.subarray(SHADING.stride * at));
  }
  return (across: number, down: number, values: Float64Array): void => {
    const column = clamp(Math.floor(across) - window.column, 0, columns - 2);
    const row = clamp(Math.floor(down) - window.row, 0, rows - 2);
    const u = across - window.column - column;
    const v = down - window.row - row;
    const first = SHADING.stride * (row * columns + column);
    const [east, south] = [first + SHADING.stride, first + SHADING.stride * columns];
    const far = u + v > 1;
    const corner = far ? south + SHADING.stride : first;
    const [eastShare, southShare] = far ? [1 - v, 1 - u] : [u, v];
    for (let at = 0; at < SHADING.stride; at++) {
      const sides = eastShare * samples[east + at] + southShare * samples[south + at];
      values[at] = sides + (1 - eastShare - southShare) * samples[corner + at];
    }
  };
}
