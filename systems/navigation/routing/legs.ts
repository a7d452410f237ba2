import { cellX, cellY } from '../grid/cell.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { canSweep } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { STRAIGHT_COST } from '../search/metric.js';
import { PathBuffer } from '../search/path-buffer.js';
import { Pathfinder, type PathfinderOptions } from '../search/pathfinder.js';
import { placeOf } from '../search/tiles/tile-layout.js';
import { TileSearch } from '../search/tiles/tile-search.js';
import { Floor } from '../surface/floor.js';
import { layerOf } from '../surface/places.js';
import type { Sector } from './sector.js';

/** A place of `TileSearch` that no search reaches, so that it spreads over all the others. */
const NOWHERE = 0;
/** The share of `maxTableBytes` that one of a tile's floors may take. */
const FLOOR_TABLE_SHARE = 1 / 512;
const DEFAULT_TABLE_BYTES = 2 ** 28;

/** A way between two cells of one floor. */
export interface Leg {
  /** Metres, times what its cells cost. */
  readonly cost: number;
  /** The x and z of each corner between its ends. */
  readonly corners: readonly number[];
}

const STRAIGHT: readonly number[] = [];

/** Searches within floors. */
export class Legs {
  readonly #maxTableBytes: number;
  readonly #finders = new WeakMap<NavGrid, Pathfinder>();
  readonly #squareSearches = new WeakMap<object, TileSearch>();
  readonly #path = new PathBuffer();

  constructor({ maxTableBytes = DEFAULT_TABLE_BYTES }: PathfinderOptions) {
    this.#maxTableBytes = maxTableBytes;
  }

  /** The two packed cells must be connected. */
  find(map: NavMap, from: number, to: number, metres: number): Leg {
    const { grid, cellSize } = map;
    const radius = metres * map.cellsPerMetre;
    const [fromX, fromY, toX, toY] = [cellX(from), cellY(from), cellX(to), cellY(to)];
    if (!grid.weighted && canSweep(map.open, fromX + 0.5, fromY + 0.5, toX + 0.5, toY + 0.5, radius)) {
      return { cost: cellsBetween(from, to) * cellSize * grid.lowestCost, corners: STRAIGHT };
    }
    const path = this.#finderOf(map).findInto(this.#path, [fromX, fromY], [toX, toY], { radius, smooth: true });
    const { coordinates, count } = path.points;
    const corners: number[] = [];
    for (let at = 2; at < 2 * count - 2; at += 2)
      corners.push(map.x(coordinates[at] + 0.5), map.z(coordinates[at + 1] + 0.5));
    return { cost: path.cost * cellSize, corners };
  }

  /** Within a square of the base floor. They have only costs, since a route's way there is searched as a whole afterwards. */
  inSquare({ map, left, top }: Sector, from: number, ends: readonly number[], metres: number): Leg[] {
    const layer = layerOf(map, metres);
    const square = this.#squareSearches.get(layer) ?? new TileSearch(map.grid, layer.open);
    this.#squareSearches.set(layer, square);
    const inSquare = (cell: number): number => placeOf(cellX(cell) - left, cellY(cell) - top);
    square.load(left, top);
    const { evenCost, distances } = square;
    if (evenCost === 0) square.run(inSquare(from), NOWHERE);
    return ends.map((to) => {
      const cost = evenCost > 0 ? evenCost * cellsBetween(from, to) : distances[inSquare(to)] / (2 * STRAIGHT_COST);
      return { cost: cost * map.cellSize, corners: STRAIGHT };
    });
  }

  #finderOf(map: NavMap): Pathfinder {
    const { grid } = map;
    const maxTableBytes = this.#maxTableBytes * (map instanceof Floor ? FLOOR_TABLE_SHARE : 1);
    const finder = this.#finders.get(grid) ?? new Pathfinder(grid, { maxTableBytes, autoPrepare: true });
    this.#finders.set(grid, finder);
    return finder;
  }
}

function cellsBetween(from: number, to: number): number {
  const [runX, runY] = [cellX(to) - cellX(from), cellY(to) - cellY(from)];
  return Math.sqrt(runX * runX + runY * runY);
}
