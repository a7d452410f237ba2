import { type Check, check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec2 } from '../../engine/math/types.js';
import { isAmount } from './checks.js';
import { NavGrid } from './grid/nav-grid.js';
import { CostModel, type GroundCosts, isGridCosts, isTerrainCosts } from './map/ground-costs.js';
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
  /** The highest ledge of a collider that agents step on to, in metres. Default: 0.4, as for a `CharacterController`. */
  readonly stepHeight?: number;
  /** The least height that agents pass under, in metres. Default: 1.8. */
  readonly headroom?: number;
  /** Whether still colliders are walls and floors. Default: true. */
  readonly colliders?: boolean;
  /** The most tiles round colliders and doors that are kept. Those furthest from the agents' ways go first. Default: 512. */
  readonly maxTiles?: number;
  /** What each type of ground costs. */
  readonly costs?: GroundCosts;
  /** By the name that a `NavAgent.kind` gives: where its costs differ from `costs`. Each kind in use has its own copy of the cells. */
  readonly kinds?: Readonly<Record<string, GroundCosts>>;
  /** Search threads, each with its own grid and tables. A large crowd gets more, for steering and flow fields. With 0, all runs within the tick. Default: 1. */
  readonly workers?: number;
  /** The most searches under way at once, of which a tick sends half. Other agents wait, by priority. Default: 512. */
  readonly maxSearches?: number;
  /** The same positions on every run: answers take a fixed number of ticks, and frames wait for late ones. */
  readonly lockstep?: boolean;
  /** The most seconds between two steerings of a far or unseen agent in a large crowd. With 0, all are steered on every tick. Default: 0.25. */
  readonly maxSteeringInterval?: number;
}

type Defaulted =
  | 'origin'
  | 'maxSlope'
  | 'stepHeight'
  | 'headroom'
  | 'colliders'
  | 'maxTiles'
  | 'workers'
  | 'maxSearches'
  | 'lockstep'
  | 'maxSteeringInterval';
export type NavigationSettings = NavigationOptions &
  Required<Pick<NavigationOptions, Defaulted>> & { readonly costModel: CostModel };

const optionsWith = (isCosts: Check): Check =>
  is.object<NavigationOptions>({
    costs: isCosts,
    kinds: is.record(isCosts),
    grid: is.where('made by new NavGrid({ width, height, cells })', (grid) => grid instanceof NavGrid),
    origin: is.vector(2),
    cellSize: is.number({ above: 0 }),
    maxSlope: is.number({ min: 0, max: 90 }),
    stepHeight: is.number({ min: 0 }),
    headroom: is.number({ above: 0 }),
    colliders: is.boolean,
    maxTiles: is.integer({ min: 1 }),
    workers: is.integer({ min: 0 }),
    maxSearches: is.integer({ min: 1 }),
    lockstep: is.boolean,
    maxSteeringInterval: is.number({ min: 0, max: 0.5 }),
    maxTableBytes: isAmount,
  });

export function settingsFrom(options: NavigationOptions): NavigationSettings {
  check('navigation()', options, optionsWith(options?.grid ? isGridCosts : isTerrainCosts));
  const { grid, origin = [0, 0], maxSlope = 40, workers = 1, maxSearches = 512, lockstep = false } = options;
  const { stepHeight = 0.4, headroom = 1.8, colliders = true, maxTiles = 512, maxSteeringInterval = 0.25 } = options;
  if (2 * stepHeight >= headroom) {
    throw new ScarpError(
      'bad-usage',
      `navigation(): stepHeight must be under half of headroom, ${headroom}, not ${stepHeight}.`,
    );
  }
  if (options.origin && !grid)
    throw new ScarpError('bad-usage', 'navigation(): origin must be left out unless there is a grid.');
  return {
    ...options,
    costModel: new CostModel({ ...options, maxSlope }),
    origin,
    maxSlope,
    stepHeight,
    headroom,
    colliders,
    maxTiles,
    workers,
    maxSearches,
    lockstep,
    maxSteeringInterval,
  };
}
