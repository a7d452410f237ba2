import { NavAgent } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { PathStatus } from '../search/path-buffer.js';
import type { Surface } from '../surface/surface.js';
import type { Requests } from './requests.js';
import type { Traffic } from './traffic.js';
import type { Trip } from './trip.js';
import { TICKS_BETWEEN_SEARCHES } from './upkeep.js';

/** Agents whose way is blocked for now. They go as far as they can, and ask again whenever the surface has changed. */
export class Waiting {
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #tickSeconds: number;
  readonly #requests: Requests;
  readonly #traffic: Traffic;
  readonly #trips = new Set<Trip>();
  #tick = 0;

  constructor(app: App, requests: Requests, traffic: Traffic) {
    this.#agents = app.world.store(NavAgent);
    this.#tickSeconds = app.fixedStep;
    this.#requests = requests;
    this.#traffic = traffic;
  }

  /** Whether an answer that has no way to the target is worth waiting out. */
  mayPass(trip: Trip, outcome: PathStatus, surface: Surface): boolean {
    if (!this.#hasPatience(trip)) return false;
    if (outcome === 'blocked-start') return trip.carrier !== undefined || trip.route !== undefined;
    if (trip.blocked || trip.hadWay) return true;
    const radius = this.#agents.radius[trip.entity];
    if (this.#traffic.covers(trip.targetX, trip.targetZ, radius + surface.base.cellSize)) return true;
    return outcome !== 'blocked-goal' && this.#traffic.mayPart(surface, radius);
  }

  add(trip: Trip, outcome: PathStatus): void {
    trip.blocked ??= outcome;
    this.#trips.add(trip);
  }

  remove(trip: Trip): void {
    if (!trip.blocked) return;
    trip.blocked = undefined;
    this.#trips.delete(trip);
  }

  /** Whether its next search should lead as near as it can. */
  approaches(trip: Trip): boolean {
    return trip.blocked === 'blocked-goal' && !trip.route && this.#hasPatience(trip);
  }

  update(surface: Surface, tick: number): void {
    const passed = Math.min(1, tick - this.#tick);
    this.#tick = tick;
    for (const trip of this.#trips) {
      const stands = !trip.route || trip.halted;
      const { status } = this.#agents;
      // A listener may have set it, to try again.
      if (status[trip.entity] !== 'idle') status[trip.entity] = stands ? 'waiting' : 'moving';
      if (stands) trip.waitedTicks += passed;
      if (trip.isAsking) continue;
      const hasNews = surface.version !== trip.answerVersion || trip.drifted || trip.blocked === 'blocked-start';
      const retries = hasNews && tick >= trip.answerTick + TICKS_BETWEEN_SEARCHES;
      // The answer to the last of these ends the trip.
      if (retries || !this.#hasPatience(trip)) this.#requests.ask(trip);
    }
  }

  /** Counts a tick on which an agent could not walk, and returns whether it will wait for another. */
  bears(trip: Trip): boolean {
    trip.waitedTicks++;
    return this.#hasPatience(trip);
  }

  #hasPatience(trip: Trip): boolean {
    return trip.waitedTicks * this.#tickSeconds < this.#agents.patience[trip.entity];
  }
}
