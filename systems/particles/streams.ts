// Gives each effect of each emitter in range a ring of the pool, and says what it is to do in this frame.
import type { Pixels } from '../../assets/geometry/material.js';
import { MOST_PARTICLES } from '../../assets/particles/effect.js';
import { type Schedule, schedulesOf } from '../../assets/particles/schedule.js';
import { ParticleEmitter } from '../../components/particles.js';
import { WorldMatrices } from '../../components/transform.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { hash } from '../../engine/math/hash.js';
import type { Vec3 } from '../../engine/math/types.js';
import { STREAM, type StreamValues, valuesOf } from './layout.js';

const MOST_STREAMS = 2 ** 16 - 1;
/** After a longer step than this, particles are worked out afresh from their births. */
const LONGEST_STEP_SECONDS = 0.5;
/** Eddies change with a time that wraps round, so that it stays exact in 32 bits. It is a whole number of each one's turns. */
const EDDY_SECONDS = 200 * Math.PI;

interface Stream {
  readonly schedule: Schedule;
  readonly emitter: EntityHandle;
  readonly floats: Float32Array;
  readonly words: Uint32Array;
  readonly position: Float64Array;
  /** Its start in the pool, once it has one. */
  first: number;
  /** Of the last step, or NaN. */
  time: number;
}

function write({ floats, words }: Stream, values: StreamValues): void {
  for (const name in values) {
    const { offset, integer } = STREAM.places[name as keyof StreamValues];
    const value = values[name as keyof StreamValues];
    if (typeof value === 'object') floats.set(value, offset);
    else (integer ? words : floats)[offset] = Number(value);
  }
}

export class Streams {
  /** In the order of their rings. */
  list: Stream[] = [];
  readonly #world: World;
  readonly #byEmitter = new Map<Entity, { readonly schedules: readonly Schedule[]; readonly streams: Stream[] }>();

  constructor(world: World) {
    this.#world = world;
  }

  /** One past the last particle that any stream has. */
  get end(): number {
    const last = this.list.at(-1);
    return last ? last.first + last.schedule.capacity : 0;
  }

  get images(): Set<Pixels> {
    const images = new Set<Pixels>();
    for (const { schedule } of this.list)
      if (typeof schedule.effect.look === 'object') images.add(schedule.effect.look.image);
    return images;
  }

  /** Brings the list up to date with the emitters that are within range of a camera. */
  follow(cameras: readonly Vec3[]): void {
    const world = this.#world;
    const { matrices } = world.resource(WorldMatrices);
    const { effect, range, time } = world.columns(ParticleEmitter);
    const wanted = new Set<Entity>();
    let hasChanged = false;
    for (const entity of world.query(ParticleEmitter)) {
      const at = 16 * entity + 12;
      const isNear = ([x, y, z]: Vec3): boolean =>
        (matrices[at] - x) ** 2 + (matrices[at + 1] - y) ** 2 + (matrices[at + 2] - z) ** 2 <= range[entity] ** 2;
      const schedules = schedulesOf(effect[entity]);
      if (!cameras.some(isNear) || schedules.every(({ end }) => time[entity] > end)) continue;
      wanted.add(entity);
      const held = this.#byEmitter.get(entity);
      if (held?.schedules === schedules && held.streams[0].emitter.alive) continue;
      this.#byEmitter.set(entity, {
        schedules,
        streams: schedules.map((one, part) => this.#create(entity, one, part)),
      });
      hasChanged = true;
    }
    if (!hasChanged && wanted.size === this.#byEmitter.size) return;
    for (const entity of this.#byEmitter.keys()) if (!wanted.has(entity)) this.#byEmitter.delete(entity);
    this.#place([...this.#byEmitter.values()].flatMap(({ streams }) => streams));
  }

  /** Writes each stream's step into a table. */
  step(table: Uint32Array, origin: Vec3, layerOf: (image: Pixels) => number): void {
    const { matrices } = this.#world.resource(WorldMatrices);
    const { time: times, intensity } = this.#world.columns(ParticleEmitter);
    for (const [index, stream] of this.list.entries()) {
      const { schedule, position, floats, first } = stream;
      const entity = stream.emitter.entity;
      const { batch, capacity, effect } = schedule;
      const time = times[entity];
      const isNew = !(time >= stream.time && time - stream.time <= LONGEST_STEP_SECONDS);
      const emitted = batch * schedule.batchesBy(time);
      for (let axis = 0, at = 16 * entity; axis < 3; axis++, at++) {
        floats[STREAM.places.axisX.offset + axis] = matrices[at];
        floats[STREAM.places.axisY.offset + axis] = matrices[at + 4];
        floats[STREAM.places.axisZ.offset + axis] = matrices[at + 8];
        floats[STREAM.places.place.offset + axis] = matrices[at + 12] - origin[axis];
        floats[STREAM.places.moved.offset + axis] = isNew ? 0 : matrices[at + 12] - position[axis];
        position[axis] = matrices[at + 12];
      }
      write(stream, {
        first,
        emitted,
        isNew,
        born: Math.min(emitted - (isNew ? 0 : batch * schedule.batchesBy(stream.time)), capacity),
        head: (emitted + capacity - 1) % capacity,
        newestAge: schedule.newestAgeAt(time),
        intensity: intensity[entity],
        seconds: isNew ? 0 : time - stream.time,
        time: time % EDDY_SECONDS,
        imageLayer: typeof effect.look === 'object' ? layerOf(effect.look.image) : 0,
      });
      stream.time = time;
      table.set(stream.words, STREAM.words * index);
    }
  }

  #create(entity: Entity, schedule: Schedule, part: number): Stream {
    const floats = new Float32Array(STREAM.words);
    const words = new Uint32Array(floats.buffer);
    const emitter = this.#world.handle(entity);
    const stream = { schedule, emitter, floats, words, position: new Float64Array(3), first: -1, time: Number.NaN };
    const { effect, batch, period, capacity } = schedule;
    // A reused entity is seldom in the same place, so bursts differ.
    const [x, , z] = this.#world.resource(WorldMatrices).matrices.subarray(16 * entity + 12);
    write(stream, {
      ...valuesOf(effect),
      batch,
      period,
      capacity,
      seed: hash(entity + 65_537 * part, (97 * x) | 0, (97 * z) | 0),
    });
    return stream;
  }

  /** Each new stream takes the first gap that holds it. If the gaps waste too much, all are packed and begin afresh. */
  #place(streams: Stream[]): void {
    const total = streams.reduce((sum, { schedule }) => sum + schedule.capacity, 0);
    if (total > MOST_PARTICLES || streams.length > MOST_STREAMS) {
      this.#byEmitter.clear();
      this.list = [];
      const counts = `${total} particles in ${streams.length} effects, and the most is ${MOST_PARTICLES} in ${MOST_STREAMS}`;
      throw new ScarpError('limit', `The emitters in range have room for ${counts}. Lower their rates or their range.`);
    }
    this.list = streams.filter(({ first }) => first >= 0).sort((a, b) => a.first - b.first);
    for (const stream of streams.filter(({ first }) => first < 0)) {
      let [at, start] = [0, 0];
      for (; at < this.list.length && this.list[at].first - start < stream.schedule.capacity; at++)
        start = this.list[at].first + this.list[at].schedule.capacity;
      stream.first = start;
      this.list.splice(at, 0, stream);
    }
    if (this.end <= MOST_PARTICLES) return;
    let first = 0;
    for (const stream of this.list) {
      Object.assign(stream, { first, time: Number.NaN });
      first += stream.schedule.capacity;
    }
  }
}
