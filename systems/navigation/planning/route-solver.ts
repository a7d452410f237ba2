import { RouteFinder } from '../routing/route-finder.js';
import { PATH_STATUSES } from '../search/path-buffer.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { surfaceOfKind } from '../surface/kinds.js';
import { builtHeight } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import { REQUEST, type RouteAnswers } from './route-batch.js';

/** Answers batches of agents' requests. */
export class RouteSolver {
  readonly surface: Surface;
  readonly #options: PathfinderOptions;
  /** By kind. */
  readonly #finders: RouteFinder[] = [];

  constructor(surface: Surface, options: PathfinderOptions) {
    this.surface = surface;
    this.#options = options;
  }

  solve(requests: Float64Array): RouteAnswers {
    const count = requests.length / REQUEST.size;
    const statuses = new Uint8Array(count);
    const ends = new Int32Array(count);
    const shortfalls = new Float64Array(count);
    const corners: number[] = [];
    for (let i = 0, at = 0; i < count; i++, at += REQUEST.size) {
      const kind = requests[at + REQUEST.kind];
      const surface = surfaceOfKind(this.surface, kind);
      this.#finders[kind] ??= new RouteFinder(surface, this.#options);
      const found = this.#finders[kind].find({
        from: [requests[at + REQUEST.startX], requests[at + REQUEST.startY], requests[at + REQUEST.startZ]],
        to: [requests[at + REQUEST.goalX], requests[at + REQUEST.goalY], requests[at + REQUEST.goalZ]],
        radius: requests[at + REQUEST.radius],
        range: requests[at + REQUEST.range],
        partial: requests[at + REQUEST.partial] === 1,
      });
      for (const { floor, x, z, link } of found.corners)
        corners.push(x, builtHeight(mapOf(surface, floor), x, z), z, link);
      statuses[i] = PATH_STATUSES.indexOf(found.status);
      ends[i] = corners.length;
      shortfalls[i] = found.shortfall;
    }
    return { statuses, ends, shortfalls, corners: Float64Array.from(corners) };
  }
}
