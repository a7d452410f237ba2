import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec2 } from '../../engine/math/types.js';
import type { GridSize } from './grid/cell-box.js';

export const isAmount = is.number({ min: 0, max: Infinity });

export function checkCell({ width, height }: GridSize, x: number, y: number, name: string): void {
  if (Number.isInteger(x) && Number.isInteger(y) && x >= 0 && y >= 0 && x < width && y < height) return;
  const fix = `Give whole numbers from 0,0 to ${width - 1},${height - 1}.`;
  throw new ScarpError('bad-usage', `${name} ${x},${y} is not on the ${width}×${height} grid. ${fix}`);
}

export function checkEnds(grid: GridSize, start: Vec2, goal: Vec2): void {
  checkCell(grid, start[0], start[1], 'The start');
  checkCell(grid, goal[0], goal[1], 'The goal');
}
