import type { Vec3 } from '../../../engine/math/types.js';
import { cellX, cellY } from '../grid/cell.js';
import { GOAL_MARGIN_CELLS, START_MARGIN_CELLS } from '../grid/footing.js';
import { Draft } from '../routing/draft.js';
import { searchRadius } from '../routing/reach.js';
import { Router } from '../routing/router.js';
import { PATH_STATUSES, type PathStatus } from '../search/path-buffer.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { builtHeight, levelOf, nearestTo, type Place, placeOf, riseBetween } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import { REQUEST, type RouteAnswers } from './route-batch.js';

/** Turns agents' requests, between any two points, into smoothed routes. */
export class RouteSolver {
  readonly surface: Surface;
  readonly #router: Router;
  readonly #draft: Draft;
  readonly #end = new Walker();
  #shortfall = 0;

  constructor(surface: Surface, options: PathfinderOptions) {
    this.surface = surface;
    this.#router = new Router(surface, options);
    this.#draft = new Draft(surface);
  }

  solve(requests: Float64Array): RouteAnswers {
    const count = requests.length / REQUEST.size;
    const statuses = new Uint8Array(count);
    const ends = new Int32Array(count);
    const shortfalls = new Float64Array(count);
    const corners: number[] = [];
    for (let i = 0; i < count; i++) {
      statuses[i] = PATH_STATUSES.indexOf(this.#solveOne(requests.subarray(i * REQUEST.size)));
      for (const { floor, x, z, link } of this.#draft.finish()) {
        corners.push(x, builtHeight(mapOf(this.surface, floor), x, z), z, link);
      }
      ends[i] = corners.length;
      shortfalls[i] = this.#shortfall;
    }
    return { statuses, ends, shortfalls, corners: Float64Array.from(corners) };
  }

  #solveOne(request: Float64Array): PathStatus {
    const { surface } = this;
    const radius = searchRadius(surface, request[REQUEST.radius]);
    const from: Vec3 = [request[REQUEST.startX], request[REQUEST.startY], request[REQUEST.startZ]];
    const to: Vec3 = [request[REQUEST.goalX], request[REQUEST.goalY], request[REQUEST.goalZ]];
    this.#draft.begin(radius);
    this.#shortfall = 0;
    const start = placeOf(surface, from, radius, START_MARGIN_CELLS);
    if (!start) return 'blocked-start';
    const goal = placeOf(surface, to, radius, GOAL_MARGIN_CELLS);
    const reach = this.#router.reaches.of(radius);
    if (goal && reach.connects(start, goal)) {
      this.#stopNear(goal, to, radius);
      this.#route(from, start, goal, radius);
      return 'found';
    }
    const range = request[REQUEST.range];
    const within = request[REQUEST.partial] ? Infinity : range + surface.base.cellSize;
    const aim: Vec3 = [to[0], levelOf(surface, to, radius), to[2]];
    const nearest = nearestTo(surface, aim, { radius, within, among: reach.from(start) });
    const failure = goal ? 'unreachable' : 'blocked-goal';
    if (!nearest) return failure;
    const { floor, x, z } = this.#stopNear(nearest, to, radius);
    const rise = riseBetween(surface, aim, [x, builtHeight(mapOf(surface, floor), x, z), z]);
    const shortfall = Math.sqrt((x - to[0]) * (x - to[0]) + rise * rise + (z - to[2]) * (z - to[2]));
    if (shortfall > range && !request[REQUEST.partial]) return failure;
    this.#route(from, start, nearest, radius);
    if (shortfall > range) return 'partial';
    this.#shortfall = shortfall;
    return 'found';
  }

  /** From the last cell's centre, the agent gets as near to the goal as that cell and the walls round it allow. */
  #stopNear({ floor, cell }: Place, [goalX, , goalZ]: Vec3, radius: number): Walker {
    const map = mapOf(this.surface, floor);
    const end = this.#end;
    end.x = map.x(cellX(cell) + 0.5);
    end.z = map.z(cellY(cell) + 0.5);
    end.floor = this.surface.floorAfter(floor, end.x, end.z, radius);
    end.radius = radius;
    const [runX, runZ] = [goalX - end.x, goalZ - end.z];
    const shrink = Math.max(1, 2 * Math.abs(runX) * map.cellsPerMetre, 2 * Math.abs(runZ) * map.cellsPerMetre);
    end.runX = runX / shrink;
    end.runZ = runZ / shrink;
    end.slide(this.surface);
    return end;
  }

  #route([x, y, z]: Vec3, start: Place, last: Place, radius: number): void {
    this.#draft.add(this.surface.floorAt(x, y, z, radius), x, z);
    this.#router.route(start, last, radius, this.#draft);
    this.#draft.add(this.#end.floor, this.#end.x, this.#end.z);
  }
}
