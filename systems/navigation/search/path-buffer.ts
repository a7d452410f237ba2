import { withRoom } from '../../../engine/arrays.js';
import type { Vec2 } from '../../../engine/math/types.js';

/** How a search can end. */
export const PATH_STATUSES = ['found', 'partial', 'unreachable', 'blocked-start', 'blocked-goal', 'cancelled'] as const;
/** How a search ended. A path that stops short is `partial`, never `found`. */
export type PathStatus = (typeof PATH_STATUSES)[number];

/** A list of points that keeps its memory from one use to the next. */
export class PointList {
  count = 0;
  /** x, y, x, y and so on. Only the first `count` pairs are in use. */
  coordinates = new Float64Array(64);

  /** @internal */
  add(x: number, y: number): void {
    const at = 2 * this.count++;
    if (at === this.coordinates.length) this.coordinates = withRoom(this.coordinates, 2 * at);
    this.coordinates[at] = x;
    this.coordinates[at + 1] = y;
  }

  toArray(): Vec2[] {
    return Array.from({ length: this.count }, (_, i) => [this.coordinates[2 * i], this.coordinates[2 * i + 1]]);
  }
}

/** Where `findInto` puts a path. Its fields mean what those of a `Path` do. */
export class PathBuffer {
  status: PathStatus = 'unreachable';
  length = 0;
  cost = 0;
  visitedCount = 0;
  readonly points = new PointList();
  readonly visited = new PointList();
}
