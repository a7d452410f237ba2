import { cellX, cellY, NO_CELL } from '../../grid/cell.js';
import type { Layer } from '../../grid/layers.js';
import type { Corners } from './corners.js';

/** Regions numbered from 0, and -1 for a free number. */
export function regionsOfCorners({ regions }: Layer, { cells, count }: Corners): Int32Array {
  const numbers: number[] = [];
  const numbered = new Int32Array(count).fill(-1);
  for (let corner = 0, next = 0; corner < count; corner++) {
    if (cells[corner] === NO_CELL) continue;
    const region = regions.at(cellX(cells[corner]), cellY(cells[corner]));
    numbers[region] ??= next++;
    numbered[corner] = numbers[region];
  }
  return numbered;
}

/** The corner with the highest score in each region. */
export function bestOfEach(regions: Int32Array, scores: Int32Array): number[] {
  const best: number[] = [];
  for (let corner = 0; corner < regions.length; corner++) {
    const region = regions[corner];
    if (region === best.length || (region >= 0 && scores[corner] > scores[best[region]])) best[region] = corner;
  }
  return best;
}
