import { isMaterial } from '../assets/geometry/checks.js';
import type { Material } from '../assets/geometry/material.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/**
 * Projects a material down its entity's Y axis, onto the opaque surfaces in a box: a scorch, a footprint or a sign. The top of
 * its image lies towards -Z.
 */
export const Decal = defineComponent(
  'Decal',
  {
    /** It takes the base colour and its alpha, their texture, the normal texture, the roughness and the metalness. */
    material: field.asset<Material>({}, 'material', isMaterial),
    /** Of the box, which is centred on the entity, and turns and scales with it. */
    size: field.vec3([1, 1, 1], { min: 0, unit: 'm' }),
    opacity: field.number(1, { min: 0, max: 1 }),
    /** It fades off surfaces that are turned further than this from its Y axis. */
    steepest: field.angle(70, { min: 0, max: 180 }),
    /** A higher one lies on top. */
    order: field.integer(0),
  },
  { requires: [Transform], plugin: 'decals' },
);
