import type { Vec3 } from '../../../engine/math/types.js';
import { cellX, cellY } from '../grid/cell.js';
import { GOAL_MARGIN_CELLS } from '../grid/footing.js';
import { BASE_FLOOR } from '../surface/floor.js';
import { layerOf, type Place, placeOf, placesAt, standsOnFloor } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import { GateGraph } from './gate-graph.js';
import type { Join } from './joins.js';
import { Legs } from './legs.js';

/** Where there are tiles or links, radii are rounded up to this many a metre, so that similar agents share a graph. */
const RADII_PER_METRE = 20;
const MOST_GRAPHS = 16;
const MOST_REGIONS = 2 ** 26;

/** By floor, the regions that can be reached from some place. */
export type Reached = ReadonlyMap<number, readonly number[]>;

/** Knows what is connected to what, for agents of one radius, with no search of cells. */
export class Reach {
  readonly graph: GateGraph;
  #version = -1;
  /** Both by a floor and its region. */
  readonly #reached = new Map<number, Reached>();
  #offBase: Map<number, Join[]> | undefined;

  constructor(graph: GateGraph) {
    this.graph = graph;
  }

  connects(from: Place, to: Place): boolean {
    const region = this.#regionOf(to);
    if (from.floor === to.floor && this.#regionOf(from) === region) return true;
    return this.from(from).get(to.floor)?.includes(region) ?? false;
  }

  /** The place for a target: on the nearest floor that can be reached, unless it stands on another. */
  goalFor(start: Place, target: Vec3): Place | undefined {
    const { surface, radius } = this.graph;
    const goal = placeOf(surface, target, radius, GOAL_MARGIN_CELLS);
    if (goal && this.connects(start, goal)) return goal;
    if (standsOnFloor(surface, target, radius)) return undefined;
    return placesAt(surface, target, radius, GOAL_MARGIN_CELLS).find((place) => this.connects(start, place));
  }

  from(start: Place): Reached {
    const graph = this.graph.catchUp();
    if (this.#version !== graph.version) this.#forget();
    const known = this.#reached.get(this.#keyOf(start));
    if (known) return known;
    const reached = new Map<number, number[]>();
    const keys = new Set([this.#keyOf(start)]);
    for (const key of keys) {
      const [floor, region] = [Math.floor(key / MOST_REGIONS), key % MOST_REGIONS];
      reached.set(
        floor,
        [...(reached.get(floor) ?? []), region].sort((one, other) => one - other),
      );
      if (floor === BASE_FLOOR) for (const { to } of this.#joinsOffBase(region)) keys.add(this.#keyOf(to));
      else
        for (const exit of graph.sectorOf(floor).exits) if (exit.region === region) keys.add(this.#keyOf(exit.join.to));
    }
    const isMutual = [...graph.surface.links.values()].every(({ twoWay }) => twoWay);
    for (const key of isMutual ? keys : [this.#keyOf(start)]) this.#reached.set(key, reached);
    return reached;
  }

  #forget(): void {
    this.#version = this.graph.version;
    this.#reached.clear();
    this.#offBase = undefined;
  }

  #joinsOffBase(region: number): Join[] {
    if (!this.#offBase) {
      const { graph } = this;
      this.#offBase = new Map();
      for (const join of [
        ...graph.gatesInto([...graph.surface.tiles.values()].flat()),
        ...graph.links.off(BASE_FLOOR),
      ]) {
        const joins = this.#offBase.get(this.#regionOf(join.from));
        if (joins) joins.push(join);
        else this.#offBase.set(this.#regionOf(join.from), [join]);
      }
    }
    return this.#offBase.get(region) ?? [];
  }

  #regionOf({ floor, cell }: Place): number {
    return layerOf(mapOf(this.graph.surface, floor), this.graph.radius).regions.at(cellX(cell), cellY(cell));
  }

  #keyOf(place: Place): number {
    return place.floor * MOST_REGIONS + this.#regionOf(place);
  }
}

/** The radius that routes are searched with. */
export function searchRadius(surface: Surface, radius: number): number {
  return surface.isPlain ? radius : roundedRadius(radius);
}

export function roundedRadius(radius: number): number {
  return Math.ceil(radius * RADII_PER_METRE - 1e-6) / RADII_PER_METRE;
}

/** One for each of the radii from `searchRadius` that were asked for last. */
export class Reaches {
  readonly #surface: Surface;
  readonly #legs: Legs;
  readonly #byRadius = new Map<number, Reach>();

  constructor(surface: Surface, legs: Legs) {
    this.#surface = surface;
    this.#legs = legs;
  }

  of(radius: number): Reach {
    const byRadius = this.#byRadius;
    let reach = byRadius.get(radius);
    if (!reach) {
      if (byRadius.size === MOST_GRAPHS) byRadius.delete(byRadius.keys().next().value as number);
      reach = new Reach(new GateGraph(this.#surface, radius, this.#legs));
      byRadius.set(radius, reach);
    }
    return reach;
  }
}

const shared = new WeakMap<Surface, Reaches>();

/** Whether an agent can walk from one point to another, over any floors and links. */
export function isConnected(surface: Surface, from: Vec3, to: Vec3, agentRadius: number): boolean {
  if (surface.isPlain) return surface.base.isConnected(from[0], from[2], to[0], to[2], agentRadius);
  const radius = searchRadius(surface, agentRadius);
  const start = placeOf(surface, from, radius, GOAL_MARGIN_CELLS);
  const reaches = shared.get(surface) ?? new Reaches(surface, new Legs({}));
  shared.set(surface, reaches);
  return start !== undefined && reaches.of(radius).goalFor(start, to) !== undefined;
}
