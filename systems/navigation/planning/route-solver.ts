import { cellX, cellY, NO_CELL } from '../grid/cell.js';
import { Disc } from '../grid/disc.js';
import { footingOf, GOAL_MARGIN_CELLS, START_MARGIN_CELLS } from '../grid/footing.js';
import { type Layers, layersOf } from '../grid/layers.js';
import { NearestCell } from '../grid/nearest.js';
import { PATH_STATUSES, PathBuffer, type PathStatus, PointList } from '../search/path-buffer.js';
import { Pathfinder, type PathfinderOptions } from '../search/pathfinder.js';
import { smooth } from '../search/smooth.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { REQUEST, type RouteAnswers } from './route-batch.js';

/** Turns agents' requests, between any two points, into smoothed routes. */
export class RouteSolver {
  readonly surface: Surface;
  readonly #finder: Pathfinder;
  readonly #layers: Layers;
  readonly #nearest = new NearestCell();
  readonly #path = new PathBuffer();
  readonly #route = new PointList();
  readonly #end = new Disc();
  #shortfall = 0;

  constructor(surface: Surface, options: PathfinderOptions) {
    const { grid } = surface.base;
    this.surface = surface;
    this.#finder = new Pathfinder(grid, { ...options, autoPrepare: true });
    this.#layers = layersOf(grid);
  }

  solve(requests: Float64Array): RouteAnswers {
    const count = requests.length / REQUEST.size;
    const statuses = new Uint8Array(count);
    const ends = new Int32Array(count);
    const shortfalls = new Float64Array(count);
    const corners: number[] = [];
    const map = this.surface.base;
    for (let i = 0; i < count; i++) {
      this.#route.count = 0;
      const request = requests.slice(i * REQUEST.size, (i + 1) * REQUEST.size);
      for (const at of [REQUEST.startX, REQUEST.goalX]) request[at] = map.column(request[at]);
      for (const at of [REQUEST.startZ, REQUEST.goalZ]) request[at] = map.row(request[at]);
      for (const at of [REQUEST.radius, REQUEST.range]) request[at] *= map.cellsPerMetre;
      statuses[i] = PATH_STATUSES.indexOf(this.#solveOne(request));
      const { coordinates } = this.#route;
      for (let at = 0; at < 2 * this.#route.count; at += 2)
        corners.push(map.x(coordinates[at]), Number.NaN, map.z(coordinates[at + 1]), NO_LINK);
      ends[i] = corners.length;
      shortfalls[i] = this.#shortfall * map.cellSize;
    }
    return { statuses, ends, shortfalls, corners: Float64Array.from(corners) };
  }

  #solveOne(request: Float64Array): PathStatus {
    const radius = request[REQUEST.radius];
    const goalX = request[REQUEST.goalX];
    const goalY = request[REQUEST.goalZ];
    const start = footingOf(this.#layers, request[REQUEST.startX], request[REQUEST.startZ], radius, START_MARGIN_CELLS);
    if (start === NO_CELL) return 'blocked-start';
    const layer = this.#layers.forRadius(radius);
    const region = layer.regions.at(cellX(start), cellY(start));
    const goal = footingOf(this.#layers, goalX, goalY, radius, GOAL_MARGIN_CELLS);
    this.#shortfall = 0;
    if (goal !== NO_CELL && layer.regions.at(cellX(goal), cellY(goal)) === region) {
      this.#buildRoute(request, start, goal);
      return 'found';
    }
    const range = request[REQUEST.range];
    const within = request[REQUEST.partial] ? Infinity : range + 1;
    const nearest = this.#nearest.find(layer, goalX - 0.5, goalY - 0.5, within, region);
    const failure = goal === NO_CELL ? 'blocked-goal' : 'unreachable';
    if (nearest === NO_CELL) return failure;
    this.#buildRoute(request, start, nearest);
    const missX = this.#end.x - goalX;
    const missY = this.#end.y - goalY;
    const shortfall = Math.sqrt(missX * missX + missY * missY);
    if (shortfall > range) return request[REQUEST.partial] ? 'partial' : failure;
    this.#shortfall = shortfall;
    return 'found';
  }

  #buildRoute(request: Float64Array, start: number, last: number): void {
    const radius = request[REQUEST.radius];
    const route = this.#route;
    const { open } = this.#layers.forRadius(0);
    this.#finder.findInto(this.#path, [cellX(start), cellY(start)], [cellX(last), cellY(last)], { radius });
    const { coordinates, count } = this.#path.points;
    route.add(request[REQUEST.startX], request[REQUEST.startZ]);
    for (let at = 0; at < 2 * count; at += 2) route.add(coordinates[at] + 0.5, coordinates[at + 1] + 0.5);

    // From the last cell's centre, the agent gets as near to the goal as that cell and the walls round it allow.
    const end = this.#end;
    end.x = cellX(last) + 0.5;
    end.y = cellY(last) + 0.5;
    end.radius = radius;
    const runX = request[REQUEST.goalX] - end.x;
    const runY = request[REQUEST.goalZ] - end.y;
    const shrink = Math.max(1, 2 * Math.abs(runX), 2 * Math.abs(runY));
    end.runX = runX / shrink;
    end.runY = runY / shrink;
    end.slide(open);
    route.add(end.x, end.y);
    smooth(route, this.surface.base.grid, open, radius);
  }
}
