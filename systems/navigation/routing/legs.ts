import { cellX, cellY } from '../grid/cell.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { canSweep } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { PathBuffer } from '../search/path-buffer.js';
import { Pathfinder, type PathfinderOptions } from '../search/pathfinder.js';
import { Floor } from '../surface/floor.js';

/** A way between two cells of one floor. */
export interface Leg {
  /** Metres, times what its cells cost. */
  readonly cost: number;
  /** The x and z of each corner between its ends. */
  readonly corners: readonly number[];
}

const STRAIGHT: readonly number[] = [];

/** Searches within floors. Only the base floor, which may be large, has tables. */
export class Legs {
  readonly #options: PathfinderOptions;
  readonly #finders = new WeakMap<NavGrid, Pathfinder>();
  readonly #path = new PathBuffer();

  constructor(options: PathfinderOptions) {
    this.#options = options;
  }

  /** The two packed cells must be connected. */
  find(map: NavMap, from: number, to: number, metres: number): Leg {
    const { grid, cellSize } = map;
    const radius = metres * map.cellsPerMetre;
    const [fromX, fromY, toX, toY] = [cellX(from), cellY(from), cellX(to), cellY(to)];
    if (!grid.weighted && canSweep(map.open, fromX + 0.5, fromY + 0.5, toX + 0.5, toY + 0.5, radius)) {
      const length = Math.sqrt((toX - fromX) * (toX - fromX) + (toY - fromY) * (toY - fromY));
      return { cost: length * cellSize * grid.lowestCost, corners: STRAIGHT };
    }
    const path = this.#finderOf(map).findInto(this.#path, [fromX, fromY], [toX, toY], { radius, smooth: true });
    const { coordinates, count } = path.points;
    const corners: number[] = [];
    for (let at = 2; at < 2 * count - 2; at += 2)
      corners.push(map.x(coordinates[at] + 0.5), map.z(coordinates[at + 1] + 0.5));
    return { cost: path.cost * cellSize, corners };
  }

  #finderOf(map: NavMap): Pathfinder {
    const { grid } = map;
    const finder =
      this.#finders.get(grid) ?? new Pathfinder(grid, { ...this.#options, autoPrepare: !(map instanceof Floor) });
    this.#finders.set(grid, finder);
    return finder;
  }
}
