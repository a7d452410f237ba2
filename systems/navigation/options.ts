import { ScarpError } from '../../engine/errors.js';
import type { Vec2 } from '../../engine/math/types.js';
import { NavGrid } from './grid/nav-grid.js';
import type { PathfinderOptions } from './search/pathfinder.js';

/** What the `navigation` plugin takes. */
export interface NavigationOptions extends Pick<PathfinderOptions, 'maxTableBytes'> {
  /** The game's own cells, in place of those from the `Ground`. Edits to the grid are followed. */
  readonly grid?: NavGrid;
  /** With `grid`: the x and z of the outer corner of its cell 0,0. Default: [0, 0]. */
  readonly origin?: Vec2;
  /** Metres. Default: 1 with `grid`; otherwise the terrain's own, halved while it stays at 1 or more. */
  readonly cellSize?: number;
  /** The steepest ground that agents walk, in degrees. Default: 40. */
  readonly maxSlope?: number;
  /** Search threads, each with its own grid and tables. With 0, searches run within the tick. Default: 1. */
  readonly workers?: number;
  /** The most searches under way at once. Other agents wait their turn, by priority. Default: 512. */
  readonly maxSearches?: number;
  /** The same positions on every run: answers take a fixed number of ticks, and frames wait for late ones. */
  readonly lockstep?: boolean;
}

type Defaulted = 'origin' | 'maxSlope' | 'workers' | 'maxSearches' | 'lockstep';
export type NavigationSettings = NavigationOptions & Required<Pick<NavigationOptions, Defaulted>>;

export function settingsFrom(options: NavigationOptions): NavigationSettings {
  const { grid, origin = [0, 0], maxSlope = 40, workers = 1, maxSearches = 512, lockstep = false } = options;
  const { cellSize = 1, maxTableBytes = 0 } = options;
  const demand = (name: keyof NavigationOptions, holds: boolean, expected: string): void => {
    if (!holds) throw new ScarpError('bad-usage', `navigation: ${name} must be ${expected}, not ${options[name]}.`);
  };
  demand('grid', grid === undefined || grid instanceof NavGrid, 'made by new NavGrid({ width, height, cells })');
  demand('origin', origin.length === 2 && origin.every(Number.isFinite), 'two finite numbers, x and z');
  demand('origin', grid !== undefined || options.origin === undefined, 'left out unless there is a grid');
  demand('cellSize', cellSize > 0 && Number.isFinite(cellSize), 'a positive number of metres');
  demand('maxSlope', maxSlope >= 0 && maxSlope <= 90, 'from 0 to 90 degrees');
  demand('workers', Number.isInteger(workers) && workers >= 0, 'a whole number of at least 0');
  demand('maxSearches', Number.isInteger(maxSearches) && maxSearches >= 1, 'a whole number of at least 1');
  demand('maxTableBytes', maxTableBytes >= 0, 'at least 0');
  return { ...options, origin, maxSlope, workers, maxSearches, lockstep };
}
