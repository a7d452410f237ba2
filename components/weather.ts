import { WEATHERS } from '../assets/weather/kinds.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { DirectionalLight } from './lights.js';
import { Transform } from './transform.js';

/**
 * Makes its entity's `DirectionalLight` the sun by day and the moon by night, and gives the night stars. It sets that
 * light's rotation, colour and intensity, so it belongs on the world's first. The first one counts.
 */
export const TimeOfDay = defineComponent(
  'TimeOfDay',
  {
    /** Solar time: the sun is highest at 12. */
    hour: field.number(10, { min: 0, max: 24, unit: 'h' }),
    /** The game seconds that 24 hours take. With 0, the hour stands still. */
    dayLength: field.number(0, { min: 0, unit: 's' }),
    /** Degrees north of the equator. North is -z. */
    latitude: field.angle(45, { min: -90, max: 90 }),
    /** The day of the year, which sets how long the sun is up. */
    day: field.number(110, { min: 0, max: 366 }),
    /** From 0, a new moon, through 0.5, a full one that rises at sunset, to 1. */
    moonPhase: field.number(0.42, { min: 0, max: 1 }),
    sunlight: field.number(6, { min: 0, unit: 'lx' }),
    /** Of a full moon. It is far brighter than the real one, so that night can be read at the day's exposure. */
    moonlight: field.number(0.55, { min: 0, unit: 'lx' }),
  },
  { requires: [Transform, DirectionalLight], plugin: 'weather' },
);

/** Clouds that drift in the `Wind` and cast shadows, and rain. They take the place of a `Sky`'s clouds. The first one counts. */
export const Weather = defineComponent(
  'Weather',
  {
    /** About the share of the ground that clouds cover. */
    clouds: field.number(WEATHERS.fair.clouds, { min: 0, max: 1 }),
    /** The height of their undersides. Null: above most of the terrain. */
    cloudBase: field.nullable(field.number(1500, { unit: 'm' })),
    /** From 0 to 1, a downpour. */
    rain: field.number(0, { min: 0, max: 1 }),
    /** How wet all that is open to the sky is. Rain raises it, and then it falls back to 0. */
    wetness: field.number(0, { min: 0, max: 1 }),
    /** The game seconds in which soaked ground dries. */
    dryingTime: field.number(120, { above: 0, unit: 's' }),
    /** How far the clouds have drifted along x and z. Set it for another sky. */
    drift: field.vec2([0, 0], { unit: 'm' }),
  },
  { plugin: 'weather' },
);
