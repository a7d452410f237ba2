import { OpenList } from '../search/open-list.js';
import { BASE_FLOOR } from '../surface/floor.js';
import type { GateGraph } from './gate-graph.js';
import type { Entry } from './sector.js';

export const LANDMARKS = 16;
/** A landmark's search ends here. What it has not reached counts as being as far as the last that it has. */
const MOST_ENTRIES = 40_000;

let builds = 0;

/**
 * The least costs from a few far-flung entries to the others. Their differences bound a route's cost far better than a
 * straight line. No leg is searched for them: one that is not known counts as straight.
 */
export class GateLandmarks {
  readonly #id = ++builds;
  /** For an entry that no landmark has reached. */
  readonly #beyond = new Float32Array(LANDMARKS).fill(Infinity);
  readonly #marked: Entry[] = [];
  readonly #graph: GateGraph;

  constructor(graph: GateGraph, seed: Entry) {
    this.#graph = graph;
    this.#spread(seed, 0);
    for (let landmark = 0; landmark < LANDMARKS; landmark++) {
      const nearest = ({ marks }: Entry): number => Math.min(...marks.subarray(0, Math.max(1, landmark)));
      let [furthest, most] = [seed, 0];
      for (const entry of this.#marked) {
        const cost = entry.sector.floor === BASE_FLOOR ? 0 : nearest(entry);
        if (cost > most && cost < Infinity) [furthest, most] = [entry, cost];
      }
      this.#spread(furthest, landmark);
    }
    for (const { marks } of this.#marked) marks.set(marks.map((cost, at) => Math.min(cost, this.#beyond[at])));
  }

  /** By landmark. */
  marksOf(entry: Entry): Float32Array {
    return entry.markedBy === this.#id ? entry.marks : this.#beyond;
  }

  get beyond(): Float32Array {
    return this.#beyond;
  }

  #spread(source: Entry, landmark: number): void {
    const graph = this.#graph;
    const search = graph.beginSearch();
    const open = new OpenList();
    const queued: Entry[] = [];
    for (const { marks } of this.#marked) marks[landmark] = Infinity;
    source.cost = 0;
    source.opened = search;
    open.push(queued.push(source) - 1, 0, 0);
    for (let item = open.pop(), closed = 0; item >= 0 && closed < MOST_ENTRIES; item = open.pop()) {
      const entry = queued[item];
      if (entry.closed === search) continue;
      entry.closed = search;
      closed++;
      this.#mark(entry)[landmark] = entry.cost;
      this.#beyond[landmark] = entry.cost;
      const { exits } = entry.sector;
      for (let index = 0; index < exits.length; index++) {
        const next = exits[index].region === entry.region ? graph.entryBeyond(exits[index]) : undefined;
        if (!next || next.closed === search) continue;
        const cost = entry.cost + entry.costs[index];
        if (cost === Infinity || (next.opened === search && next.cost <= cost)) continue;
        next.opened = search;
        next.cost = cost;
        open.push(queued.push(next) - 1, cost, 0);
      }
    }
  }

  #mark(entry: Entry): Float32Array {
    if (entry.markedBy !== this.#id) {
      entry.markedBy = this.#id;
      entry.marks = new Float32Array(LANDMARKS).fill(Infinity);
      this.#marked.push(entry);
    }
    return entry.marks;
  }
}
