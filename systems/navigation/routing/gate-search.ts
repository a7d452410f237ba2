import { cellX, cellY } from '../grid/cell.js';
import { OpenList } from '../search/open-list.js';
import { TILE_STEPS } from '../search/tiles/tile-layout.js';
import { BASE_FLOOR } from '../surface/floor.js';
import type { Place } from '../surface/places.js';
import { GateEstimate } from './gate-estimate.js';
import type { GateGraph } from './gate-graph.js';
import { GateLandmarks, LANDMARKS } from './gate-landmarks.js';
import type { Leg } from './legs.js';
import type { Entry } from './sector.js';

/** What an item of the open list stands for, unless it is an exit whose leg has not been searched. */
const [TO_CLOSE, TO_GOAL, AT_GOAL] = [-1, -2, -3];
/** Landmarks are built once searches have closed as many entries as building them would, reckoned at this many a sector. */
const ENTRIES_PER_SECTOR = 4;
/** They are built again, over the legs that have become known, each time that searching has grown by this factor. */
const REBUILD_GROWTH = 2;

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

/** A* over gates. A leg that is not known is queued at its length in a straight line, and searched only when its turn comes. */
export class GateSearch {
  readonly #graph: GateGraph;
  readonly #hasLandmarks: boolean;
  readonly #open = new OpenList();
  /** By item. */
  readonly #entries: Entry[] = [];
  readonly #tasks: number[] = [];
  #landmarks: GateLandmarks | undefined;
  #version = -1;
  #closedSinceEdit = 0;
  #closedAtBuild = 0;
  #query!: GateQuery;
  #estimate!: GateEstimate;
  #search = 0;
  #count = 0;

  constructor(graph: GateGraph, hasLandmarks: boolean) {
    this.#graph = graph;
    this.#hasLandmarks = hasLandmarks;
  }

  run(query: GateQuery): GateRoute | undefined {
    const graph = this.#graph.catchUp();
    const start = graph.entryAt(query.start);
    const estimate = new GateEstimate(
      graph,
      start,
      graph.entryAt(query.goal),
      query.metreCost,
      this.#landmarksFrom(start),
    );
    [this.#query, this.#estimate, this.#search, this.#count] = [query, estimate, graph.beginSearch(), 0];
    this.#open.clear();
    this.#expand(start);
    const lastClosed = this.#closedSinceEdit + query.mostEntries;
    for (let item = this.#open.pop(); item >= 0 && this.#closedSinceEdit < lastClosed; item = this.#open.pop()) {
      const entry = this.#entries[item];
      const task = this.#tasks[item];
      if (task === AT_GOAL) return { last: entry, leg: estimate.legFrom(entry) };
      if (task === TO_GOAL) this.#queue(entry, AT_GOAL, entry.cost + estimate.legFrom(entry).cost, 0);
      else if (task !== TO_CLOSE) this.#offer(entry, task, true);
      else if (entry.closed !== this.#search) this.#expand(entry);
    }
    return undefined;
  }

  #landmarksFrom(start: Entry): GateLandmarks | undefined {
    const graph = this.#graph;
    if (this.#version !== graph.version) {
      [this.#version, this.#landmarks, this.#closedSinceEdit, this.#closedAtBuild] = [graph.version, undefined, 0, 0];
    }
    const due = REBUILD_GROWTH * this.#closedAtBuild + LANDMARKS * ENTRIES_PER_SECTOR * graph.sectorCount;
    if (this.#hasLandmarks && this.#closedSinceEdit > due) {
      this.#landmarks = new GateLandmarks(graph, start);
      this.#closedAtBuild = this.#closedSinceEdit;
    }
    return this.#landmarks;
  }

  #expand(entry: Entry): void {
    const { exits, floor, left, top } = entry.sector;
    const { goal } = this.#estimate;
    entry.closed = this.#search;
    this.#closedSinceEdit++;
    for (let index = 0; index < exits.length; index++) {
      if (exits[index].region === entry.region) this.#offer(entry, index, false);
    }
    if (floor !== goal.place.floor || entry.region !== goal.region) return;
    const [across, down] = [cellX(goal.place.cell) - left, cellY(goal.place.cell) - top];
    if (floor === BASE_FLOOR && (Math.min(across, down) < 0 || Math.max(across, down) > TILE_STEPS)) return;
    this.#queue(entry, TO_GOAL, entry.cost, this.#graph.surface.lowestCost * entry.metresTo(goal.x, goal.z));
  }

  #offer(entry: Entry, index: number, isDue: boolean): void {
    const search = this.#search;
    const next = this.#graph.entryBeyond(entry.sector.exits[index]);
    if (next.closed === search) return;
    if (next.opened !== search) {
      next.opened = search;
      next.cost = Infinity;
      next.estimate = this.#estimate.from(next);
    }
    let cost = entry.cost + entry.costs[index];
    if (!(cost < next.cost)) return;
    if (entry.legs[index] === undefined) {
      if (!isDue) {
        this.#queue(entry, index, cost, next.estimate);
        return;
      }
      cost = entry.cost + this.#graph.costTo(entry, index);
      if (!(cost < next.cost)) return;
    }
    next.cost = cost;
    next.parent = entry;
    next.parentExit = index;
    this.#queue(next, TO_CLOSE, cost, next.estimate);
  }

  #queue(entry: Entry, task: number, cost: number, estimate: number): void {
    if (!(cost + estimate < this.#query.mostCost)) return;
    this.#entries[this.#count] = entry;
    this.#tasks[this.#count] = task;
    this.#open.push(this.#count++, cost, estimate);
  }
}
