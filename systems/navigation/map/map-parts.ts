import { MAX_GRID_SIDE } from '../../../assets/formats/grid-map.js';
import { extentOf } from '../../../assets/terrain/height-field.js';
import { grownBy, overlaps, unionOf } from '../../../assets/terrain/regions.js';
import type { GroundGrid } from '../../../components/ground.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import { type CellBox, wholeOf } from '../grid/cell-box.js';
import { BLOCKED, NavGrid } from '../grid/nav-grid.js';
import { packSpans, type Span } from './gaps.js';
import { EDGE_CELLS, NavMap } from './nav-map.js';

/** The part of the terrain that is nearest to a region, with a margin of some of its cells. */
export function withMargin(samples: GroundGrid, region: Region, cells: number): Region {
  const { maxX, maxZ } = extentOf(samples);
  const within = (part: Region): Region => ({
    minX: clamp(part.minX, 0, maxX),
    minZ: clamp(part.minZ, 0, maxZ),
    maxX: clamp(part.maxX, 0, maxX),
    maxZ: clamp(part.maxZ, 0, maxZ),
  });
  return within(grownBy(within(region), cells * Math.max(...samples.cellSize)));
}

/** Replaces regions that overlap by the rectangle round them, until none do. */
export function mergeOverlapping(regions: readonly Region[]): Region[] {
  const apart: Region[] = [];
  const waiting = [...regions];
  while (waiting.length > 0) {
    const region = waiting.pop() as Region;
    const at = apart.findIndex((other) => overlaps(other, region));
    if (at < 0) apart.push(region);
    else waiting.push(unionOf(region, apart.splice(at, 1)[0]));
  }
  return apart;
}

/** A map that is all blocked, with room for some regions, and the cells of each. Without `cellSize` they are as fine as fits. */
export function mapOfParts(
  regions: readonly Region[],
  { finest, cellSize: given }: { finest: number; cellSize?: number },
): { map: NavMap; parts: CellBox[] } {
  for (let cellSize = given ?? finest; ; cellSize *= 2) {
    const columns = regions.map(({ minX, maxX }) => spanOf(minX, maxX, cellSize));
    const rows = regions.map(({ minZ, maxZ }) => spanOf(minZ, maxZ, cellSize));
    const [across, down] = [packSpans(columns), packSpans(rows)];
    if (given === undefined && Math.max(across.cells, down.cells) > MAX_GRID_SIDE) continue;
    const grid = new NavGrid({ width: across.cells, height: down.cells });
    grid.fill(wholeOf(grid), BLOCKED);
    const map = new NavMap(grid, cellSize, [across.first * cellSize, down.first * cellSize], [across.gaps, down.gaps]);
    const parts = regions.map((_, at) => {
      const [minX, maxX, minZ, maxZ] = [...columns[at], ...rows[at]].map((line) => line * cellSize);
      return map.cellsUnder({ minX: minX + cellSize / 2, minZ: minZ + cellSize / 2, maxX, maxZ });
    });
    return { map, parts };
  }
}

/** On the lines that a map of the whole world would have, so that every map finds the same cells. */
function spanOf(min: number, max: number, cellSize: number): Span {
  const first = Math.floor(min / cellSize);
  return [first, Math.max(first + 1, Math.floor(max / cellSize + EDGE_CELLS))];
}
