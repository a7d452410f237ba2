// Landmark estimates: Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory" (2005).
// The estimate is sound for any numbers that differ between two corners by no more than the distance between them.
// A new wall keeps that true, and an opening is repaired by lowering numbers, so they need not stay exact distances.

import { withRoom } from '../../../../engine/arrays.js';
import { clamp } from '../../../../engine/math/scalar.js';
import type { CellBox } from '../../grid/cell-box.js';
import type { Layer } from '../../grid/layers.js';
import type { CornerGraph } from './corner-graph.js';
import { bestOfEach, regionsOfCorners } from './corner-regions.js';
import { type Corners, NO_CORNER } from './corners.js';
import { FAR, type Wavefront } from './wavefront.js';

/** One corner's distances fill one cache line. */
export const LANDMARKS = 16;
const FEWEST_LANDMARKS = 4;
/** Where even those cannot be afforded, only this many are placed at first, and searches earn the rest. */
const FEWEST_PLACED_AT_FIRST = 2;
/** Fewer landmarks are placed where all of them would take more steps along edges than this. */
const PLACING_BUDGET_EDGES = 16e6;
/** What settling a corner costs, in those steps. */
const EDGES_PER_CORNER = 12;
/** A repair that would lower more than this share of the corners drops its landmark, to be placed again later. */
const REPAIR_SHARE = 1 / 8;
const SMALLEST_REPAIR_BUDGET = 256;
/** Searches earn a dropped landmark back, or renew a worn one, by expanding this many times the number of corners. */
const VISITS_TO_RESTORE = 1;
const VISITS_TO_RENEW = 16;

type Condition = 'exact' | 'worn' | 'dropped';

/** Distances from a few far-flung corners of each region to all of its other corners. */
export class Landmarks {
  /** At `LANDMARKS * corner`. A landmark that is not in use is all zeros. */
  distances = new Int32Array(0);
  readonly #layer: Layer;
  readonly #corners: Corners;
  readonly #graph: CornerGraph;
  readonly #wavefront: Wavefront;
  readonly #lowered = new Int32Array(LANDMARKS);
  #conditions: Condition[] = [];
  #visits = 0;
  #lastRenewed = 0;

  constructor(layer: Layer, corners: Corners, graph: CornerGraph, wavefront: Wavefront) {
    this.#layer = layer;
    this.#corners = corners;
    this.#graph = graph;
    this.#wavefront = wavefront;
  }

  get bytes(): number {
    return this.distances.byteLength + this.#wavefront.bytes;
  }

  makeRoom(cornerCount: number): void {
    this.distances = withRoom(this.distances, LANDMARKS * cornerCount);
  }

  placeFirst(): void {
    const edgeCount = this.#graph.lists.length / 2;
    const affordable = Math.floor(PLACING_BUDGET_EDGES / (edgeCount + EDGES_PER_CORNER * this.#corners.count + 1));
    this.#conditions = Array(clamp(affordable, FEWEST_LANDMARKS, LANDMARKS)).fill('dropped');
    const regions = regionsOfCorners(this.#layer, this.#corners);
    const remoteness = new Int32Array(this.#corners.count).fill(FAR);
    const count = clamp(affordable, FEWEST_PLACED_AT_FIRST, LANDMARKS);
    for (let landmark = 0; landmark < count; landmark++) this.#place(landmark, regions, remoteness);
  }

  /** Writes the distances of any open cell. */
  measure(x: number, y: number, distances: Int32Array): void {
    const { lists } = this.#graph;
    const start = this.#graph.join(x, y);
    this.#leastThrough(start, lists.length, distances);
    lists.length = start;
  }

  /**
   * Makes the distances sound again, given boxes with a cell to spare round each edit. A new short cut starts at a
   * corner in a box or crosses the box's rim, so only those cells are looked from.
   */
  repair(boxes: readonly CellBox[], added: readonly number[]): void {
    const seeds: number[][] = this.#conditions.map(() => []);
    for (const corner of added) {
      for (let landmark = 0; landmark < LANDMARKS; landmark++) {
        const inUse = (this.#conditions[landmark] ?? 'dropped') !== 'dropped';
        this.distances[LANDMARKS * corner + landmark] = inUse ? FAR : 0;
      }
    }
    for (const { left, top, right, bottom } of boxes) {
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
          const onRim = x === left || y === top || x === right - 1 || y === bottom - 1;
          if (onRim ? this.#layer.open.has(x, y) : this.#corners.at(x, y) !== NO_CORNER) this.#relay(x, y, seeds);
        }
      }
    }
    seeds.forEach((corners, landmark) => {
      if (this.#conditions[landmark] !== 'dropped') this.#lowerFrom(corners, landmark);
    });
  }

  /** Pays for the upkeep of landmarks out of the work that searches do, so that it stays a share of that work. */
  earn(visits: number): void {
    const dropped = this.#conditions.indexOf('dropped');
    const landmark = dropped < 0 ? (this.#lastRenewed + 1) % this.#conditions.length : dropped;
    if (this.#conditions[landmark] === 'exact') {
      this.#lastRenewed = landmark;
      return;
    }
    this.#visits += visits;
    if (this.#visits < (dropped < 0 ? VISITS_TO_RENEW : VISITS_TO_RESTORE) * this.#corners.count) return;
    this.#visits = 0;
    if (dropped < 0) this.#lastRenewed = landmark;
    this.#conditions[landmark] = 'dropped';
    this.#place(landmark, regionsOfCorners(this.#layer, this.#corners), this.#remotenessOfCorners());
  }

  #leastThrough(firstEdge: number, endEdge: number, least: Int32Array): void {
    const { distances } = this;
    const { edges } = this.#graph.lists;
    for (let landmark = 0; landmark < least.length; landmark += 2) {
      let first = FAR;
      let second = FAR;
      for (let edge = firstEdge; edge < endEdge; edge += 2) {
        const at = (Math.imul(least.length, edges[edge]) + landmark) | 0;
        first = smaller(first, (distances[at] + edges[edge + 1]) | 0);
        second = smaller(second, (distances[at + 1] + edges[edge + 1]) | 0);
      }
      least[landmark] = first;
      least[landmark + 1] = second;
    }
  }

  /** Lowers each corner that a cell sees to what it would be by way of that cell. */
  #relay(x: number, y: number, seeds: readonly number[][]): void {
    const { distances } = this;
    const { lists } = this.#graph;
    const start = lists.length;
    const own = this.#corners.at(x, y);
    if (own !== NO_CORNER) lists.add(own, 0);
    this.#graph.scanAllRound(x, y);
    this.#leastThrough(start, lists.length, this.#lowered);
    for (let edge = start; edge < lists.length; edge += 2) {
      const corner = lists.edges[edge];
      for (let landmark = 0; landmark < seeds.length; landmark++) {
        const distance = this.#lowered[landmark] + lists.edges[edge + 1];
        if (distance >= distances[LANDMARKS * corner + landmark]) continue;
        distances[LANDMARKS * corner + landmark] = distance;
        seeds[landmark].push(corner);
      }
    }
    lists.length = start;
  }

  #lowerFrom(corners: readonly number[], landmark: number): void {
    const { distances } = this;
    const { count } = this.#corners;
    for (const corner of new Set(corners)) this.#wavefront.add(corner, distances[LANDMARKS * corner + landmark]);
    const budget = Math.ceil(Math.max(SMALLEST_REPAIR_BUDGET, REPAIR_SHARE * count));
    const repaired = this.#wavefront.spread(distances, LANDMARKS, landmark, budget);
    this.#conditions[landmark] = repaired ? 'worn' : 'dropped';
    if (!repaired) for (let corner = 0; corner < count; corner++) distances[LANDMARKS * corner + landmark] = 0;
  }

  /** Each corner's distance from its nearest landmark. */
  #remotenessOfCorners(): Int32Array {
    const remoteness = new Int32Array(this.#corners.count).fill(FAR);
    const inUse = this.#conditions.flatMap((condition, landmark) => (condition === 'dropped' ? [] : [landmark]));
    for (let corner = 0; corner < remoteness.length; corner++) {
      for (let i = 0; i < inUse.length; i++) {
        remoteness[corner] = Math.min(remoteness[corner], this.distances[LANDMARKS * corner + inUse[i]]);
      }
    }
    return remoteness;
  }

  /** Puts a landmark on the most remote corner of each region, and brings `remoteness` up to date. */
  #place(landmark: number, regions: Int32Array, remoteness: Int32Array): void {
    const distances = new Int32Array(regions.length);
    this.#wavefront.fill(distances, bestOfEach(regions, remoteness));
    this.#keep(landmark, distances, remoteness);
    this.#conditions[landmark] = 'exact';
  }

  #keep(landmark: number, distances: Int32Array, remoteness: Int32Array): void {
    for (let corner = 0; corner < distances.length; corner++) {
      this.distances[LANDMARKS * corner + landmark] = distances[corner];
      remoteness[corner] = Math.min(remoteness[corner], distances[corner]);
    }
  }
}

function smaller(one: number, other: number): number {
  const difference = (other - one) | 0;
  return (one + (difference & (difference >> 31))) | 0;
}
