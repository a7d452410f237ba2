// What the weather's passes and queries read of the world.

import type { HeightField } from '../../assets/terrain/height-field.js';
import { Ground } from '../../components/ground.js';
import { DirectionalLight } from '../../components/lights.js';
import { worldMatrixOf } from '../../components/pose.js';
import { sunOf } from '../../components/sun.js';
import { TimeOfDay, Weather } from '../../components/weather.js';
import { windOf } from '../../components/wind.js';
import type { Values } from '../../engine/ecs/component.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { type Heavens, heavensOf } from './heavens.js';

/** From the clouds' base to the top of the tallest. */
export const CLOUD_DEPTH_METRES = 1500;

export interface SkyState {
  readonly weather: (Values<typeof Weather.schema> & { readonly cloudBase: number }) | undefined;
  readonly heavens: Heavens | undefined;
  /** The night's light, in lux. */
  readonly moonlight: number;
  readonly toLight: Vec3;
  readonly illuminance: Vec3;
  /** Metres a second along x and z. */
  readonly wind: Vec2;
}

/** Unless it is told, the base lies this far above the middling ground, and this far above nearly all of it. */
const CLEARANCE = { middling: 1400, high: 500, highShare: 0.97 } as const;
const SURVEYED_SAMPLES = 4093;

const matrix = new Float64Array(16);
const surveyed = new WeakMap<HeightField, number>();

function baseOver(field: HeightField | null): number {
  if (!field) return CLEARANCE.middling;
  if (!surveyed.has(field)) {
    const at = (sample: number): number =>
      field.heights[Math.floor((sample * field.heights.length) / SURVEYED_SAMPLES)];
    const heights = Float32Array.from({ length: SURVEYED_SAMPLES }, (_, sample) => at(sample))
      .filter(Number.isFinite)
      .sort();
    const [middling, high] = [0.5, CLEARANCE.highShare].map(
      (share) => heights[Math.floor(share * heights.length)] ?? 0,
    );
    surveyed.set(field, Math.max(middling + CLEARANCE.middling, high + CLEARANCE.high));
  }
  return surveyed.get(field) as number;
}

function lightOf(world: World): Pick<SkyState, 'toLight' | 'illuminance'> {
  const entity = sunOf(world);
  if (entity === undefined) return { toLight: [0, 1, 0], illuminance: [0, 0, 0] };
  const { color, intensity } = world.get(entity, DirectionalLight);
  const [x, y, z] = worldMatrixOf(world, entity, matrix).subarray(8, 11);
  const length = Math.hypot(x, y, z) || 1;
  const illuminance: Vec3 = [color[0] * intensity, color[1] * intensity, color[2] * intensity];
  return { toLight: [x / length, y / length, z / length], illuminance };
}

/** Undefined in a world with neither a `Weather` nor a `TimeOfDay`. */
export function skyStateOf(world: World): SkyState | undefined {
  const [weathered] = world.query(Weather);
  const [timed] = world.query(TimeOfDay);
  if (weathered === undefined && timed === undefined) return undefined;
  const weather = weathered === undefined ? undefined : world.get(weathered, Weather);
  const time = timed === undefined ? undefined : world.get(timed, TimeOfDay);
  const { direction, speed } = windOf(world);
  return {
    weather: weather && { ...weather, cloudBase: weather.cloudBase ?? baseOver(world.resource(Ground).overview) },
    heavens: time && heavensOf(time),
    moonlight: time?.moonlight ?? 0,
    wind: [direction[0] * speed, direction[1] * speed],
    ...lightOf(world),
  };
}
