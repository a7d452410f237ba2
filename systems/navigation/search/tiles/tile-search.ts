// Dijkstra's search within one tile. Its queue is buckets as wide as the cheapest step, which need no order within (Dial 1969).
import type { BitPlane } from '../../grid/bit-plane.js';
import type { NavGrid } from '../../grid/nav-grid.js';
import { DIAGONAL_COST, STRAIGHT_COST } from '../metric.js';
import { BORDER_AT, NOT_BORDER, placeOf, ROW, TILE_STEPS } from './tile-layout.js';

export const NO_PLACE = -1;
/** More than the dearest step is of the cheapest. */
const BUCKETS = 512;
const PLACES = ROW * ROW;
/** The straight steps, and then the diagonals between each and the next. */
const STEPS = Int32Array.of(1, ROW, -1, -ROW, ROW + 1, ROW - 1, -ROW - 1, 1 - ROW);
const LENGTHS = Float64Array.from(STEPS, (_, way) => (way < 4 ? STRAIGHT_COST : DIAGONAL_COST));

/** All its costs are twice those of a path: a step's length times the sum of its two cells' costs. */
export class TileSearch {
  /** By place. Those beyond where a search stopped may be too high. */
  readonly distances = new Float64Array(PLACES);
  readonly parents = new Int16Array(PLACES);
  /** 1 where a cheapest way from the source leads through another cell of the border. */
  readonly isRelayed = new Uint8Array(PLACES);
  /** The cost that all the cells of the loaded tile have, or 0. */
  evenCost = 0;
  readonly #grid: NavGrid;
  readonly #open: BitPlane;
  readonly #costs = new Uint8Array(PLACES);
  /** For each place, a bit for each of `STEPS` that can be taken. */
  readonly #ways = new Uint8Array(PLACES);
  readonly #isSettled = new Uint8Array(PLACES);
  readonly #heads = new Int32Array(BUCKETS);
  /** Linked lists of what is queued: a place, and then the next entry. */
  readonly #entries = new Int32Array(2 * (STEPS.length * PLACES + 2));
  #bucketsPerCost = 0;

  constructor(grid: NavGrid, open: BitPlane) {
    this.#grid = grid;
    this.#open = open;
  }

  /** Takes the cells of the tile whose first is given. */
  load(left: number, top: number): void {
    const { cells, width, height } = this.#grid;
    const [costs, ways, open] = [this.#costs, this.#ways, this.#open];
    let [least, most, blocked] = [255, 0, 0];
    for (let y = top; y <= top + TILE_STEPS; y++) {
      for (let x = left, place = placeOf(0, y - top); x <= left + TILE_STEPS; x++, place++) {
        const cost = x < width && y < height && open.has(x, y) ? cells[y * width + x] : 0;
        costs[place] = cost;
        if (cost === 0) blocked++;
        else if (cost < least) least = cost;
        if (cost > most) most = cost;
      }
    }
    for (let place = ROW + 1; place < PLACES - ROW - 1; place++) {
      let sides = 0;
      let corners = 0;
      for (let way = 0; way < 4; way++) {
        if (costs[place + STEPS[way]] !== 0) sides |= 1 << way;
        if (costs[place + STEPS[way + 4]] !== 0) corners |= 1 << way;
      }
      ways[place] = costs[place] === 0 ? 0 : sides | ((corners & sides & ((sides >> 1) | (sides << 3))) << 4);
    }
    this.evenCost = blocked === 0 && least === most ? least : 0;
    // Slightly narrower than a step, so that no rounding leaves one in its own bucket.
    this.#bucketsPerCost = 1.001 / (2 * STRAIGHT_COST * least);
  }

  /** Spreads until `target` is settled, or with `NO_PLACE`, until all that is left is relayed. */
  run(source: number, target: number): void {
    const { distances, parents, isRelayed } = this;
    const costs = this.#costs;
    const ways = this.#ways;
    const isSettled = this.#isSettled.fill(0);
    const heads = this.#heads.fill(0);
    const entries = this.#entries;
    const bucketsPerCost = this.#bucketsPerCost;
    const steps = STEPS;
    const lengths = LENGTHS;
    distances.fill(Infinity);
    distances[source] = 0;
    isRelayed[source] = 0;
    entries[2] = source;
    entries[3] = 0;
    heads[0] = 2;
    let used = 4;
    for (let bucket = 0, last = 0; bucket <= last; bucket++) {
      let entry = heads[bucket & (BUCKETS - 1)];
      heads[bucket & (BUCKETS - 1)] = 0;
      for (; entry !== 0; entry = entries[entry + 1]) {
        const place = entries[entry];
        if (isSettled[place] !== 0) continue;
        if (place === target) return;
        isSettled[place] = 1;
        const distance = distances[place];
        const cost = costs[place];
        const isBorder = target === NO_PLACE && BORDER_AT[place] !== NOT_BORDER && place !== source;
        const relays = isBorder ? 1 : isRelayed[place];
        for (let left = ways[place]; left !== 0; left &= left - 1) {
          const way = 31 - Math.clz32(left & -left);
          const next = place + steps[way];
          const reached = distance + lengths[way] * (cost + costs[next]);
          if (reached > distances[next]) continue;
          if (reached === distances[next]) {
            isRelayed[next] |= relays;
            continue;
          }
          distances[next] = reached;
          isRelayed[next] = relays;
          parents[next] = place;
          const into = (reached * bucketsPerCost) | 0;
          if (relays === 0 && into > last) last = into;
          entries[used] = next;
          entries[used + 1] = heads[into & (BUCKETS - 1)];
          heads[into & (BUCKETS - 1)] = used;
          used += 2;
        }
      }
    }
  }
}
