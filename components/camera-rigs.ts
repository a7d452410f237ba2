import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Free flight, from wherever the entity's `Transform` has it. It keeps moving while the app is paused. */
export const FlyCamera = defineComponent(
  'FlyCamera',
  {
    /** Metres a second. The wheel changes it. */
    speed: field.number(30, { min: 0 }),
    /** The least height over the terrain, in metres. */
    clearance: field.number(2),
  },
  { requires: [Transform] },
);

/** Circles a point, from wherever the entity's `Transform` has it. */
export const OrbitCamera = defineComponent(
  'OrbitCamera',
  { target: field.vec3(), clearance: field.number(2) },
  { requires: [Transform] },
);
