// A large crowd is steered a band at a time, and each agent glides straight on until its band's next turn. Since it is then
// known where everyone will be, a band's bodies are made a whole round ahead, and a worker has that long to work out their
// avoidance, from places that are not stale. Agents in a camera's near view, or beside trouble, are steered on every tick.
import { Transform } from '../../../components/transform.js';
import type { App } from '../../../engine/app/app.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { BODY } from '../crowd/bodies.js';
import type { Steerer } from '../crowd/steerer.js';
import type { NavigationSettings } from '../options.js';
import type { Trip } from '../planning/trip.js';
import { Attention } from './attention.js';
import { Bands } from './bands.js';
import type { Batch } from './batch.js';
import { Coasting } from './coasting.js';
import { AGENTS_FETCHED_AT_ONCE, FEWEST_AGENTS_FETCHED, Prefetch } from './prefetch.js';
import { RollCall } from './roll-call.js';
import type { Round } from './round.js';
import { SteeringThreads } from './steering-threads.js';
import type { Strides } from './strides.js';
import { NO_BATCH, NOW, Timetable } from './timetable.js';
import { MOST_NEAR_AGENTS } from './views.js';

const TICKS_BETWEEN_PLACINGS = 60;

/** Decides when each agent is steered. */
export class Scheduler {
  readonly bands = new Bands();
  readonly threads: SteeringThreads;
  readonly #app: App;
  readonly #tickSeconds: number;
  readonly #mostBands: number;
  readonly #strides: Strides;
  readonly #steerer: Steerer;
  readonly #roll: RollCall;
  readonly #attention: Attention;
  readonly #coasting: Coasting;
  readonly #prefetch: Prefetch;
  readonly #timetable = new Timetable();
  #round!: Round;

  constructor(app: App, settings: NavigationSettings, strides: Strides, steerer: Steerer) {
    this.#app = app;
    this.#tickSeconds = app.fixedStep;
    this.#mostBands = Math.floor(settings.maxSteeringInterval / app.fixedStep + 1e-6);
    this.#strides = strides;
    this.#steerer = steerer;
    this.#roll = new RollCall(app.world, strides);
    this.#attention = new Attention(app.world, strides, settings.lockstep);
    this.#coasting = new Coasting(app, strides);
    this.#prefetch = new Prefetch(app.world);
    this.threads = new SteeringThreads(app, settings.workers);
  }

  step(round: Round): void {
    const { bands } = this;
    const { entities } = round;
    const { tick } = this.#strides;
    const timetable = this.#timetable;
    this.#round = round;
    this.#coasting.surface = round.surface;
    timetable.reserve(entities[entities.length - 1]);
    const resized = bands.resize(entities.length, this.#mostBands);
    if (resized) timetable.clear(2 * bands.count);
    if (bands.count > 1) {
      if (resized || tick % TICKS_BETWEEN_PLACINGS === 0) {
        bands.place(entities, this.#app.world.columns(Transform).position);
        this.#attention.measure(entities);
      }
      this.#attention.hold(entities, round.trouble);
      this.#roll.aim(bands, timetable.batchAt(tick + bands.count - 1), this.#attention.reach);
    }
    this.#roll.take(entities, resized || bands.count === 1);
    this.#steerNow(timetable.now.reset(NOW));
    if (bands.count === 1) return;
    this.#steerDue(timetable.batchAt(tick));
    timetable.batchAt(tick).reset(NO_BATCH);
    this.#seal(timetable.batchAt(tick + bands.count - 1));
  }

  #steerNow(batch: Batch): void {
    const { bands } = this;
    const timetable = this.#timetable;
    const { ticking, tickingCount } = this.#roll;
    const { entities, trips, storeys } = this.#round;
    const { tick } = this.#strides;
    // An agent that left at once might have to dawdle until its band's turn. That is better than a long frame.
    const isRush = tickingCount > 2 * MOST_NEAR_AGENTS;
    const longest = isRush ? Infinity : bands.count + 1;
    for (let i = 0; i < tickingCount; i++) {
      const trip = trips[Math.abs(ticking[i])] as Trip;
      timetable.unseat(trip.entity);
      if (!this.#steerer.locate(trip)) continue;
      const mayGlide = bands.count > 1 && ticking[i] < 0 && !trip.carrier;
      const { spot } = this.#steerer;
      const ticks = mayGlide ? bands.ticksFrom(tick, bands.axis === 0 ? spot.x : spot.z) : 0;
      if (isRush && mayGlide && trip.steerings === 0) {
        this.#steerer.stand(trip, ticks);
        this.#book(trip, ticks);
        continue;
      }
      const at = timetable.seat(trip.entity, batch);
      this.#steerer.place(batch.bodies, at);
      this.#time(batch.bodies, at, ticks <= longest ? ticks : 0);
      this.#steerer.prepare(trip, batch.bodies, at);
    }
    if (batch.count === 0) return;
    if (tickingCount < entities.length)
      for (const entity of this.#attention.around(batch, entities)) this.#copy(entity, batch, tick);
    batch.storeys = storeys;
    const bodies = this.threads.receive(batch);
    for (let i = 0; i < tickingCount; i++) {
      const entity = Math.abs(ticking[i]);
      if (timetable.isIn(entity, batch)) this.#move(trips[entity] as Trip, bodies);
    }
  }

  #steerDue(batch: Batch): void {
    if (batch.count === 0) return;
    const timetable = this.#timetable;
    const { entities, trips } = this.#round;
    const { due, dueCount } = this.#roll;
    const bodies = this.threads.receive(batch);
    let left = 0;
    for (let i = 0; i < dueCount; i++) {
      const entity = due[i];
      if (timetable.isIn(entity, batch) && !this.#coast(entity, bodies)) due[left++] = entity;
    }
    this.#app.profiler.count('stridesCoasted', dueCount - left);
    for (let first = 0; first < left; first += AGENTS_FETCHED_AT_ONCE) {
      const end = Math.min(left, first + AGENTS_FETCHED_AT_ONCE);
      if (entities.length >= FEWEST_AGENTS_FETCHED) this.#prefetch.fetch(trips, due, first, end);
      for (let i = first; i < end; i++) this.#move(trips[due[i]] as Trip, bodies);
    }
  }

  #coast(entity: Entity, bodies: Float64Array): boolean {
    const { bands } = this;
    const start = this.#timetable.bodyOf(entity);
    if (!this.#coasting.extend(entity, bodies, start)) return false;
    const next = this.#timetable.batchAt(this.#strides.tick + (bodies[start + BODY.ticks] | 0));
    const at = this.#timetable.seat(entity, next);
    next.fill(at, bodies, start);
    this.#time(next.bodies, at, bands.ticksFrom(next.dueTick, next.bodies[at + BODY.x + bands.axis]));
    return true;
  }

  #move(trip: Trip, bodies: Float64Array): void {
    const ticks = this.#steerer.move(trip, bodies, this.#timetable.bodyOf(trip.entity));
    if (ticks > 0) this.#book(trip, ticks);
  }

  /** An agent that glides has its next body made at once. */
  #book(trip: Trip, ticks: number): void {
    const { bands } = this;
    const next = this.#timetable.batchAt(this.#strides.tick + ticks);
    const at = this.#timetable.seat(trip.entity, next);
    this.#steerer.place(next.bodies, at);
    this.#time(next.bodies, at, bands.ticksFrom(next.dueTick, next.bodies[at + BODY.x + bands.axis]));
    this.#steerer.prepare(trip, next.bodies, at);
    this.#coasting.allow(trip, next.bodies, at);
  }

  /** With 0 ticks, it is steered again on the next. */
  #time(bodies: Float64Array, at: number, ticks: number): void {
    bodies[at + BODY.ticks] = ticks;
    bodies[at + BODY.seconds] = Math.min(ticks || 1, this.bands.count + 1) * this.#tickSeconds;
  }

  /** Adds the agents beside a band, and has it worked out. */
  #seal(batch: Batch): void {
    if (batch.count === 0) return;
    const { beside, besideCount } = this.#roll;
    for (let i = 0; i < besideCount; i++) this.#copy(beside[i], batch, batch.dueTick);
    batch.storeys = this.#round.storeys;
    this.threads.send(batch, this.#strides.tick);
  }

  /** Adds an agent for the others to avoid, where it will be on a tick. */
  #copy(entity: Entity, batch: Batch, tick: number): void {
    const at = this.#timetable.copyInto(batch, entity);
    for (let axis = 0; at >= 0 && axis < 3; axis++)
      batch.bodies[at + BODY.x + axis] = this.#strides.predict(entity, axis, tick);
  }
}
