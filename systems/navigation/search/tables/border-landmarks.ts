// Among scattered blocks, a landmark helps only if it lies nearly straight behind the goal. So there are many, all round
// the border, and a search uses the few that tell it most about its own ends.
import { withRoom } from '../../../../engine/arrays.js';
import { clamp } from '../../../../engine/math/scalar.js';
import { cellX, cellY } from '../../grid/cell.js';
import type { Layer } from '../../grid/layers.js';
import { octile } from '../metric.js';
import type { Query } from '../query.js';
import { apart, larger } from './branchless.js';
import type { CornerGraph } from './corner-graph.js';
import { bestOfEach, regionsOfCorners } from './corner-regions.js';
import type { Corners } from './corners.js';
import { FAR, type Wavefront } from './wavefront.js';

const ON_A_SIDE = 16;
export const BORDER_LANDMARKS = 4 * ON_A_SIDE;
const USED = 4;
/** Searches earn a landmark by expanding this share of the corners, which takes about as long as placing it. */
const VISITS_TO_PLACE = 0.25;

/** Searches earn them one by one. They are used once all are placed, and an edit drops them. */
export class BorderLandmarks {
  /** At `corners.count * landmark + corner`. */
  distances: Int32Array;
  readonly #layer: Layer;
  readonly #corners: Corners;
  readonly #graph: CornerGraph;
  readonly #wavefront: Wavefront;
  readonly #fromStart = new Int32Array(BORDER_LANDMARKS);
  readonly #fromGoal = new Int32Array(BORDER_LANDMARKS);
  /** For each in use: where its distances start, and the distance of the end that the search heads for. */
  readonly #used = new Int32Array(2 * USED);
  #placed = 0;
  #visits = 0;
  /** It doubles each time that an edit wastes an unfinished set. */
  #price = VISITS_TO_PLACE;

  constructor(layer: Layer, corners: Corners, graph: CornerGraph, wavefront: Wavefront) {
    this.#layer = layer;
    this.#corners = corners;
    this.#graph = graph;
    this.#wavefront = wavefront;
    this.distances = new Int32Array(BORDER_LANDMARKS * corners.count);
  }

  get isReady(): boolean {
    return this.#placed === BORDER_LANDMARKS;
  }

  drop(): void {
    if (this.#placed > 0) this.#price = this.isReady ? VISITS_TO_PLACE : 2 * this.#price;
    this.#placed = 0;
    this.#visits = 0;
    this.distances = withRoom(this.distances, BORDER_LANDMARKS * this.#corners.count);
  }

  earn(visits: number): void {
    this.#visits += visits;
    if (this.isReady || this.#visits < this.#price * this.#corners.count) return;
    this.#visits = 0;
    this.#place(this.#placed++);
  }

  /** Picks the landmarks for a search. Returns whether it is to run backwards, since the best lies behind the start. */
  choose({ startX, startY, goalX, goalY }: Query): boolean {
    const start = this.#measure(startX, startY, this.#fromStart);
    const goal = this.#measure(goalX, goalY, this.#fromGoal);
    let backwards = false;
    for (let at = 0; at < 2 * USED; at += 2) {
      let best = 0;
      for (let landmark = 1; landmark < BORDER_LANDMARKS; landmark++) {
        if (apart(start[landmark], goal[landmark]) > apart(start[best], goal[best])) best = landmark;
      }
      if (at === 0) backwards = start[best] < goal[best];
      this.#used[at] = best * this.#corners.count;
      this.#used[at + 1] = start[best] = goal[best] = backwards ? start[best] : goal[best];
    }
    return backwards;
  }

  estimate(corner: number, direct: number): number {
    const used = this.#used;
    let best = direct;
    for (let at = 0; at < 2 * USED; at += 2)
      best = larger(best, apart(this.distances[used[at] + corner], used[at + 1]));
    return best;
  }

  #measure(x: number, y: number, least: Int32Array): Int32Array {
    const { lists } = this.#graph;
    const { count } = this.#corners;
    const start = this.#graph.join(x, y);
    least.fill(FAR);
    for (let edge = start; edge < lists.length; edge += 2) {
      for (let landmark = 0, at = lists.edges[edge]; landmark < BORDER_LANDMARKS; landmark++, at += count) {
        least[landmark] = Math.min(least[landmark], this.distances[at] + lists.edges[edge + 1]);
      }
    }
    lists.length = start;
    return least;
  }

  /** Puts it on the corner of each region that is nearest to its point of the border. */
  #place(landmark: number): void {
    const { cells, count } = this.#corners;
    const { width, height } = this.#layer.open;
    const sides = landmark / ON_A_SIDE;
    const x = Math.round(width * clamp(Math.min(sides, 3 - sides), 0, 1));
    const y = Math.round(height * clamp(Math.min(sides - 1, 4 - sides), 0, 1));
    const nearness = cells.map((cell) => -octile(cellX(cell) - x, cellY(cell) - y));
    const sources = bestOfEach(regionsOfCorners(this.#layer, this.#corners), nearness);
    this.#wavefront.fill(this.distances.subarray(count * landmark, count * (landmark + 1)), sources);
  }
}
