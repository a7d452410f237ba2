import type { Vec3 } from '../../../engine/math/types.js';
import { cellX, cellY } from '../grid/cell.js';
import { GOAL_MARGIN_CELLS } from '../grid/footing.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { BASE_FLOOR } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import { centreOf, layerOf, type Place, placeOn } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import type { Draft } from './draft.js';
import type { GateGraph } from './gate-graph.js';
import { type GateRoute, GateSearch } from './gate-search.js';
import { type Leg, Legs } from './legs.js';
import { Reaches } from './reach.js';
import type { Entry } from './sector.js';

/** A way over the base floor is taken unless tiles or links could save more than this share of its cost. */
const LEAST_SAVING = 0.03;
/** A search closes this many entries before it settles for that way or, with none, heads for the goal more greedily. */
const MOST_CAREFUL_ENTRIES = 4000;
const GREED = 1.5;

/** Finds the corners between two places that are connected. */
export class Router {
  readonly reaches: Reaches;
  readonly #surface: Surface;
  readonly #legs: Legs;
  readonly #searches = new WeakMap<GateGraph, GateSearch>();
  readonly #hasTables: boolean;

  constructor(surface: Surface, options: PathfinderOptions) {
    this.#surface = surface;
    this.#legs = new Legs(options);
    this.reaches = new Reaches(surface, this.#legs);
    this.#hasTables = options.maxTableBytes !== 0;
  }

  route(start: Place, goal: Place, radius: number, draft: Draft): void {
    const surface = this.#surface;
    const [from, to] = [this.#onBase(start, radius), this.#onBase(goal, radius)];
    const { regions } = layerOf(surface.base, radius);
    const regionOf = ({ cell }: Place): number => regions.at(cellX(cell), cellY(cell));
    const direct =
      from && to && regionOf(from) === regionOf(to) && this.#legs.find(surface.base, from.cell, to.cell, radius);
    const found = surface.isPlain ? undefined : this.#overGates(start, goal, radius, direct || undefined);
    if (found) this.#follow(found, goal, radius, draft);
    else if (from && to && direct) {
      for (const place of new Set([start, from])) this.#add(draft, place);
      draft.addLeg(BASE_FLOOR, direct.corners);
      for (const place of new Set([to, goal])) this.#add(draft, place);
    }
  }

  /** The same place on the base floor, if it is on open terrain there. */
  #onBase(place: Place, radius: number): Place | undefined {
    if (place.floor === BASE_FLOOR) return place;
    const [x, y, z] = centreOf(this.#surface, place);
    return Number.isNaN(y) ? placeOn(this.#surface, BASE_FLOOR, x, z, radius, GOAL_MARGIN_CELLS) : undefined;
  }

  #overGates(start: Place, goal: Place, radius: number, direct: Leg | undefined): GateRoute | undefined {
    const surface = this.#surface;
    const { graph } = this.reaches.of(radius);
    const search = this.#searches.get(graph) ?? new GateSearch(graph, this.#hasTables);
    this.#searches.set(graph, search);
    const metreCost = surface.lowestCost;
    const mostCost = direct ? (1 - LEAST_SAVING) * direct.cost : Infinity;
    if (direct && !this.#passesNear(centreOf(surface, start), centreOf(surface, goal), mostCost / metreCost))
      return undefined;
    const query = { start, goal, metreCost, mostCost, mostEntries: MOST_CAREFUL_ENTRIES };
    const found = search.run(query);
    if (found || direct) return found;
    return search.run({ ...query, metreCost: GREED * surface.plainCost, mostEntries: Infinity });
  }

  /** Whether a way of some length could touch a tile or a link. */
  #passesNear(from: Vec3, to: Vec3, metres: number): boolean {
    const { tiles, links, tiling } = this.#surface;
    const between = ([x, , z]: Vec3, otherX: number, otherZ: number): number =>
      Math.sqrt((x - otherX) * (x - otherX) + (z - otherZ) * (z - otherZ));
    const via = (x: number, z: number): number => between(from, x, z) + between(to, x, z);
    if (via(to[0], to[2]) >= metres) return false;
    for (const key of tiles.keys()) {
      const { minX, minZ, maxX, maxZ } = tiling.regionOf(key);
      if (via((minX + maxX) / 2, (minZ + maxZ) / 2) < metres + Math.SQRT2 * tiling.metres) return true;
    }
    for (const link of links.values()) if (via(link.from[0], link.from[2]) < metres) return true;
    return false;
  }

  /** Each stretch over the base floor is searched again as one leg, which its squares' gates then do not bend. */
  #follow({ last, leg: lastLeg }: GateRoute, goal: Place, radius: number, draft: Draft): void {
    const entries: Entry[] = [];
    for (let entry: Entry | undefined = last; entry; entry = entry.parent) entries.push(entry);
    entries.reverse();
    let from = entries[0].place;
    this.#add(draft, from);
    entries.forEach((entry, at) => {
      const next = entries.at(at + 1);
      const exit = next && entry.sector.exits[next.parentExit];
      if (exit?.square !== undefined) return;
      const to = exit ? exit.join.from : goal;
      const searched = next ? (entry.legs[next.parentExit] as Leg) : lastLeg;
      const leg = to.floor === BASE_FLOOR ? this.#legs.find(this.#surface.base, from.cell, to.cell, radius) : searched;
      draft.addLeg(to.floor, leg.corners);
      this.#add(draft, to);
      if (!exit) return;
      from = exit.join.to;
      this.#add(draft, from, exit.join.link);
    });
  }

  #add(draft: Draft, { floor, cell }: Place, link = NO_LINK): void {
    const map = mapOf(this.#surface, floor);
    draft.add(floor, map.x(cellX(cell) + 0.5), map.z(cellY(cell) + 0.5), link);
  }
}
