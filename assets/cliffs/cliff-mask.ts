import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { clamp, mix } from '../../engine/math/scalar.js';
import type { Region } from '../../engine/math/types.js';
import { isRegion } from '../terrain/checks.js';
import { extentOf, type HeightField } from '../terrain/height-field.js';
import { type ActiveArea, activeAreas, type CliffLayout, isCliffLayout } from './layout.js';
import { FieldSlope } from './patches/field-slope.js';
import { CLIFF_EDGE, cliffnessFor } from './patches/pick.js';
import type { CliffAt } from './stack/index.js';

/** One value for each sample of a window of a field, row by row: 1 where a cliff stands, and otherwise 0. */
export interface CliffMask {
  readonly firstColumn: number;
  readonly firstRow: number;
  readonly width: number;
  readonly height: number;
  readonly values: Uint8Array;
}

/** What `cliffMask` takes. */
export interface CliffMaskOptions {
  readonly layout: CliffLayout;
  /** The samples on its edges are included. Default: the whole field. */
  readonly region?: Region;
}

const OPTIONS = is.object<CliffMaskOptions>({ layout: isCliffLayout, region: isRegion }, { required: ['layout'] });

/** How much of a cliff each place of an area is, with slopes blended between samples. */
export function cliffAtOf(field: HeightField, { style, ruleAt }: ActiveArea): CliffAt {
  const slope = new FieldSlope(field, style.depth);
  const cliffness = cliffnessFor(style.minSlope);
  return (x, z) => {
    const east = x / field.cellSize[0];
    const south = z / field.cellSize[1];
    const column = Math.floor(east);
    const row = Math.floor(south);
    const near = mix(slope.levelness(column, row), slope.levelness(column + 1, row), east - column);
    const far = mix(slope.levelness(column, row + 1), slope.levelness(column + 1, row + 1), east - column);
    return cliffness(ruleAt(x, z), mix(near, far, south - row));
  };
}

function samplesBetween(low: number, high: number, cellSize: number, count: number): [first: number, count: number] {
  const first = clamp(Math.floor(low / cellSize), 0, count - 1);
  return [first, clamp(Math.ceil(high / cellSize), first, count - 1) - first + 1];
}

/** Marks each steep sample, and those round it that its relief stands out over. */
function markArea(field: HeightField, { style, ruleAt }: ActiveArea, mask: CliffMask): void {
  const { firstColumn, firstRow, width, height, values } = mask;
  const [cellX, cellZ] = field.cellSize;
  const slope = new FieldSlope(field, style.depth);
  const cliffness = cliffnessFor(style.minSlope);
  const spread = slope.radius;
  for (let south = -spread; south < height + spread; south++) {
    for (let east = -spread; east < width + spread; east++) {
      const column = firstColumn + east;
      const row = firstRow + south;
      if (cliffness(ruleAt(column * cellX, row * cellZ), slope.levelness(column, row)) < CLIFF_EDGE) continue;
      if (slope.isVoid(column, row)) continue;
      for (let line = Math.max(0, south - spread); line <= Math.min(height - 1, south + spread); line++) {
        values.fill(1, line * width + Math.max(0, east - spread), line * width + Math.min(width, east + spread + 1));
      }
    }
  }
}

/** Finds the samples that cliffs and their rocks stand on, as for walkability, without building either. */
export function cliffMask(field: HeightField, options: CliffMaskOptions): CliffMask {
  check('cliffMask()', options, OPTIONS);
  const { layout, region = extentOf(field) } = options;
  const [cellX, cellZ] = field.cellSize;
  const [firstColumn, width] = samplesBetween(region.minX, region.maxX, cellX, field.width);
  const [firstRow, height] = samplesBetween(region.minZ, region.maxZ, cellZ, field.height);
  const mask = { firstColumn, firstRow, width, height, values: new Uint8Array(width * height) };
  for (const area of activeAreas(field, layout, region, 1)) {
    markArea(field, area, mask);
  }
  return mask;
}
