import { DEEP_WATER_COLOR, GENTLE_RIPPLES } from '../assets/materials/water-defaults.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Level water at the height of its `Transform`. It covers the terrain that lies below that level. */
export const Water = defineComponent(
  'Water',
  {
    /** Metres along x and z, centred on the entity. Zero means no limit along that axis. */
    size: field.vec2([0, 0], { min: 0, unit: 'm' }),
    /** The linear colour of deep water. Shallows fade to the colour of the bed. */
    color: field.color(DEEP_WATER_COLOR),
    /** From 0, a still mirror, to 1, a choppy surface that blurs what it reflects. */
    ripples: field.number(GENTLE_RIPPLES, { min: 0, max: 1 }),
  },
  { requires: [Transform], plugin: 'streaming' },
);
