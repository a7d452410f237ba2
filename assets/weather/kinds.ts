import { is } from '../../engine/check/is.js';

/** The share of the sky that is clouded, and how hard it rains, each from 0 to 1. */
export interface WeatherKind {
  readonly clouds: number;
  readonly rain: number;
}

/** Values for `Weather`, by name. */
export const WEATHERS = {
  clear: { clouds: 0, rain: 0 },
  fair: { clouds: 0.25, rain: 0 },
  cloudy: { clouds: 0.6, rain: 0 },
  overcast: { clouds: 1, rain: 0 },
  rain: { clouds: 1, rain: 0.5 },
  storm: { clouds: 1, rain: 1 },
} as const satisfies Record<string, WeatherKind>;

/** The name of a built-in kind of weather. */
export type WeatherName = keyof typeof WEATHERS;

/** A biome's usual weather. */
export interface BiomeWeather extends Partial<WeatherKind> {
  /** As for `Weather`. */
  readonly cloudBase?: number;
  /** As for `Sky`. */
  readonly haze?: number;
}

const share = is.number({ min: 0, max: 1 });

export const isBiomeWeather = is.object<BiomeWeather>({
  clouds: share,
  rain: share,
  cloudBase: is.number(),
  haze: is.number({ min: 0, max: 100 }),
});
