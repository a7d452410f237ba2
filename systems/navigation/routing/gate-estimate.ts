import { BASE_FLOOR } from '../surface/floor.js';
import type { GateGraph } from './gate-graph.js';
import { type GateLandmarks, LANDMARKS } from './gate-landmarks.js';
import type { Leg } from './legs.js';
import type { Entry } from './sector.js';

/** A search uses the landmarks that tell it most about its start. */
const USED_LANDMARKS = 3;
/** Their bound is raised by this much, which spares it the many routes that cost nearly the same. */
const LANDMARK_WEIGHT = 1.04;

/** What is left of one search's cost from any entry: a bound, and for those in the goal's sector, the leg itself. */
export class GateEstimate {
  readonly goal: Entry;
  readonly #graph: GateGraph;
  readonly #metreCost: number;
  readonly #landmarks: GateLandmarks | undefined;
  readonly #used: number[] = [];
  /** For each that is used, the least that the way from it to the goal costs. */
  readonly #toGoal: number[] = [];
  readonly #legs = new Map<Entry, Leg>();

  constructor(graph: GateGraph, start: Entry, goal: Entry, metreCost: number, landmarks?: GateLandmarks) {
    this.goal = goal;
    this.#graph = graph;
    this.#metreCost = metreCost;
    this.#landmarks = landmarks;
    if (!landmarks) return;
    const [nearStart, nearGoal] = [start, goal].map((end) => {
      let [nearest, least] = [end, Infinity];
      for (const entry of end.sector.entries.values()) {
        const metres = entry.region === end.region ? entry.metresTo(end.x, end.z) : Infinity;
        if (metres < least) [nearest, least] = [entry, metres];
      }
      return landmarks.marksOf(nearest);
    });
    while (this.#used.length < USED_LANDMARKS) {
      let [best, most] = [0, -Infinity];
      for (let landmark = 0; landmark < LANDMARKS; landmark++) {
        const gain = nearGoal[landmark] - nearStart[landmark];
        if (gain > most && !this.#used.includes(landmark)) [best, most] = [landmark, gain];
      }
      this.#used.push(best);
      this.#toGoal.push(this.#fromLandmark(landmarks, best));
    }
  }

  from(entry: Entry): number {
    let least = this.#metreCost * entry.metresTo(this.goal.x, this.goal.z);
    if (!this.#landmarks) return least;
    const marks = this.#landmarks.marksOf(entry);
    for (let at = 0; at < USED_LANDMARKS; at++) {
      least = Math.max(least, LANDMARK_WEIGHT * (this.#toGoal[at] - marks[this.#used[at]]));
    }
    return least;
  }

  legFrom(entry: Entry): Leg {
    const leg = this.#legs.get(entry) ?? this.#graph.legBetween(entry, this.goal.place.cell);
    this.#legs.set(entry, leg);
    return leg;
  }

  /** It searches the leg of the most promising entry, until that is one whose leg is known. */
  #fromLandmark(landmarks: GateLandmarks, landmark: number): number {
    const { sector, region, x, z } = this.goal;
    for (;;) {
      let best: Entry | undefined;
      let least = landmarks.beyond[landmark];
      for (const entry of sector.entries.values()) {
        if (entry.region !== region) continue;
        const bound = landmarks.marksOf(entry)[landmark] + this.#metreCost * entry.metresTo(x, z);
        const cost =
          bound < least && this.#legs.has(entry)
            ? landmarks.marksOf(entry)[landmark] + this.legFrom(entry).cost
            : bound;
        if (cost < least) [best, least] = [entry, cost];
      }
      if (!best || sector.floor === BASE_FLOOR || this.#legs.has(best)) return least;
      this.legFrom(best);
    }
  }
}
