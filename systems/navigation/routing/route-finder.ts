import type { Vec3 } from '../../../engine/math/types.js';
import { cellX, cellY } from '../grid/cell.js';
import { GOAL_MARGIN_CELLS, START_MARGIN_CELLS } from '../grid/footing.js';
import type { PathStatus } from '../search/path-buffer.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { builtHeight, levelOf, nearestTo, type Place, placeOf, riseBetween, standsOnFloor } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import { type Corner, Draft } from './draft.js';
import { searchRadius } from './reach.js';
import { Router } from './router.js';

export interface RouteQuery {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly radius: number;
  /** A goal that cannot be reached still counts as found from this near. */
  readonly range: number;
  readonly partial: boolean;
}

export interface FoundRoute {
  readonly status: PathStatus;
  readonly corners: readonly Corner[];
  /** How much of the range it has used up. */
  readonly shortfall: number;
}

/** Finds smoothed routes between any two points. */
export class RouteFinder {
  readonly #surface: Surface;
  readonly #router: Router;
  readonly #draft: Draft;
  readonly #end = new Walker();

  constructor(surface: Surface, options: PathfinderOptions) {
    this.#surface = surface;
    this.#router = new Router(surface, options);
    this.#draft = new Draft(surface);
    this.#end.meetsAll = false;
  }

  find(query: RouteQuery): FoundRoute {
    const surface = this.#surface;
    const { from, to, range, partial } = query;
    const radius = searchRadius(surface, query.radius);
    const start = placeOf(surface, from, radius, START_MARGIN_CELLS);
    if (!start) return { status: 'blocked-start', corners: [], shortfall: 0 };
    const reach = this.#router.reaches.of(radius);
    const goal = reach.goalFor(start, to);
    if (goal) {
      this.#stopNear(goal, to, radius);
      return { status: 'found', corners: this.#route(from, start, goal, radius), shortfall: 0 };
    }
    const within = partial ? Infinity : range + surface.base.cellSize;
    // A building's middle stands for the building, and not for its roof.
    const level = levelOf(surface, to, radius);
    const isLoose = !Number.isNaN(level) && !standsOnFloor(surface, to, radius);
    const aim: Vec3 = [to[0], isLoose ? to[1] : level, to[2]];
    const nearest = nearestTo(surface, aim, { radius, within, among: reach.from(start) });
    const isOpen = placeOf(surface, to, radius, GOAL_MARGIN_CELLS) !== undefined;
    const failure: FoundRoute = { status: isOpen ? 'unreachable' : 'blocked-goal', corners: [], shortfall: 0 };
    if (!nearest) return failure;
    const { floor, x, z } = this.#stopNear(nearest, to, radius);
    const rise = isLoose ? 0 : riseBetween(surface, aim, [x, builtHeight(mapOf(surface, floor), x, z), z]);
    const shortfall = Math.sqrt((x - to[0]) * (x - to[0]) + rise * rise + (z - to[2]) * (z - to[2]));
    if (shortfall > range && !partial) return failure;
    const corners = this.#route(from, start, nearest, radius);
    return shortfall > range ? { status: 'partial', corners, shortfall: 0 } : { status: 'found', corners, shortfall };
  }

  /** From the last cell's centre, the agent gets as near to the goal as that cell and the walls round it allow. */
  #stopNear({ floor, cell }: Place, [goalX, , goalZ]: Vec3, radius: number): Walker {
    const map = mapOf(this.#surface, floor);
    const end = this.#end;
    end.x = map.x(cellX(cell) + 0.5);
    end.z = map.z(cellY(cell) + 0.5);
    end.floor = this.#surface.floorAfter(floor, end.x, end.z, radius);
    end.radius = radius;
    const [runX, runZ] = [goalX - end.x, goalZ - end.z];
    const shrink = Math.max(1, 2 * Math.abs(runX) * map.cellsPerMetre, 2 * Math.abs(runZ) * map.cellsPerMetre);
    end.runX = runX / shrink;
    end.runZ = runZ / shrink;
    end.slide(this.#surface);
    return end;
  }

  #route([x, y, z]: Vec3, start: Place, last: Place, radius: number): Corner[] {
    this.#draft.begin(radius);
    this.#draft.add(this.#surface.floorAt(x, y, z, radius), x, z);
    this.#router.route(start, last, radius, this.#draft);
    this.#draft.add(this.#end.floor, this.#end.x, this.#end.z);
    return this.#draft.finish();
  }
}
