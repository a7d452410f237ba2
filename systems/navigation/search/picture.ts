import { MAX_GRID_SIDE } from '../../../assets/formats/grid-map.js';
import type { Pixels } from '../../../assets/geometry/material.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../../engine/math/types.js';
import { checkEnds } from '../checks.js';
import { BLOCKED, type NavGrid } from '../grid/nav-grid.js';
import type { Path } from './pathfinder.js';

const WALL: Vec3 = [0, 0, 0];
const OPEN: Vec3 = [255, 255, 255];
const DEAREST: Vec3 = [205, 160, 90];
const VISITED: Vec3 = [150, 150, 150];
const ROUTE: Vec3 = [30, 100, 255];
const START: Vec3 = [0, 190, 0];
const GOAL: Vec3 = [230, 0, 0];
/** The ends are drawn at least this share of the picture wide, so that they show on a large map. */
const END_SHARE = 1 / 80;
/** So are visited nodes, if they then cover less than this share of it. */
const FEW_NODES_SHARE = 1 / 40;

/** What `drawSearch` shows. */
export interface SearchPicture {
  readonly start: Vec2;
  readonly goal: Vec2;
  /** From a search with `record: true`. */
  readonly path: Pick<Path, 'points' | 'visited'>;
  /** Pixels along a cell's side. Default: 1. */
  readonly scale?: number;
}

const OPTIONS = is.object<SearchPicture>(
  { start: is.vector(2), goal: is.vector(2), path: is.object({}, { open: true }), scale: is.integer({ min: 1 }) },
  // A scenario's query may be spread into it.
  { required: ['start', 'goal', 'path'], open: true },
);

/** Draws a search: walls black, dear ground brown, visited nodes grey, the path blue, the start green, the goal red. */
export function drawSearch(grid: NavGrid, options: SearchPicture): Pixels {
  check('drawSearch()', options, OPTIONS);
  const { start, goal, path, scale = 1 } = options;
  checkEnds(grid, start, goal);
  const width = grid.width * scale;
  const height = grid.height * scale;
  if (Math.max(width, height) > MAX_GRID_SIDE) {
    throw new ScarpError('bad-usage', `scale must keep the picture within ${MAX_GRID_SIDE}, not ${scale}.`);
  }
  const data = new Uint8Array(4 * width * height).fill(255);

  /** A square of `side` pixels on the centre of a cell. */
  function paint(x: number, y: number, side: number, colour: Vec3): void {
    const left = Math.round((x + 0.5) * scale - side / 2);
    const top = Math.round((y + 0.5) * scale - side / 2);
    for (let row = Math.max(0, top); row < Math.min(height, top + side); row++) {
      for (let column = Math.max(0, left); column < Math.min(width, left + side); column++) {
        for (let channel = 0; channel < 3; channel++) data[4 * (row * width + column) + channel] = colour[channel];
      }
    }
  }

  const palette = paletteOf(grid);
  grid.cells.forEach((cost, cell) => {
    paint(cell % grid.width, Math.floor(cell / grid.width), scale, palette[cost]);
  });
  const endSide = Math.max(scale, Math.round(END_SHARE * Math.max(width, height)));
  const areFew = path.visited.length * endSide * endSide < FEW_NODES_SHARE * width * height;
  for (const [x, y] of path.visited) paint(x, y, areFew ? endSide : scale, VISITED);
  for (let i = 1; i < path.points.length; i++) {
    const [fromX, fromY] = path.points[i - 1];
    const [runX, runY] = [path.points[i][0] - fromX, path.points[i][1] - fromY];
    const steps = scale * Math.max(Math.abs(runX), Math.abs(runY));
    for (let step = 0; step <= steps; step++) {
      paint(fromX + (runX * step) / steps, fromY + (runY * step) / steps, Math.ceil(scale / 4), ROUTE);
    }
  }
  paint(start[0], start[1], endSide, START);
  paint(goal[0], goal[1], endSide, GOAL);
  return { width, height, data };
}

function paletteOf({ cells, lowestCost }: NavGrid): Vec3[] {
  const highestCost = cells.reduce((highest, cost) => Math.max(highest, cost), 0);
  return Array.from({ length: highestCost + 1 }, (_, cost) => {
    if (cost === BLOCKED) return WALL;
    const share = (cost - lowestCost) / (highestCost - lowestCost) || 0;
    const [red, green, blue] = OPEN.map((open, channel) => mix(open, DEAREST[channel], share));
    return [red, green, blue];
  });
}
