import { cellX, cellY } from '../grid/cell.js';
import { STRAIGHT_COST } from '../search/metric.js';
import { OpenList } from '../search/open-list.js';
import { placeOf, TILE_STEPS } from '../search/tiles/tile-layout.js';
import { TileSearch } from '../search/tiles/tile-search.js';
import { BASE_FLOOR } from '../surface/floor.js';
import { centreOf, layerOf, type Place } from '../surface/places.js';
import type { GateGraph } from './gate-graph.js';
import type { Leg, Legs } from './legs.js';
import type { Entry } from './sector.js';

const TO_GOAL = -1;
/** A place of `TileSearch` that no search reaches, so that it spreads over all the others. */
const NOWHERE = 0;
const NO_WAY: Leg = { cost: Infinity, corners: [] };

export interface GateQuery {
  readonly start: Place;
  readonly goal: Place;
  /** What the estimate takes a metre to cost. */
  readonly metreCost: number;
  /** It gives up at this cost, or after closing this many entries. */
  readonly mostCost: number;
  readonly mostEntries: number;
}

/** The last entry of a route, from which the parents lead back to its start, and the leg from there to the goal. */
export interface GateRoute {
  readonly last: Entry;
  readonly leg: Leg;
}

let searches = 0;

/**
 * A* over gates. A leg is queued at its length in a straight line, and searched only if it is still the best when its
 * turn comes. Legs that are known are queued in the same way, so that what is known does not decide between equals.
 */
export class GateSearch {
  readonly #legs: Legs;
  readonly #open = new OpenList();
  /** By item: the entry that it leaves, its exit, and its leg once that has been searched. */
  readonly #entries: Entry[] = [];
  readonly #exits: number[] = [];
  readonly #searched: (Leg | undefined)[] = [];
  readonly #squareSearches = new WeakMap<object, TileSearch>();
  #graph!: GateGraph;
  #query!: GateQuery;
  #goalX = 0;
  #goalZ = 0;
  #goalRegion = 0;
  #count = 0;

  constructor(legs: Legs) {
    this.#legs = legs;
  }

  run(graph: GateGraph, query: GateQuery): GateRoute | undefined {
    [this.#graph, this.#query, this.#count] = [graph.catchUp(), query, 0];
    [this.#goalX, , this.#goalZ] = centreOf(graph.surface, query.goal);
    this.#goalRegion = graph.entryAt(query.goal).region;
    const search = ++searches;
    this.#open.clear();
    this.#expand(graph.entryAt(query.start), search);
    for (let item = this.#open.pop(), closed = 0; item >= 0 && closed < query.mostEntries; item = this.#open.pop()) {
      const from = this.#entries[item];
      const index = this.#exits[item];
      const exit = index === TO_GOAL ? undefined : from.sector.exits[index];
      const next = exit && graph.entryBeyond(exit);
      if (next?.search === search) continue;
      const leg = this.#searched[item];
      if (!leg) {
        const found = exit ? (from.legs[index] ?? this.#findLeg(from, index)) : this.#legToGoal(from);
        this.#searched[item] = found;
        const estimate = exit ? this.#estimate(exit.toX, exit.toZ) : 0;
        const cost = from.cost + found.cost + (exit ? exit.join.cost : 0);
        if (cost + estimate < query.mostCost) this.#open.push(item, cost, estimate);
      } else if (!exit || !next) return { last: from, leg };
      else {
        next.cost = from.cost + leg.cost + exit.join.cost;
        next.parent = from;
        next.parentExit = index;
        this.#expand(next, search);
        closed++;
      }
    }
    return undefined;
  }

  #expand(entry: Entry, search: number): void {
    const { exits, floor, left, top } = entry.sector;
    const { goal, metreCost, mostCost } = this.#query;
    entry.search = search;
    for (let index = 0; index < exits.length; index++) {
      const exit = exits[index];
      if (exit.region !== entry.region || this.#graph.entryBeyond(exit).search === search) continue;
      const runX = exit.x - entry.x;
      const runZ = exit.z - entry.z;
      const cost = entry.cost + metreCost * Math.sqrt(runX * runX + runZ * runZ) + exit.join.cost;
      const estimate = this.#estimate(exit.toX, exit.toZ);
      if (cost + estimate < mostCost) this.#open.push(this.#addItem(entry, index), cost, estimate);
    }
    if (floor !== goal.floor || entry.region !== this.#goalRegion) return;
    const [across, down] = [cellX(goal.cell) - left, cellY(goal.cell) - top];
    if (floor === BASE_FLOOR && (Math.min(across, down) < 0 || Math.max(across, down) > TILE_STEPS)) return;
    this.#open.push(this.#addItem(entry, TO_GOAL), entry.cost, this.#estimate(entry.x, entry.z));
  }

  #addItem(entry: Entry, exit: number): number {
    this.#entries[this.#count] = entry;
    this.#exits[this.#count] = exit;
    this.#searched[this.#count] = undefined;
    return this.#count++;
  }

  #estimate(x: number, z: number): number {
    const runX = this.#goalX - x;
    const runZ = this.#goalZ - z;
    return this.#query.metreCost * Math.sqrt(runX * runX + runZ * runZ);
  }

  #legToGoal(entry: Entry): Leg {
    const { cell } = this.#query.goal;
    if (entry.sector.floor === BASE_FLOOR) return this.#legsInSquare(entry, [cell])[0];
    return this.#legs.find(entry.sector.map, entry.place.cell, cell, this.#graph.radius);
  }

  #findLeg(entry: Entry, index: number): Leg {
    const { floor, map, exits } = entry.sector;
    if (floor === BASE_FLOOR) {
      const cells = exits.map(({ join }) => join.from.cell);
      entry.legs.splice(0, exits.length, ...this.#legsInSquare(entry, cells));
    } else entry.legs[index] = this.#legs.find(map, entry.place.cell, exits[index].join.from.cell, this.#graph.radius);
    return entry.legs[index] as Leg;
  }

  /** Only their costs are needed: a route's way over the base floor is searched as a whole afterwards. */
  #legsInSquare({ sector, place }: Entry, cells: readonly number[]): Leg[] {
    const { map, left, top } = sector;
    const layer = layerOf(map, this.#graph.radius);
    const square = this.#squareSearches.get(layer) ?? new TileSearch(map.grid, layer.open);
    this.#squareSearches.set(layer, square);
    const inSquare = (cell: number): number => placeOf(cellX(cell) - left, cellY(cell) - top);
    square.load(left, top);
    if (square.evenCost === 0) square.run(inSquare(place.cell), NOWHERE);
    return cells.map((cell) => {
      const [runX, runY] = [cellX(cell) - cellX(place.cell), cellY(cell) - cellY(place.cell)];
      const straight = square.evenCost * Math.sqrt(runX * runX + runY * runY);
      const cost = square.evenCost > 0 ? straight : square.distances[inSquare(cell)] / (2 * STRAIGHT_COST);
      return { ...NO_WAY, cost: cost * map.cellSize };
    });
  }
}
