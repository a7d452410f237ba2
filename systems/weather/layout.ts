import { cloudGain, cloudThreshold } from '../../assets/weather/cloud-map.js';
import type { Quality } from '../../components/render-settings.js';
import { slot } from '../../engine/gpu/bindings.js';
import { Struct, type UniformsOf } from '../../engine/gpu/uniforms.js';
import { smoothstep } from '../../engine/math/scalar.js';
import type { SkyState } from './state.js';

/** What each quality preset spends. */
export interface WeatherBudget {
  /** Pixels along a side for each ray through the clouds, and the most steps of one. */
  readonly stride: number;
  readonly steps: number;
  readonly drops: number;
}

export const WEATHER_BUDGETS: Readonly<Record<Quality, WeatherBudget>> = {
  low: { stride: 4, steps: 40, drops: 6000 },
  medium: { stride: 2, steps: 56, drops: 16_000 },
  high: { stride: 2, steps: 112, drops: 32_000 },
};

export const WEATHER = new Struct('WeatherState', {
  toLight: 'vec3f',
  threshold: 'f32',
  /** The illuminance on the clouds. */
  light: 'vec3f',
  base: 'f32',
  toSun: 'vec3f',
  /** From 0, where the sun shines between clouds, to 1, under a whole cover. */
  overcast: 'f32',
  toMoon: 'vec3f',
  /** The night's light in lux, as far as night has fallen. */
  night: 'f32',
  starAxes: ['vec4f', 3],
  drift: 'vec2f',
  wind: 'vec2f',
  /** How far the day has gone, from 0 to 1: from a little before sunset, and from sunset. */
  dimness: 'vec2f',
  /** The same as `night`, from a little before sunset. */
  adaptation: 'f32',
  cover: 'f32',
  gain: 'f32',
  rain: 'f32',
  wetness: 'f32',
  /** 1 if there is a time of day. */
  hasHeavens: 'f32',
});

export const SKY_SLOTS = {
  weather: slot.uniform(WEATHER),
  cloudMap: slot.texture(),
  billows: slot.texture('float', '3d'),
  repeating: slot.sampler(),
};

/** The optical depth of the air above the clouds, straight up, and the air masses along the horizon. */
const AIR_ABOVE = { depths: [0.042, 0.092, 0.18], grazing: 30 } as const;
/** Clouds see over the horizon, by this sine. */
const DIP = 0.03;

function lightOnClouds({ toLight, illuminance }: SkyState): number[] {
  const rise = toLight[1] + DIP;
  const airMasses = AIR_ABOVE.grazing / ((AIR_ABOVE.grazing - 1) * Math.max(rise, 0) + 1);
  const risen = smoothstep(-2 * DIP, DIP, rise);
  return illuminance.map((lux, channel) => risen * lux * Math.exp(-AIR_ABOVE.depths[channel] * (airMasses - 1)));
}

export function dimnessOf({ heavens }: SkyState): [dusk: number, night: number] {
  const rise = heavens?.toSun[1] ?? 1;
  return [smoothstep(0.3, 0.03, rise), smoothstep(0.05, -0.08, rise)];
}

export function setWeather(uniforms: UniformsOf<typeof WEATHER>, state: SkyState): void {
  const { weather, heavens, toLight, wind, moonlight } = state;
  const cover = weather?.clouds ?? 0;
  const [dusk, night] = dimnessOf(state);
  uniforms.set({
    toLight,
    wind,
    cover,
    light: lightOnClouds(state),
    gain: cloudGain(cover),
    threshold: cloudThreshold(cover),
    overcast: smoothstep(0.6, 1, cover),
    base: weather?.cloudBase ?? 0,
    drift: weather?.drift ?? [0, 0],
    rain: weather?.rain ?? 0,
    wetness: weather?.wetness ?? 0,
    hasHeavens: heavens !== undefined,
    toSun: heavens?.toSun ?? toLight,
    toMoon: heavens?.toMoon ?? toLight,
    night: moonlight * night,
    adaptation: moonlight * dusk * (1 + smoothstep(-0.2, -0.05, heavens?.toSun[1] ?? 1)),
    dimness: [dusk, night],
    starAxes: heavens?.starAxes.flatMap((axis) => [...axis, 0]) ?? [],
  });
}
