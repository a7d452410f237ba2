import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Mist, dust or smoke in a shape that is centred on its entity, and turns and scales with it. Volumes that overlap add up. */
export const FogVolume = defineComponent(
  'FogVolume',
  {
    shape: field.choice(['box', 'ellipsoid']),
    /** In metres. */
    size: field.vec3([10, 10, 10], { min: 0, unit: 'm' }),
    /** The share of light that it takes in each metre. */
    density: field.number(0.1, { min: 0, max: 100 }),
    /** The share of that light which it scatters: white for mist, and dark for smoke. */
    color: field.color(),
    /** The metres inside its surface over which it fades in. */
    blend: field.number(1, { min: 0, unit: 'm' }),
    /** The metres of climb from its bottom that thin it by a factor of e. With 0, it is even. */
    falloff: field.number(0, { min: 0, unit: 'm' }),
  },
  { requires: [Transform] },
);
