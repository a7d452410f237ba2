import { hashUnit } from '../../../engine/math/hash.js';
import { smoothstep } from '../../../engine/math/scalar.js';
import type { HeightField } from '../height-field.js';

const DROPS_PER_SAMPLE = 0.16;
const STEPS = 20;
/** The share of its heading that a drop keeps from one step to the next. */
const INERTIA = 0.3;
/** Metres of soil that a drop can carry for each metre that it falls in a step. */
const CAPACITY = 1.1;
const PICK_UP = 0.14;
const SETTLING = 0.22;
/** Ground steeper than this is bare rock, which water does not cut in the time that it cuts talus. */
const ROCK_GRADE = 0.95;

function runDrop(field: HeightField, startColumn: number, startRow: number, floor: number): void {
  const { width, height, heights, cellSize } = field;
  let column = startColumn;
  let row = startRow;
  let headingX = 0;
  let headingZ = 0;
  let load = 0;
  let before = Infinity;
  for (let step = 0; step < STEPS && column >= 0 && row >= 0 && column < width - 1 && row < height - 1; step++) {
    const u = column - Math.floor(column);
    const v = row - Math.floor(row);
    const corner = Math.floor(row) * width + Math.floor(column);
    const twist = heights[corner + width + 1] - heights[corner + width] - heights[corner + 1] + heights[corner];
    const riseX = heights[corner + 1] - heights[corner] + twist * v;
    const riseZ = heights[corner + width] - heights[corner] + twist * u;
    const steepest = Math.sqrt(riseX * riseX + riseZ * riseZ);
    const here = heights[corner] + riseX * u + riseZ * v - twist * u * v;
    // A drop that went on uphill would swing to and fro, and dig a pit.
    if (here < floor || here >= before || steepest === 0) return;
    if (step > 0 && steepest < ROCK_GRADE * cellSize[0]) {
      const surplus = load - CAPACITY * Math.min(before - here, steepest);
      const dropped = surplus * (surplus > 0 ? SETTLING : PICK_UP);
      const change = dropped * smoothstep(floor, floor + 2 * cellSize[0], here);
      heights[corner] += change * (1 - u) * (1 - v);
      heights[corner + 1] += change * u * (1 - v);
      heights[corner + width] += change * (1 - u) * v;
      heights[corner + width + 1] += change * u * v;
      load -= dropped;
    }
    before = here;
    headingX = INERTIA * headingX - ((1 - INERTIA) * riseX) / steepest;
    headingZ = INERTIA * headingZ - ((1 - INERTIA) * riseZ) / steepest;
    column += headingX;
    row += headingZ;
  }
}

/** Silts up each sample that is lower than all eight round it. */
function fillPits({ width, heights }: HeightField): void {
  const lowestOfThree = (middle: number): number => Math.min(heights[middle - 1], heights[middle], heights[middle + 1]);
  for (let sample = width + 1; sample < heights.length - width - 1; sample++) {
    const beside = Math.min(heights[sample - 1], heights[sample + 1]);
    if (beside <= heights[sample]) continue;
    const onEdge = (sample + 1) % width < 2;
    if (onEdge) continue;
    const brim = Math.min(beside, lowestOfThree(sample - width), lowestOfThree(sample + width));
    heights[sample] = Math.max(heights[sample], brim);
  }
}

/** Lets raindrops cut gullies in the talus and leave fans below them. Drops stop at the height `floor`. */
export function rainOn(field: HeightField, seed: number, floor: number): void {
  const { width, height } = field;
  // Row by row, so that each drop finds its samples in the cache.
  for (let row = 0; row < height - 1; row++) {
    for (let drop = 0; drop < DROPS_PER_SAMPLE * width; drop++) {
      runDrop(field, (width - 1) * hashUnit(seed, row, drop, 1), row + hashUnit(seed, row, drop, 2), floor);
    }
  }
  fillPits(field);
}
