import { NavAgent } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { Fields } from '../flow/fields.js';
import type { NavigationSettings } from '../options.js';
import { PATH_STATUSES, type PathStatus } from '../search/path-buffer.js';
import type { Surface } from '../surface/surface.js';
import { KindNames } from './kind-names.js';
import type { Way } from './route.js';
import { REQUEST, type RouteAnswers } from './route-batch.js';
import { SearchQueue } from './search-queue.js';
import type { Trip } from './trip.js';

/** Whom the answers are for. */
export interface RequestClient {
  /** By entity. */
  readonly trips: readonly (Trip | undefined)[];
  readonly surface: Surface | undefined;
  /** In world space. */
  startOf(trip: Trip): Vec3;
  goesPartway(trip: Trip): boolean;
  deliver(trip: Trip, outcome: PathStatus, way: Way): void;
}

/** Finds a way for each agent that asks: by a field where many have one goal, and otherwise by a search of its own. */
export class Requests {
  readonly fields: Fields;
  readonly #app: App;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #kinds: KindNames;
  readonly #client: RequestClient;
  readonly #queue: SearchQueue<Trip>;
  /** Those that have asked since the last tick. Some may have cancelled since, or be here twice. */
  #new: Trip[] = [];

  constructor(app: App, settings: NavigationSettings, client: RequestClient) {
    this.#app = app;
    this.#agents = app.world.store(NavAgent);
    this.#client = client;
    this.#kinds = new KindNames(settings.costModel.kinds);
    this.#queue = new SearchQueue<Trip>(app, settings, {
      describe: (trip, request, at) => {
        this.#noteTarget(trip);
        this.#describe(trip, request, at);
      },
      deliver: (trip, answers, index, version) => this.#deliver(trip, answers, index, version),
    });
    this.fields = new Fields(app, settings, {
      trips: client.trips,
      startOf: (trip) => client.startOf(trip),
      describe: (trip, request, at) => this.#describe(trip, request, at),
      deliver: (trip, way) => client.deliver(trip, way.partial ? 'partial' : 'found', way),
      search: (trip) => this.#search(trip),
    });
  }

  /** About how many agents have no answer yet. */
  get length(): number {
    return this.#new.length + this.#queue.length + this.fields.waiting;
  }

  ask(trip: Trip): void {
    this.#noteTarget(trip);
    if (trip.search === 'queued') this.#search(trip);
    else if (trip.request !== 'new') {
      this.cancel(trip);
      trip.request = 'new';
      this.#new.push(trip);
    }
  }

  cancel(trip: Trip): void {
    trip.request = undefined;
    this.#queue.cancel(trip);
  }

  /** Hands out the answers that have come, and sends the next requests. */
  update(surface: Surface | undefined, tick: number): void {
    this.#queue.receive(tick);
    const asked = this.#new.filter((trip) => trip.request === 'new');
    this.#new = surface?.isDrawn ? [] : [...new Set(asked)];
    if (surface?.isDrawn) {
      for (const trip of asked) this.#noteTarget(trip);
      this.fields.update(surface, tick, asked);
      this.#queue.send(surface, tick);
    }
    this.#app.profiler.gauge('pathsPending', this.length);
    this.#kinds.report();
  }

  /** Resolves when all that the next frame may need has been answered. */
  whenAnswered(): Promise<unknown> {
    return Promise.all([this.#queue.whenAnswered(), this.fields.whenAnswered()]);
  }

  async dispose(): Promise<void> {
    await Promise.all([this.#queue.dispose(), this.fields.dispose()]);
  }

  #search(trip: Trip): void {
    trip.request = undefined;
    this.#queue.ask(trip, this.#agents.priority[trip.entity]);
  }

  #noteTarget(trip: Trip): void {
    trip.askedX = trip.targetX;
    trip.askedY = trip.targetY;
    trip.askedZ = trip.targetZ;
    trip.drifted = false;
  }

  #describe(trip: Trip, request: Float64Array, at: number): void {
    const { radius, stoppingDistance, kind } = this.#agents;
    request.set(this.#client.startOf(trip), at + REQUEST.startX);
    request[at + REQUEST.goalX] = trip.askedX;
    request[at + REQUEST.goalY] = trip.askedY;
    request[at + REQUEST.goalZ] = trip.askedZ;
    request[at + REQUEST.radius] = radius[trip.entity];
    request[at + REQUEST.range] = Math.max(stoppingDistance[trip.entity], this.#touchingRange(trip));
    request[at + REQUEST.partial] = Number(this.#client.goesPartway(trip));
    request[at + REQUEST.kind] = this.#kinds.indexOf(kind[trip.entity], trip.entity);
  }

  /** A target in a small collider is reached at its edge. */
  #touchingRange({ entity, askedX, askedY, askedZ }: Trip): number {
    const { surface } = this.#client;
    const radius = this.#agents.radius[entity];
    const reach = surface?.smallSolidAt([askedX, askedY, askedZ], radius);
    return surface && reach ? reach + radius + surface.tiling.cellSize : 0;
  }

  #deliver(trip: Trip, answers: RouteAnswers, index: number, version: number): void {
    const outcome = PATH_STATUSES[answers.statuses[index]];
    const corners = answers.corners.subarray(index === 0 ? 0 : answers.ends[index - 1], answers.ends[index]);
    this.#app.profiler.count('pathsSolved');
    const shortfall = answers.shortfalls[index];
    this.#client.deliver(trip, outcome, { corners, partial: outcome === 'partial', shortfall, version });
  }
}
