import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Shows text, a bar or both over its entity, as HTML. */
export const Label = defineComponent(
  'Label',
  {
    /** It is shown as it is written, and is never read as markup. */
    text: field.text(''),
    /** How full its bar is, or null for none. */
    bar: field.nullable(field.number(1, { min: 0, max: 1 })),
    /** From the entity to the middle of its lower edge, along the world's axes. */
    offset: field.vec3([0, 2, 0], { unit: 'm' }),
    /** It is hidden when further than this from the camera. */
    range: field.number(150, { above: 0, max: Number.POSITIVE_INFINITY, unit: 'm' }),
    /** Whether it shows through the terrain, as a waypoint does. */
    onTop: field.boolean(false),
    /** CSS classes, besides `scarp-label`. */
    className: field.text(''),
  },
  { requires: [Transform], plugin: 'labels' },
);
