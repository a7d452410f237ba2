import { OCTILE_EXCESS, octile, STRAIGHT_COST } from './metric.js';
import { PathBuffer } from './path-buffer.js';

/** An AbortSignal, or anything else with the same flag, such as a getter that watches the clock. */
export interface CancelSignal {
  readonly aborted: boolean;
}

const VISITS_BETWEEN_POLLS = 256;

/** One search's ends and limits, and where its result goes. A pathfinder has one, which it fills in for each search. */
export class Query {
  startX = 0;
  startY = 0;
  goalX = 0;
  goalY = 0;
  /** Any cell within this many of the goal ends the search. */
  range = 0;
  record = false;
  signal: CancelSignal | undefined;
  /** A search gives up once the path's count of visits has reached this. */
  visitLimit = 0;
  path = new PathBuffer();

  /** Counts a node as expanded. Returns false if the search is to stop instead. */
  visit(x: number, y: number): boolean {
    const { path } = this;
    if (path.visitedCount >= this.visitLimit) return false;
    if (++path.visitedCount % VISITS_BETWEEN_POLLS === 0 && this.signal?.aborted) return false;
    if (this.record) path.visited.add(x, y);
    return true;
  }

  /** Swaps its ends, and turns its path round. */
  reverse(): void {
    const { startX, startY } = this;
    this.startX = this.goalX;
    this.startY = this.goalY;
    this.goalX = startX;
    this.goalY = startY;
    const { coordinates, count } = this.path.points;
    for (let at = 0; at < 2 * (count >> 1); at++) {
      const other = (2 * count - 1 - at) ^ 1;
      const kept = coordinates[at];
      coordinates[at] = coordinates[other];
      coordinates[other] = kept;
    }
  }

  endsAt(x: number, y: number): boolean {
    return (x - this.goalX) * (x - this.goalX) + (y - this.goalY) * (y - this.goalY) <= this.range * this.range;
  }

  /** A lower bound on the cost from a cell to the end. */
  estimate(x: number, y: number): number {
    return Math.max(0, octile(x - this.goalX, y - this.goalY) - this.range * OCTILE_EXCESS * STRAIGHT_COST);
  }
}
