// A large crowd is steered a band at a time, and each agent glides straight on until its band's next turn. Since it is then
// known where everyone will be, a band's bodies are made a whole round ahead, and a worker has that long to work out their
// avoidance, from places that are not stale. Agents in a camera's near view, or beside trouble, are steered on every tick.
import { Transform } from '../../../components/transform.js';
import type { App } from '../../../engine/app/app.js';
import type { Region } from '../../../engine/math/types.js';
import { BODY } from '../crowd/bodies.js';
import { NOTICE_RADII } from '../crowd/neighbours.js';
import type { Steerer } from '../crowd/steerer.js';
import type { NavigationSettings } from '../options.js';
import { NO_BATCH, type Trip } from '../planning/trip.js';
import { Bands } from './bands.js';
import { Batch } from './batch.js';
import { RollCall } from './roll-call.js';
import { SteeringThreads } from './steering-threads.js';
import { STRIDE, type Strides } from './strides.js';
import { Vicinity } from './vicinity.js';
import { MOST_NEAR_AGENTS } from './views.js';

const TICKS_BETWEEN_PLACINGS = 60;
/** The `dueTick` of the batch of those that are steered on every tick. */
const NOW = -2;
const LEAST_VICINITY_METRES = 4;

/** What a tick works on. */
export interface Round {
  readonly entities: Readonly<Uint32Array>;
  readonly trips: readonly (Trip | undefined)[];
  /** Where agents must not glide. */
  readonly trouble: readonly Region[];
  readonly storeys: boolean;
}

/** Decides when each agent is steered. */
export class Scheduler {
  readonly bands = new Bands();
  readonly threads: SteeringThreads;
  readonly #app: App;
  readonly #settings: NavigationSettings;
  readonly #strides: Strides;
  readonly #steerer: Steerer;
  readonly #roll: RollCall;
  readonly #around = new Vicinity();
  readonly #now = new Batch();
  /** By due tick, round and round. */
  #batches: Batch[] = [];
  /** How far apart two agents may be and yet notice each other. */
  #reach = 0;
  #round!: Round;

  constructor(app: App, settings: NavigationSettings, strides: Strides, steerer: Steerer) {
    this.#app = app;
    this.#settings = settings;
    this.#strides = strides;
    this.#steerer = steerer;
    this.#roll = new RollCall(app.world, strides);
    this.threads = new SteeringThreads(app, settings.workers);
  }

  step(round: Round): void {
    this.#round = round;
    const { tick } = this.#strides;
    const { bands } = this;
    const most = Math.floor(this.#settings.maxSteeringInterval / this.#app.fixedStep + 1e-6);
    const resized = bands.resize(round.entities.length, most);
    if (resized) this.#batches = Array.from({ length: 2 * bands.count }, () => new Batch().reset(NO_BATCH));
    if (bands.count > 1) this.#survey(resized || tick % TICKS_BETWEEN_PLACINGS === 0);
    this.#roll.take(round.entities, resized || bands.count === 1);
    this.#steerNow();
    if (bands.count === 1) return;
    this.#steer(this.#batchAt(tick));
    this.#batchAt(tick).reset(NO_BATCH);
    this.#seal(this.#batchAt(tick + bands.count - 1));
  }

  #survey(places: boolean): void {
    const { bands } = this;
    const { entities, trouble } = this.#round;
    const roll = this.#roll;
    if (places) {
      bands.place(entities, this.#app.world.columns(Transform).position);
      this.#reach = (2 + NOTICE_RADII) * roll.largestRadius(entities);
    }
    // Cameras move between ticks, and differ from one player to the next.
    if (!this.#settings.lockstep) roll.views.update();
    roll.trouble.clear(Math.max(LEAST_VICINITY_METRES, this.#reach));
    for (const region of trouble) roll.trouble.mark(region, this.#reach / 2);
    const next = this.#batchAt(this.#strides.tick + bands.count - 1);
    let [low, high] = [bands.low(next.dueTick), bands.high(next.dueTick)];
    for (let at = BODY.x + bands.axis; at < next.count * BODY.size; at += BODY.size) {
      low = Math.min(low, next.bodies[at]);
      high = Math.max(high, next.bodies[at]);
    }
    Object.assign(roll.band, { axis: bands.axis, low: low - this.#reach, high: high + this.#reach });
  }

  #batchAt(tick: number): Batch {
    const batch = this.#batches[tick % this.#batches.length];
    return batch.dueTick === tick ? batch : batch.reset(tick);
  }

  #steerNow(): void {
    const { bands } = this;
    const { ticking, tickingCount } = this.#roll;
    const { entities, trips, storeys } = this.#round;
    const batch = this.#now.reset(NOW);
    // An agent that left at once might have to dawdle until its band's turn. That is better than a long frame.
    const longest = tickingCount > 2 * MOST_NEAR_AGENTS ? Infinity : bands.count + 1;
    for (let i = 0; i < tickingCount; i++) {
      const trip = trips[Math.abs(ticking[i])] as Trip;
      trip.dueTick = NO_BATCH;
      if (!this.#steerer.locate(trip)) continue;
      const at = batch.add(trip);
      this.#steerer.place(batch.bodies, at);
      const mayGlide = bands.count > 1 && ticking[i] < 0 && !trip.carrier;
      const ticks = mayGlide ? bands.ticksFrom(this.#strides.tick, batch.bodies, at + BODY.x + bands.axis) : 0;
      this.#prepare(trip, batch, at, ticks <= longest ? ticks : 0);
    }
    if (batch.count === 0) return;
    if (tickingCount < entities.length) this.#surround(batch);
    batch.storeys = storeys;
    this.#steer(batch);
  }

  /** With 0 ticks, it is steered again on the next. */
  #prepare(trip: Trip, batch: Batch, at: number, ticks: number): void {
    batch.bodies[at + BODY.ticks] = ticks;
    batch.bodies[at + BODY.seconds] = Math.min(ticks || 1, this.bands.count + 1) * this.#app.fixedStep;
    this.#steerer.prepare(trip, batch.bodies, at);
  }

  #steer(batch: Batch): void {
    const { trips } = batch;
    if (trips.length === 0) return;
    const { bands } = this;
    const bodies = this.threads.receive(batch);
    this.#app.profiler.count('steerings', trips.length);
    for (let slot = 0; slot < trips.length; slot++) {
      if (!batch.holds(slot)) continue;
      const trip = trips[slot];
      const ticks = this.#steerer.move(trip, bodies, slot * BODY.size);
      if (ticks === 0) continue;
      const next = this.#batchAt(this.#strides.tick + ticks);
      const at = next.add(trip);
      this.#steerer.place(next.bodies, at);
      this.#prepare(trip, next, at, bands.ticksFrom(next.dueTick, next.bodies, at + BODY.x + bands.axis));
    }
  }

  /** Adds the gliding agents round those of a batch. */
  #surround(batch: Batch): void {
    const { entities, trips } = this.#round;
    const { position } = this.#app.world.columns(Transform);
    const around = this.#around;
    around.clear(Math.max(LEAST_VICINITY_METRES, this.#reach));
    for (let at = 0; at < batch.count * BODY.size; at += BODY.size) {
      const [x, z] = [batch.bodies[at + BODY.x], batch.bodies[at + BODY.z]];
      around.mark({ minX: x, minZ: z, maxX: x, maxZ: z }, this.#reach);
    }
    for (let i = 0; i < entities.length; i++) {
      if (around.has(position, 3 * entities[i]))
        this.#addNeighbour(batch, trips[entities[i]] as Trip, this.#strides.tick);
    }
  }

  /** Adds the agents beside a band, and has it worked out. */
  #seal(batch: Batch): void {
    if (batch.count === 0) return;
    const { inBand, inBandCount } = this.#roll;
    const { numbers, tick } = this.#strides;
    for (let i = 0; i < inBandCount; i++) {
      if (numbers[STRIDE.size * inBand[i] + STRIDE.dueTick] === batch.dueTick && batch.dueTick > tick + 1) continue;
      this.#addNeighbour(batch, this.#round.trips[inBand[i]] as Trip, batch.dueTick);
    }
    batch.storeys = this.#round.storeys;
    this.threads.send(batch, tick);
  }

  #addNeighbour(batch: Batch, trip: Trip, tick: number): void {
    if (trip.dueTick === NO_BATCH || trip.dueTick === batch.dueTick) return;
    const own = trip.dueTick === NOW ? this.#now : this.#batches[trip.dueTick % this.#batches.length];
    if (own.dueTick !== trip.dueTick) return;
    const at = batch.addCopy(own, trip.slot);
    for (let axis = 0; axis < 3; axis++)
      batch.bodies[at + BODY.x + axis] = this.#strides.predict(trip.entity, axis, tick);
  }
}
