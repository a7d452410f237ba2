import { ScarpError } from '../../engine/errors.js';
import type { Region } from '../../engine/math/types.js';
import type { HeightField } from '../terrain/height-field.js';
import { cliffMask } from './cliff-mask.js';
import { methodFor } from './methods.js';
import { FieldSlope } from './patches/field-slope.js';
import type { CliffStyle } from './style/style.js';

/** What one call may build. It is about 2 GB. */
export const MAX_TRIANGLES = 20_000_000;
/** What rocks cost to build and hold, in triangles for each square of the depth. */
const ROCK_COST = 0.5;

/** The square metres of a field's surface that a style picks. */
export function cliffAreaOf(field: HeightField, style: CliffStyle, region?: Region): number {
  const { firstColumn, firstRow, width, values } = cliffMask(field, { layout: [{ style }], region });
  const slope = new FieldSlope(field, style.depth);
  const cells = values.reduce(
    (sum, value, at) =>
      value ? sum + 1 / slope.levelness(firstColumn + (at % width), firstRow + Math.floor(at / width)) : sum,
    0,
  );
  return cells * field.cellSize[0] * field.cellSize[1];
}

/** Refuses at once what would run out of memory after minutes. `area` is in square metres. */
export function checkBudget(area: number, style: CliffStyle, tolerance = 0): void {
  const { depth, tileSize, stacking } = style;
  const rocks = stacking && tolerance === 0 ? ROCK_COST / (depth * depth) : 0;
  const triangles = area * Math.max(methodFor(style, tolerance)?.density ?? 0, rocks);
  if (triangles <= MAX_TRIANGLES) return;
  throw new ScarpError(
    'limit',
    `Cliffs with a depth of ${depth} m and a tile size of ${tileSize} m would take about ${Math.round(triangles / 1e6)} ` +
      `million triangles here, and the limit is ${MAX_TRIANGLES / 1e6} million. Raise both, or dress less ground.`,
  );
}
