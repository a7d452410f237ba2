import type { App } from '../../../engine/app/app.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { NavigationSettings } from '../options.js';
import type { Way } from '../planning/route.js';
import { REQUEST } from '../planning/route-batch.js';
import type { Trip } from '../planning/trip.js';
import { NO_LINK } from '../surface/link.js';
import { riseBetween } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { OTHER_FLOOR_METRES } from '../surface/walker.js';
import { type FieldJob, FieldJobs } from './field-jobs.js';
import { FEWEST_AGENTS, isDueAgain, isWorthwhile } from './field-policy.js';
import { FieldReader } from './field-reader.js';
import { type FieldData, FlowField } from './flow-field.js';
import { type Describe, groupByGoal, isSameGoal } from './goal-groups.js';

/** So that no one tick is long. */
const MOST_HANDED_OUT_A_TICK = 16_384;
/** A field is dropped once nobody has walked by it for this long, or once its end has been cut off for this long. */
const UNUSED_TICKS = 120;
const BLOCKED_TICKS = 300;
/** How long a field waits for tiles that are being built. */
const MOST_DELAY_TICKS = 60;

/** Whom the fields are for. */
export interface FieldClient {
  readonly trips: readonly (Trip | undefined)[];
  readonly describe: Describe;
  startOf(trip: Trip): Vec3;
  deliver(trip: Trip, way: Way): void;
  /** For an agent that no field serves. */
  search(trip: Trip): void;
}

/** Gives agents with one goal a field, where that is less work than their searches, and keeps it true to the surface. */
export class Fields {
  all: FlowField[] = [];
  readonly #app: App;
  readonly #client: FieldClient;
  readonly #jobs: FieldJobs;
  readonly #reader = new FieldReader();
  #surface!: Surface;
  #tick = 0;

  constructor(app: App, settings: NavigationSettings, client: FieldClient) {
    this.#app = app;
    this.#client = client;
    this.#jobs = new FieldJobs(app, settings);
  }

  get waiting(): number {
    return this.all.reduce((count, { waiting, beyond }) => count + waiting.length + beyond.length, 0);
  }

  /** Every agent that has `asked` is put on a field, left waiting for one, or sent to a search. */
  update(surface: Surface, tick: number, asked: readonly Trip[]): void {
    if (surface !== this.#surface) for (const field of this.all) this.#drop(field);
    const sweeps = tick !== this.#tick && tick % UNUSED_TICKS === 0;
    [this.#surface, this.#tick] = [surface, tick];
    if (asked.length >= FEWEST_AGENTS || this.all.length > 0) this.#enrol(asked);
    for (const trip of asked) if (trip.request === 'new') this.#client.search(trip);
    for (const field of this.all) {
      if (field.job && this.#jobs.isDue(field.job, tick)) this.#receive(field, field.job);
      this.#handOut(field);
      if (field.job || field.waiting.length > 0 || field.dropped) continue;
      field.delayTicks = surface.isComplete ? 0 : field.delayTicks + 1;
      if (field.delayTicks % MOST_DELAY_TICKS !== 0) continue;
      const isBlocked = tick - (field.blockedTick ?? tick) > BLOCKED_TICKS;
      if (field.beyond.length > 0) this.#extend(field);
      else if (!field.data || isBlocked || (sweeps && !field.used)) this.#drop(field);
      else if (isDueAgain(surface, field, tick)) this.#make(field, []);
      if (sweeps) field.used = false;
    }
    this.#app.profiler.gauge('flowFields', this.all.length);
  }

  /** Resolves when the fields that are due within the next frame have been made. */
  whenAnswered(): Promise<unknown> {
    const lastTick = this.#tick + this.#app.maxFixedSteps;
    return Promise.all(this.all.map(({ job }) => job && job.dueTick <= lastTick && job.settled));
  }

  dispose(): Promise<void> {
    return this.#jobs.dispose();
  }

  #enrol(asked: readonly Trip[]): void {
    const surface = this.#surface;
    const known = this.all.map(({ request }) => request);
    const groups = groupByGoal(asked, { surface, describe: this.#client.describe, fewest: FEWEST_AGENTS, known });
    for (const { request, trips } of groups) {
      let field = this.all.find((one) => isSameGoal(surface, one.request, request));
      if (!field && trips.length < FEWEST_AGENTS) continue;
      if (!field) {
        field = new FlowField(request);
        this.all = [...this.all, field];
      }
      for (const trip of trips) {
        if (trip.request !== 'new') continue;
        trip.request = field;
        (field.data ? field.waiting : field.beyond).push(trip);
      }
    }
  }

  #receive(field: FlowField, { outcome, version, isComplete }: FieldJob): void {
    [field.job, field.version, field.madeTick] = [undefined, version, this.#tick];
    if (!outcome || 'error' in outcome) {
      this.#drop(field);
      throw outcome?.error;
    }
    const [before, after] = [field.data, outcome.data && (isComplete || reaches(outcome.data)) ? outcome.data : null];
    this.#app.profiler.count('flowFieldsMade');
    field.waiting = field.waiting.concat(field.beyond);
    field.beyond = [];
    if (before && after && reaches(after) && isOtherFloor(this.#surface, before, after)) this.#drop(field);
    else if (after && (!before || isSameEnd(before, after))) {
      [field.data, field.blockedTick, field.used] = [after, undefined, true];
      field.cells = [...after.sheets.values()].reduce((cells, { costs }) => cells + costs.length, 0);
    } else if (before && !before.partial) field.blockedTick ??= this.#tick;
    else this.#drop(field);
  }

  #handOut(field: FlowField): void {
    const { data, waiting, version } = field;
    if (!data) return;
    const { partial, shortfall } = data;
    const corners = [0, Number.NaN, 0, NO_LINK, ...data.end, NO_LINK];
    const way = { corners, partial, shortfall, version, field };
    const reader = this.#reader;
    reader.radius = field.request[REQUEST.radius];
    for (const trip of waiting.splice(-MOST_HANDED_OUT_A_TICK)) {
      if (trip.request !== field) continue;
      const [x, y, z] = this.#client.startOf(trip);
      [reader.x, reader.z, reader.floor] = [x, z, this.#surface.floorAt(x, y, z, reader.radius)];
      if (field.blockedTick !== undefined || !reader.read(this.#surface, data)) field.beyond.push(trip);
      else {
        [corners[0], corners[2], trip.request, field.used] = [x, z, undefined, true];
        this.#client.deliver(trip, way);
      }
    }
  }

  /** For the agents that it does not reach. Those that it was made for have no way there, and their searches say why. */
  #extend(field: FlowField): void {
    const beyond = field.beyond.filter((trip) => trip.request === field);
    const untried = beyond.filter((trip) => trip.sharing === 'untried');
    const starts = untried.map((trip) => this.#client.startOf(trip));
    field.beyond = isWorthwhile(this.#surface, field.request, starts) ? untried : [];
    for (const trip of beyond) if (field.beyond.length === 0 || trip.sharing !== 'untried') this.#client.search(trip);
    for (const trip of field.beyond) trip.sharing = 'tried';
    if (field.beyond.length > 0) this.#make(field, starts);
  }

  /** It is made for the agents that are on it, and for those at some more points. */
  #make(field: FlowField, points: Vec3[]): void {
    for (const trip of field.data ? this.#client.trips : []) {
      if (trip?.route?.field === field) points.push(this.#client.startOf(trip));
    }
    const starts = new Float64Array(3 * points.length);
    for (let i = 0; i < starts.length; i++) starts[i] = points[Math.floor(i / 3)][i % 3];
    if (points.length === 0) this.#drop(field);
    else field.job = this.#jobs.start(this.#surface, { request: field.request, starts }, this.#tick);
  }

  #drop(field: FlowField): void {
    field.dropped = true;
    this.all = this.all.filter((other) => other !== field);
    for (const trip of field.waiting.concat(field.beyond)) if (trip.request === field) this.#client.search(trip);
    [field.waiting, field.beyond] = [[], []];
  }
}

function reaches({ partial, shortfall }: FieldData): boolean {
  return !partial && shortfall === 0;
}

function isOtherFloor(surface: Surface, one: FieldData, other: FieldData): boolean {
  return Math.abs(riseBetween(surface, one.end, other.end)) > OTHER_FLOOR_METRES;
}

function isSameEnd(one: FieldData, other: FieldData): boolean {
  return one.partial === other.partial && one.end[0] === other.end[0] && one.end[2] === other.end[2];
}
