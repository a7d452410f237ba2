// What a terrain vertex knows of its surroundings. Only square roots are used, so every engine gives the same bytes.
import { clamp } from '../../engine/math/scalar.js';
import type { HeightField } from './height-field.js';
import { indexOf, rowLengthOf, sampleAt } from './height-field.js';
import { COMPASS_X, COMPASS_Z } from './lattice.js';

/** The cells from a vertex at which its horizon is sampled. They are the same at every level, so that levels match. */
const HORIZON_CELLS = Int32Array.of(1, 2, 3, 5, 8, 12, 17, 23, 30);
const HOLLOW_CELLS = 3;
/** Ground that lies this far below its surroundings is fully hollow. */
const HOLLOW_METRES = 1;

/** The cells beyond a vertex that its shading depends on, besides its lattice's stride. */
export const SHADING_REACH_CELLS = Math.max(...HORIZON_CELLS);

/** A vertex of a lattice, with the slopes along x and z there. */
export interface GroundPoint {
  column: number;
  row: number;
  height: number;
  slopeX: number;
  slopeZ: number;
}

/** The rise for each metre through three evenly spaced heights, of which the outer ones may be voids. */
function slopeThrough(before: number, middle: number, after: number, spacing: number): number {
  if (Number.isNaN(before)) return (after - middle) / spacing || 0;
  return Number.isNaN(after) ? (middle - before) / spacing : (after - before) / (2 * spacing);
}

export function measureSlopes(field: HeightField, point: GroundPoint, stride: number): void {
  const { column, row, height } = point;
  const west = sampleAt(field, column - stride, row);
  const east = sampleAt(field, column + stride, row);
  const north = sampleAt(field, column, row - stride);
  const south = sampleAt(field, column, row + stride);
  point.slopeX = slopeThrough(west, height, east, stride * field.cellSize[0]);
  point.slopeZ = slopeThrough(north, height, south, stride * field.cellSize[1]);
}

function cellsToEdge(place: number, way: number, count: number): number {
  if (way === 0) return SHADING_REACH_CELLS;
  return way > 0 ? count - 1 - place : place;
}

/**
 * The share of the sky's light that the terrain round a point hides, from its horizon in eight directions. The point's
 * own slope is left out, since lighting by the normal accounts for that.
 */
export function skyOcclusion(
  field: HeightField,
  { column, row, height, slopeX, slopeZ }: GroundPoint,
  reachCells = SHADING_REACH_CELLS,
): number {
  const { width, heights } = field;
  const centre = indexOf(field, column, row);
  const rowLength = rowLengthOf(field);
  let hidden = 0;
  for (let way = 0; way < COMPASS_X.length; way++) {
    const east = COMPASS_X[way];
    const south = COMPASS_Z[way];
    const stepX = east * field.cellSize[0];
    const stepZ = south * field.cellSize[1];
    const stepMetres = Math.sqrt(stepX * stepX + stepZ * stepZ);
    const tangent = Math.max(0, (slopeX * stepX + slopeZ * stepZ) / stepMetres);
    const room = Math.min(reachCells, cellsToEdge(column, east, width), cellsToEdge(row, south, field.height));
    let horizon = tangent;
    for (let index = 0; index < HORIZON_CELLS.length && HORIZON_CELLS[index] <= room; index++) {
      const cells = HORIZON_CELLS[index];
      const rise = heights[centre + (south * rowLength + east) * cells] - height;
      if (rise > horizon * cells * stepMetres) horizon = rise / (cells * stepMetres);
    }
    // The squared sine of the angle between the two slopes: the cosine-weighted part of this slice that is hidden.
    const gap = horizon - tangent;
    hidden += (gap * gap) / ((1 + horizon * horizon) * (1 + tangent * tangent));
  }
  return hidden / COMPASS_X.length;
}

/** From -1 on a ridge to 1 in a hollow. Opposite samples count in pairs, so that a slope beside a void is neither. */
export function hollowness(field: HeightField, { column, row, height }: GroundPoint, metres = HOLLOW_METRES): number {
  let depth = 0;
  for (let way = 0; way < COMPASS_X.length; way += 2) {
    const across = COMPASS_X[way] * HOLLOW_CELLS;
    const down = COMPASS_Z[way] * HOLLOW_CELLS;
    const pair = sampleAt(field, column + across, row + down) + sampleAt(field, column - across, row - down);
    depth += pair - 2 * height || 0;
  }
  return clamp(depth / COMPASS_X.length / metres, -1, 1);
}
