// When an effect's particles are born. It follows from the emitter's time alone, so any moment can be shown without those before.
import { ScarpError } from '../../engine/errors.js';
import { MOST_PARTICLES, type ParticleEffect, type ParticleSource, type WholeEffect, withDefaults } from './effect.js';
import { PARTICLE_PRESETS } from './presets.js';

/** Particles come in batches, a period apart. At a steady rate, a batch is one. */
export class Schedule {
  readonly effect: WholeEffect;
  readonly batch: number;
  readonly period: number;
  /** The most that are alive at once. */
  readonly capacity: number;
  /** The time by which the last has died, which may be infinite. */
  readonly end: number;
  readonly #batches: number;

  constructor(given: ParticleEffect) {
    this.effect = withDefaults(given);
    const { burst, rate, delay, duration, life } = this.effect;
    const longest = Math.max(...life);
    this.batch = burst?.count ?? 1;
    this.period = burst ? (burst.every ?? longest) : 1 / rate;
    this.#batches = burst && burst.every === undefined ? 1 : Math.ceil(duration / this.period);
    this.capacity = this.batch * Math.min(Math.floor(longest / this.period) + 1, this.#batches);
    this.end = delay + (this.#batches - 1) * this.period + longest;
    if (this.capacity > MOST_PARTICLES) {
      const counts = `${this.capacity} particles alive at once, and the most is ${MOST_PARTICLES}`;
      throw new ScarpError('limit', `A particle effect would have ${counts}. Lower its rate, its burst or its life.`);
    }
  }

  /** How many batches have been born by a time. */
  batchesBy(time: number): number {
    return Math.max(Math.min(Math.floor((time - this.effect.delay) / this.period) + 1, this.#batches), 0);
  }

  /** The age of the latest batch. */
  newestAgeAt(time: number): number {
    return time - this.effect.delay - (this.batchesBy(time) - 1) * this.period;
  }

  /** About how many are alive, if none has met a surface. */
  aliveAt(time: number): number {
    const [least, most] = this.effect.life;
    return this.batch * (this.batchesBy(time) - this.batchesBy(time - (least + most) / 2));
  }
}

const known = new WeakMap<object, readonly Schedule[]>();

/** One for each part. Effects are known by their identity. */
export function schedulesOf(source: ParticleSource): readonly Schedule[] {
  const given = typeof source === 'string' ? PARTICLE_PRESETS[source] : source;
  const schedules =
    known.get(given) ?? (Array.isArray(given) ? given.flatMap(schedulesOf) : [new Schedule(given as ParticleEffect)]);
  known.set(given, schedules);
  return schedules;
}
