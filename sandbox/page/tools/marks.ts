// Lines that lie on the ground. They show through rocks, which would hide most of them on a cliff.
import type { DebugPen, GroundGrid, GroundQueries, Region, Vec2, Vec3 } from 'scarp';
import { extentOf } from 'scarp/terrain';
import type { Paint } from '../project.js';
import { BRUSHES } from './brushes.js';
import { RULES } from './ground-edits.js';

const RING_POINTS = 64;
const POINTS_A_SIDE = 64;
const AREA_COLOR: Vec3 = [1, 0.45, 0.1];
const PAINT_COLORS = [
  [RULES.indexOf('always'), BRUSHES.Include.color],
  [RULES.indexOf('never'), BRUSHES.Exclude.color],
] as const;

export interface Border {
  readonly ends: readonly Vec2[];
  readonly color: Vec3;
}

export function drape(pen: DebugPen, ground: GroundQueries, places: readonly Vec2[], color: Vec3): void {
  pen.polyline(
    places.map(([x, z]) => [x, ground.heightAt(x, z), z]),
    { color, onTop: true },
  );
}

export function drawRing(pen: DebugPen, ground: GroundQueries, [x, , z]: Vec3, radius: number, color: Vec3): void {
  for (const reach of [radius, radius / 20]) {
    const places = Array.from({ length: RING_POINTS + 1 }, (_, step): Vec2 => {
      const angle = (2 * Math.PI * step) / RING_POINTS;
      return [x + reach * Math.cos(angle), z + reach * Math.sin(angle)];
    });
    drape(pen, ground, places, color);
  }
}

export function outlineRegion(pen: DebugPen, ground: GroundQueries, { minX, minZ, maxX, maxZ }: Region): void {
  const between = (low: number, high: number): number[] =>
    Array.from({ length: POINTS_A_SIDE + 1 }, (_, step) => low + ((high - low) * step) / POINTS_A_SIDE);
  for (const z of [minZ, maxZ])
    drape(
      pen,
      ground,
      between(minX, maxX).map((x) => [x, z]),
      AREA_COLOR,
    );
  for (const x of [minX, maxX])
    drape(
      pen,
      ground,
      between(minZ, maxZ).map((z) => [x, z]),
      AREA_COLOR,
    );
}

/** The outlines of what has been included and excluded, by marching squares. */
export function bordersOf(grid: GroundGrid, { codes, region }: Paint): Border[] {
  const { width, cellSize } = grid;
  const { maxX, maxZ } = extentOf(grid);
  const cellsBetween = (low: number, high: number, end: number, size: number): number[] => [
    Math.max(0, Math.floor(low / size) - 1),
    Math.min(Math.round(end / size), Math.ceil(high / size) + 1),
  ];
  const [left, right] = cellsBetween(region.minX, region.maxX, maxX, cellSize[0]);
  const [top, bottom] = cellsBetween(region.minZ, region.maxZ, maxZ, cellSize[1]);
  const borders: Border[] = [];
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const at = row * width + column;
      const first = codes[at];
      if (codes[at + 1] === first && codes[at + width] === first && codes[at + width + 1] === first) continue;
      borders.push(
        ...bordersIn([first, codes[at + 1], codes[at + width + 1], codes[at + width]], column, row, cellSize),
      );
    }
  }
  return borders;
}

/** The middles of a cell's sides, clockwise from the north one. */
const SIDES = [
  [0.5, 0],
  [1, 0.5],
  [0.5, 1],
  [0, 0.5],
];

/** `corners` go clockwise from the north-west. */
function bordersIn(corners: readonly number[], column: number, row: number, [cellX, cellZ]: Vec2): Border[] {
  return PAINT_COLORS.map(([code, color]) => {
    const crossed = SIDES.filter((_, side) => (corners[side] === code) !== (corners[(side + 1) % 4] === code));
    return { color, ends: crossed.map(([east, south]): Vec2 => [(column + east) * cellX, (row + south) * cellZ]) };
  }).filter(({ ends }) => ends.length > 0);
}

export function drawBorders(pen: DebugPen, ground: GroundQueries, borders: readonly Border[]): void {
  for (const { ends, color } of borders) drape(pen, ground, ends, color);
}
