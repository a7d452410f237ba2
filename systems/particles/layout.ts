// What the main thread and the shaders share. A stream is one effect of one emitter, and owns a ring of the pool's particles.
import {
  MOST_CURVE_KEYS,
  PARTICLE_COLLISIONS,
  PARTICLE_LOOKS,
  PARTICLE_SHAPES,
  type WholeEffect,
} from '../../assets/particles/effect.js';
import { slot } from '../../engine/gpu/bindings.js';
import { Struct } from '../../engine/gpu/uniforms.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';

export const WORKGROUP = 64;
export const PARTICLE_BYTES = 48;
/** Particles are sorted into this many slices of distance. */
export const SLICES = 2 ** 14;

export const STREAM = new Struct('Stream', {
  /** The emitter, from the first camera, and how far it has moved in this step. Particles are kept relative to it. */
  place: 'vec3f',
  first: 'u32',
  moved: 'vec3f',
  capacity: 'u32',
  axisX: 'vec3f',
  /** How many have ever been born, and how many in this step. */
  emitted: 'u32',
  axisY: 'vec3f',
  born: 'u32',
  axisZ: 'vec3f',
  /** The newest one's place in the ring. */
  head: 'u32',
  newestAge: 'f32',
  intensity: 'f32',
  seconds: 'f32',
  time: 'f32',
  seed: 'u32',
  /** Whether the ring still holds what another stream left. */
  isNew: 'u32',
  imageLayer: 'u32',
  batch: 'u32',
  extent: 'vec3f',
  period: 'f32',
  life: 'vec2f',
  speed: 'vec2f',
  /** Columns, rows and frames in a second. */
  flipbook: 'vec3f',
  shape: 'u32',
  wraps: 'u32',
  spreadCosine: 'f32',
  gravity: 'f32',
  drag: 'f32',
  wind: 'f32',
  turbulence: 'f32',
  collision: 'u32',
  bounce: 'f32',
  sizeVariation: 'f32',
  isLit: 'u32',
  look: 'u32',
  spin: 'f32',
  stretch: 'f32',
  isRibbon: 'u32',
  sizeKeys: 'u32',
  colorKeys: 'u32',
  sizes: ['vec4f', MOST_CURVE_KEYS / 4],
  colors: ['vec4f', MOST_CURVE_KEYS],
});

export const POOL = new Struct('Pool', {
  /** From the camera that is being drawn to the first one. */
  shift: 'vec3f',
  streamCount: 'u32',
  wind: 'vec3f',
  end: 'u32',
});

export const POOL_SLOTS = { pool: slot.uniform(POOL), streams: slot.read('array<Stream>') };

export type StreamValues = { readonly [Name in keyof typeof STREAM.places]?: number | boolean | ArrayLike<number> };

/** What a stream takes from its effect. */
export function valuesOf(effect: WholeEffect): StreamValues {
  const { extent, life, speed, wraps, gravity, drag, wind, turbulence, bounce, sizeVariation, stretch, look } = effect;
  const isImage = typeof look === 'object';
  return {
    ...{ extent, life, speed, wraps, gravity, drag, wind, turbulence, bounce, sizeVariation, stretch },
    shape: PARTICLE_SHAPES.indexOf(effect.shape),
    collision: PARTICLE_COLLISIONS.indexOf(effect.collision),
    look: isImage ? PARTICLE_LOOKS.length : PARTICLE_LOOKS.indexOf(look),
    flipbook: isImage ? [look.columns ?? 1, look.rows ?? 1, look.framesPerSecond ?? 0] : [1, 1, 0],
    spreadCosine: Math.cos(effect.spread * RADIANS_PER_DEGREE),
    spin: effect.spin * RADIANS_PER_DEGREE,
    isLit: effect.blend === 'lit',
    isRibbon: effect.ribbon,
    sizeKeys: effect.size.length,
    colorKeys: effect.color.length,
    sizes: effect.size,
    colors: effect.color.flat(),
  };
}

const named = (prefix: string, names: readonly string[]): string =>
  names.map((name, index) => `const ${prefix}_${name.toUpperCase()} = ${index}u;`).join('\n');

export const PARTICLE_WGSL = /* wgsl */ `${STREAM.wgsl}
${named('SHAPE', PARTICLE_SHAPES)}
${named('LOOK', [...PARTICLE_LOOKS, 'image'])}
${named('COLLISION', PARTICLE_COLLISIONS)}
const SLICES = ${SLICES}u;
const UNSEEN = 0xffffu;

struct Particle {
  position: vec3f,
  age: f32,
  velocity: vec3f,
  // It is dead once its age has reached this.
  life: f32,
  // For the camera that is being drawn, as halves: its radiance times its opacity, and that opacity.
  light: vec2u,
  // Its stream, and in the upper half its slice, or UNSEEN.
  indices: u32,
  seed: u32,
}

fn particleScrambled(seed: u32) -> u32 {
  var bits = (seed ^ (seed >> 16u)) * 2246822507u;
  bits = (bits ^ (bits >> 13u)) * 3266489909u;
  return bits ^ (bits >> 16u);
}

// Two numbers from 0 up to 1, and others for each purpose.
fn particleLuck(seed: u32, purpose: u32) -> vec2f {
  return unpack2x16unorm(particleScrambled(seed + 2654435769u * purpose)) * (65535.0 / 65536.0);
}

fn particleWidth(stream: u32, particle: Particle) -> f32 {
  let place = saturate(particle.age / particle.life) * f32(streams[stream].sizeKeys - 1u);
  let keys = min(u32(place) + vec2u(0u, 1u), vec2u(streams[stream].sizeKeys - 1u));
  let width = mix(streams[stream].sizes[keys.x / 4u][keys.x % 4u], streams[stream].sizes[keys.y / 4u][keys.y % 4u], fract(place));
  let variation = select(streams[stream].sizeVariation * particleLuck(particle.seed, 9u).x, 0.0, streams[stream].isRibbon != 0u);
  return width * (1.0 - variation) * length(streams[stream].axisY);
}
`;
