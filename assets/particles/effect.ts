// What a particle effect is: plain data, which can be saved, and spread to change a part of it.
import { is } from '../../engine/check/is.js';
import type { Vec2, Vec3, Vec4 } from '../../engine/math/types.js';
import { isImage } from '../geometry/checks.js';
import type { Pixels } from '../geometry/material.js';

export const PARTICLE_SHAPES = ['sphere', 'disc', 'box'] as const;
export const PARTICLE_LOOKS = ['dot', 'puff', 'flame'] as const;
export const PARTICLE_COLLISIONS = ['none', 'bounce', 'die'] as const;
export const PARTICLE_PRESET_NAMES = ['fire', 'smoke', 'sparks', 'dust', 'rain', 'snow', 'spray'] as const;
export const MOST_CURVE_KEYS = 8;
export const MOST_PARTICLES = 2 ** 21;

/** A built-in effect. */
export type ParticlePresetName = 'fire' | 'smoke' | 'sparks' | 'dust' | 'rain' | 'snow' | 'spray';

/** Particles that are all born at once. */
export interface ParticleBurst {
  readonly count: number;
  /** The seconds from one to the next. Default: there is only one. */
  readonly every?: number;
}

/** A particle's picture, which may be a grid of frames, in rows from the top left. */
export interface Flipbook {
  /** sRGB, with straight alpha. */
  readonly image: Pixels;
  readonly columns?: number;
  readonly rows?: number;
  /** They loop at this rate. Default: they play once in a life. */
  readonly framesPerSecond?: number;
}

/** One kind of particle. A pair is the least and the most, and a curve is up to eight values, evenly spread over a life. */
export interface ParticleEffect {
  /** Particles in a second. Default: 20. */
  readonly rate?: number;
  /** It takes the place of `rate`. */
  readonly burst?: ParticleBurst;
  /** The seconds before it starts. Default: 0. */
  readonly delay?: number;
  /** The seconds for which it emits. Default: for ever. */
  readonly duration?: number;
  /** In seconds. Default: `[1, 1]`. */
  readonly life?: Vec2;
  /** What they are born in. A disc is level. Default: `sphere`. */
  readonly shape?: 'sphere' | 'disc' | 'box';
  /** The shape's metres along each axis. Default: a point. */
  readonly extent?: Vec3;
  /** Whether one that leaves the extent, across or along, comes back in on the far side, as for weather that follows a camera. */
  readonly wraps?: boolean;
  /** In metres a second, along the entity's Y axis. Default: `[1, 1]`. */
  readonly speed?: Vec2;
  /** The degrees by which they may stray from that axis. Default: 15. */
  readonly spread?: number;
  /** In m/s². Less than 0 makes them rise. Default: 0. */
  readonly gravity?: number;
  /** How many times in a second they lose two thirds of their speed through the air. Default: 0. */
  readonly drag?: number;
  /** The share of the `Wind` that the air round them has. It acts through `drag`. Default: 1. */
  readonly wind?: number;
  /** The speed of the eddies in that air. Default: 0. */
  readonly turbulence?: number;
  /** What one does when it meets a surface that is on screen. Default: `none`. */
  readonly collision?: 'none' | 'bounce' | 'die';
  /** The share of its speed that a bounce keeps. Default: 0.4. */
  readonly bounce?: number;
  /** A curve of widths, in metres. Default: `[0.1]`. */
  readonly size?: readonly number[];
  /** The share by which one may be smaller. Default: 0.3. */
  readonly sizeVariation?: number;
  /** A curve of linear colours and opacities. Default: white that fades. */
  readonly color?: readonly Vec4[];
  /** Whether the colour is light that they give off, or that of something which the scene lights. Default: `additive`. */
  readonly blend?: 'additive' | 'lit';
  /** Default: `dot`. */
  readonly look?: 'dot' | 'puff' | 'flame' | Flipbook;
  /** The most degrees that one turns in a second. With 0, all stand upright. Default: 0. */
  readonly spin?: number;
  /** Each is drawn as long as the way that it goes in so many seconds. Default: 0. */
  readonly stretch?: number;
  /** Whether each is joined to the one before, which makes the emitter's trail a strip. */
  readonly ribbon?: boolean;
}

export const EFFECT_DEFAULTS = {
  rate: 20,
  delay: 0,
  duration: Number.POSITIVE_INFINITY,
  life: [1, 1],
  shape: 'sphere',
  extent: [0, 0, 0],
  wraps: false,
  speed: [1, 1],
  spread: 15,
  gravity: 0,
  drag: 0,
  wind: 1,
  turbulence: 0,
  collision: 'none',
  bounce: 0.4,
  size: [0.1],
  sizeVariation: 0.3,
  color: [
    [1, 1, 1, 1],
    [1, 1, 1, 0],
  ],
  blend: 'additive',
  look: 'dot',
  spin: 0,
  stretch: 0,
  ribbon: false,
} as const satisfies ParticleEffect;

/** An effect with its defaults. */
export type WholeEffect = Required<Omit<ParticleEffect, 'burst'>> & Pick<ParticleEffect, 'burst'>;

export function withDefaults(effect: ParticleEffect): WholeEffect {
  return {
    ...EFFECT_DEFAULTS,
    ...Object.fromEntries(Object.entries(effect).filter(([, value]) => value !== undefined)),
  };
}

const atLeastZero = is.number({ min: 0 });
const share = is.number({ min: 0, max: 1 });
const keys = { min: 1, max: MOST_CURVE_KEYS };
const frames = is.integer({ min: 1, max: 64 });

const isEffect = is.object<ParticleEffect>({
  rate: is.number({ above: 0 }),
  burst: is.object<ParticleBurst>(
    { count: is.integer({ min: 1, max: MOST_PARTICLES }), every: is.number({ above: 0 }) },
    { required: ['count'] },
  ),
  delay: atLeastZero,
  duration: is.number({ above: 0, max: Number.POSITIVE_INFINITY }),
  life: is.vector(2, { above: 0 }),
  shape: is.choice(PARTICLE_SHAPES),
  extent: is.vector(3, { min: 0 }),
  wraps: is.boolean,
  speed: is.vector(2),
  spread: is.number({ min: 0, max: 180 }),
  gravity: is.number(),
  drag: atLeastZero,
  wind: atLeastZero,
  turbulence: atLeastZero,
  collision: is.choice(PARTICLE_COLLISIONS),
  bounce: share,
  size: is.list(atLeastZero, keys),
  sizeVariation: share,
  color: is.list(is.vector(4, { min: 0 }), keys),
  blend: is.choice(['additive', 'lit']),
  look: is.anyOf(
    is.choice(PARTICLE_LOOKS),
    is.object<Flipbook>(
      { image: isImage, columns: frames, rows: frames, framesPerSecond: is.number({ above: 0 }) },
      { required: ['image'] },
    ),
  ),
  spin: atLeastZero,
  stretch: atLeastZero,
  ribbon: is.boolean,
});

/** A built-in effect, one of a game's own, or several that play together. */
export type ParticleSource = ParticlePresetName | ParticleEffect | readonly (ParticlePresetName | ParticleEffect)[];

const isOne = is.anyOf(is.choice(PARTICLE_PRESET_NAMES), isEffect);
export const isParticleSource = is.anyOf(isOne, is.list(isOne, { min: 1 }));
