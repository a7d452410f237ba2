// When a field repays its work. The rules count cells and ticks, and never time, so that lockstep may use them.
import type { Vec3 } from '../../../engine/math/types.js';
import { REQUEST } from '../planning/route-batch.js';
import type { Surface } from '../surface/surface.js';
import type { FlowField } from './flow-field.js';

export const FEWEST_AGENTS = 100;
/** A field covers about this many cells in the time that one search takes, with its share of the queue. */
const CELLS_FOR_A_SEARCH = 2000;
/** While the surface keeps changing, a field is made again at this rate, and with at least this pause. */
const CELLS_A_TICK = 20_000;
const FEWEST_TICKS = 20;

/** Whether a field is less work than a search from each of some points. */
export function isWorthwhile(surface: Surface, request: Float64Array, starts: readonly Vec3[]): boolean {
  if (starts.length < FEWEST_AGENTS) return false;
  let squared = 0;
  for (const start of starts) {
    const runX = start[0] - request[REQUEST.goalX];
    const runZ = start[2] - request[REQUEST.goalZ];
    squared = Math.max(squared, runX * runX + runZ * runZ);
  }
  let cells = 0;
  const [goalX, goalZ] = [request[REQUEST.goalX], request[REQUEST.goalZ]];
  for (const map of surface.floors.values()) {
    const reach = Math.sqrt(squared);
    const box = map.cellsUnder({ minX: goalX - reach, minZ: goalZ - reach, maxX: goalX + reach, maxZ: goalZ + reach });
    cells += Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
  }
  return cells <= CELLS_FOR_A_SEARCH * starts.length;
}

/** Whether to make a field again, for edits to the ground that it covers. */
export function isDueAgain(surface: Surface, field: FlowField, tick: number): boolean {
  const { version } = surface;
  if (field.version === version || tick < field.madeTick + Math.max(FEWEST_TICKS, field.cells / CELLS_A_TICK)) {
    return false;
  }
  const changes = surface.changesSince(field.version);
  for (const [floor, { left, top, width, height }] of field.data?.sheets ?? []) {
    const box = { left: left - 2, top: top - 2, right: left + width + 2, bottom: top + height + 2 };
    const region = surface.floors.get(floor)?.regionOf(box);
    if (!region) return true;
    const { minX, minZ, maxX, maxZ } = region;
    if (changes.some((one) => one.minX <= maxX && one.maxX >= minX && one.minZ <= maxZ && one.maxZ >= minZ))
      return true;
  }
  field.version = version;
  return false;
}
