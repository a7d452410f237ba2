import type { Vec2 } from '../../../engine/math/types.js';
import { cellX, cellY } from '../grid/nearest.js';
import { withRoom } from './growth.js';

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

/** Turns a chain of nodes, given from the goal back to the start, into the ends and turns of a path. */
export class PathTracer {
  #chain = new Int32Array(64);
  #count = 0;
  #heading = 0;

  addEarlier(cell: number): void {
    if (this.#count === this.#chain.length) this.#chain = withRoom(this.#chain, this.#count + 1);
    this.#chain[this.#count++] = cell;
  }

  /** Each link of the chain is walked diagonally first and then straight, as Jump Point Search scans it. */
  finish(points: PointList): void {
    let x = cellX(this.#chain[this.#count - 1]);
    let y = cellY(this.#chain[this.#count - 1]);
    this.#heading = 0;
    for (let link = this.#count - 2; link >= 0; link--) {
      const runX = cellX(this.#chain[link]) - x;
      const runY = cellY(this.#chain[link]) - y;
      const diagonal = Math.min(Math.abs(runX), Math.abs(runY));
      const diagonalX = Math.imul(diagonal, signOf(runX));
      const diagonalY = Math.imul(diagonal, signOf(runY));
      this.#run(points, x, y, diagonalX, diagonalY);
      this.#run(points, x + diagonalX, y + diagonalY, runX - diagonalX, runY - diagonalY);
      x += runX;
      y += runY;
    }
    points.add(x, y);
    this.#count = 0;
  }

  #run(points: PointList, x: number, y: number, runX: number, runY: number): void {
    const heading = 3 * signOf(runY) + signOf(runX);
    if (heading === 0 || heading === this.#heading) return;
    this.#heading = heading;
    points.add(x, y);
  }
}

/** Like Math.sign, but it stays in integers. */
export function signOf(whole: number): number {
  return (whole >> 31) | ((0 - whole) >>> 31);
}
