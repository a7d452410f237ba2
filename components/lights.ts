// Units are those of glTF's KHR_lights_punctual. A white matt surface that faces a light of 1 lux has radiance 1/π.
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Linear r, g, b. */
const color = field.color();
/** The metres at which the light has faded to nothing. With 0, it reaches as far as it can be seen. */
const range = field.number(0, { min: 0, unit: 'm' });
/** Without it, a lamp shines through walls, and costs less. */
const castShadow = field.boolean(true);

/** Shines along its -Z. The first, or the one with a `TimeOfDay`, is the sun: no other of them casts shadows, and a procedural `Sky` follows it. */
export const DirectionalLight = defineComponent(
  'DirectionalLight',
  {
    color,
    /** In lux. The default is full daylight at an exposure of 1. */
    intensity: field.number(6, { min: 0, unit: 'lx' }),
    castShadow: field.boolean(true),
    /** The most metres from the camera that the cascades reach. Less is sharper. Beyond, shadows are coarse. */
    shadowDistance: field.number(4000, { min: 0.01, unit: 'm' }),
  },
  { requires: [Transform] },
);

/** A light that shines every way from its entity's position. */
export const PointLight = defineComponent(
  'PointLight',
  {
    color,
    /** In candela. */
    intensity: field.number(10, { min: 0, unit: 'cd' }),
    range,
    castShadow,
  },
  { requires: [Transform] },
);

/** Shines along its -Z. */
export const SpotLight = defineComponent(
  'SpotLight',
  {
    color,
    /** In candela. */
    intensity: field.number(10, { min: 0, unit: 'cd' }),
    range,
    castShadow,
    /** Degrees from the axis at which the light starts to fade. */
    innerAngle: field.angle(0, { min: 0, max: 90 }),
    /** Degrees from the axis at which it is gone. */
    outerAngle: field.angle(45, { min: 0, max: 90 }),
  },
  { requires: [Transform] },
);

/** A glowing shape, which is not itself drawn. A tube lies along its X. A rectangle lies in its XY and faces its -Z. */
export const AreaLight = defineComponent(
  'AreaLight',
  {
    shape: field.choice(['sphere', 'tube', 'rectangle']),
    color,
    /** The radiance of its surface: a mirror shows it as it would show a material of this `emissive`. */
    intensity: field.number(10, { min: 0, unit: 'cd/m²' }),
    range,
    castShadow,
    /** Of a sphere or a tube, in metres. */
    radius: field.number(0.25, { min: 1e-4, unit: 'm' }),
    /** Of a tube or a rectangle, in metres along X. */
    width: field.number(1, { min: 1e-4, unit: 'm' }),
    /** Of a rectangle, in metres along Y. */
    height: field.number(1, { min: 1e-4, unit: 'm' }),
  },
  { requires: [Transform] },
);
