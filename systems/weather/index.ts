/**
 * Time of day, clouds and rain.
 * @module
 */
export { type BiomeWeather, WEATHERS, type WeatherKind, type WeatherName } from '../../assets/weather/kinds.js';
export { sunThroughClouds } from './cloud-shadows.js';
export { weather } from './plugin.js';
