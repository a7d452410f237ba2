import { NO_LINK } from '../surface/link.js';
import { type FieldLink, type FieldSheet, WAY_UNIT } from './flow-field.js';
import type { Sheet } from './sheet.js';

/** Cuts a sheet down to the cells that the front has passed, and gives each its way. */
export function finish(sheet: Sheet): FieldSheet {
  const { left, top, open } = sheet;
  const [width, height] = [sheet.right - left, sheet.bottom - top];
  const costs = new Float32Array(width * height);
  const ways = new Int8Array(2 * width * height);
  for (let row = 0; row < height; row++) {
    const first = open.bitOf(left, top + row);
    costs.set(sheet.costs.subarray(first, first + width), row * width);
    pointDownhill(sheet, first, ways.subarray(2 * row * width, 2 * (row + 1) * width));
  }
  const links = new Map<number, FieldLink>();
  for (const [bit, { cost, link, entry, exit }] of sheet.exits) {
    if (sheet.costs[bit] !== cost) continue;
    const cell = (Math.floor((bit - sheet.firstCell) / open.bitsPerRow) - top) * width + (bit % open.bitsPerRow) - left;
    const [runX, runZ] = [exit[0] - entry[0], exit[2] - entry[2]];
    const scale = link === NO_LINK ? WAY_UNIT / Math.sqrt(runX * runX + runZ * runZ) : 0;
    ways.set([Math.round(runX * scale), Math.round(runZ * scale)], 2 * cell);
    if (link !== NO_LINK) links.set(cell, { link, entry, exit });
  }
  return { left, top, width, height, costs, ways, links };
}

/** For one row of cells. A way leads only to cheaper cells, so none goes round in a ring. */
function pointDownhill({ costs, open }: Sheet, first: number, ways: Int8Array): void {
  const { bitsPerRow } = open;
  for (let at = 0, cell = first; at < ways.length; at += 2, cell++) {
    const cost = costs[cell];
    if (!(cost > 0)) continue;
    const west = costs[cell - 1] > 0 ? cost - costs[cell - 1] : 0;
    const east = costs[cell + 1] > 0 ? cost - costs[cell + 1] : 0;
    const north = costs[cell - bitsPerRow] > 0 ? cost - costs[cell - bitsPerRow] : 0;
    const south = costs[cell + bitsPerRow] > 0 ? cost - costs[cell + bitsPerRow] : 0;
    let x = west > east ? Math.min(0, -west) : Math.max(0, east);
    let z = north > south ? Math.min(0, -north) : Math.max(0, south);
    // Where two fronts meet behind a wall's corner, a way between them would lead into it.
    if (x !== 0 && z !== 0 && !(costs[cell + (x < 0 ? -1 : 1) + (z < 0 ? -bitsPerRow : bitsPerRow)] > 0)) {
      if (Math.abs(x) > Math.abs(z)) z = 0;
      else x = 0;
    }
    if (x === 0 && z === 0) continue;
    const scale = WAY_UNIT / Math.sqrt(x * x + z * z);
    // Rounded, by way of numbers that are above 0.
    ways[at] = ((x * scale + WAY_UNIT + 0.5) | 0) - WAY_UNIT;
    ways[at + 1] = ((z * scale + WAY_UNIT + 0.5) | 0) - WAY_UNIT;
  }
}
