import { meshFromArrays } from '../../geometry/mesh-from-arrays.js';
import type { Tile } from '../tile/tile.js';
import { type BedPattern, type BedPoint, sliceBeds } from './beds.js';

export interface BedTileOptions {
  /** Whether the beds run down the cliff, as ribs or columns, instead of along it. */
  readonly upright?: boolean;
  /** How far down the cliff the highest relief is moved, in the pattern's unit. It levels ledges on a face that leans back. */
  readonly droop?: number;
}

type Row = readonly BedPoint[];

/** How much darker the lowest of the relief is than the highest, for the sky that it does not see. */
const HOLLOW_SHADE = 0.3;
const BRIGHTNESS = 1.15;

/** A row with its first point again at its end, one period on. */
function closed(row: Row, period: number): Row {
  return [...row, { ...row[0], along: row[0].along + period }];
}

/** Joins two rows with triangles, advancing along whichever `takesUpper` says. */
function zip(upper: Row, lower: Row, takesUpper: (upperIndex: number, lowerIndex: number) => boolean): BedPoint[] {
  const corners: BedPoint[] = [];
  for (let top = 0, bottom = 0; top + 1 < upper.length || bottom + 1 < lower.length; ) {
    const onUpper = bottom + 1 === lower.length || (top + 1 < upper.length && takesUpper(top + 1, bottom + 1));
    corners.push(upper[top], lower[bottom], onUpper ? upper[++top] : lower[++bottom]);
  }
  return corners;
}

/** A row that starts at its first point past 0, so that any two start side by side. */
function aligned(row: Row, period: number): Row {
  const wrapped = row.map((point) => ({ ...point, along: point.along - period * Math.floor(point.along / period) }));
  const first = wrapped.reduce((best, point, index) => (point.along < wrapped[best].along ? index : best), 0);
  return closed([...wrapped.slice(first), ...wrapped.slice(0, first)], period);
}

function triangulate(pattern: BedPattern): BedPoint[] {
  const { period } = pattern;
  const beds = sliceBeds(pattern);
  const repeated = beds[0][0].map((point) => ({ ...point, across: point.across + period }));
  return beds.flatMap((rows, index) => {
    const faces = rows
      .slice(1)
      .flatMap((row, edge) => zip(closed(rows[edge], period), closed(row, period), (top, bottom) => top <= bottom));
    const upper = aligned(rows[rows.length - 1], period);
    const lower = aligned(beds[index + 1]?.[0] ?? repeated, period);
    return [...faces, ...zip(upper, lower, (top, bottom) => upper[top].along <= lower[bottom].along)];
  });
}

/** One period of bedded rock as a flat-shaded tile. */
export function bedTile(pattern: BedPattern, { upright = false, droop = 0 }: BedTileOptions = {}): Tile {
  const corners = triangulate(pattern);
  // Swapping the axes mirrors the rock, and so turns its triangles over.
  if (upright) corners.reverse();
  const lowest = corners.reduce((least, { height }) => Math.min(least, height), Infinity);
  const highest = corners.reduce((most, { height }) => Math.max(most, height), -Infinity);
  const positions: number[] = [];
  const colors: number[] = [];
  let overhang = 0;
  for (const { along, across, height, shade } of corners) {
    const y = (height - lowest) / (highest - lowest);
    const x = (upright ? across : along) / pattern.period;
    const z = ((upright ? along : across) + droop * y) / pattern.period;
    const grey = Math.min(1, BRIGHTNESS * shade * (1 - HOLLOW_SHADE * (1 - y)));
    positions.push(x, y, z);
    colors.push(grey, grey, grey, 1);
    overhang = Math.max(overhang, -x, x - 1, -z, z - 1);
  }
  const mesh = meshFromArrays({ positions, colors }, { flat: true });
  return { ...mesh, length: 1, overhang, parts: new Uint16Array(corners.length), error: 0 };
}
