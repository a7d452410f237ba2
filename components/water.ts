import {
  DEEP_WATER_COLOR,
  GENTLE_RIPPLES,
  LAKE_CLARITY_METRES,
  WAVE_BEARING,
} from '../assets/materials/water-defaults.js';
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
    /** The depth at which about a third of the bed's colour is left. */
    clarity: field.number(LAKE_CLARITY_METRES, { above: 0, unit: 'm' }),
    /** The height of the larger waves, from trough to crest. They lift the surface and what floats, and break on shores. */
    waves: field.number(0, { min: 0, max: 12, unit: 'm' }),
    /** Where waves and ripples travel to, in degrees: 0 is north (-z), and 90 is east. */
    bearing: field.angle(WAVE_BEARING),
    /** A sea goes on past the edge of the map, to the horizon. Other water ends there. */
    sea: field.boolean(),
    /** For a map whose sea bed is flat and shallow: the depth at which water looks bottomless. Zero means none. */
    floor: field.number(0, { min: 0, unit: 'm' }),
  },
  { requires: [Transform], plugin: 'streaming' },
);

/** Lets `waterAt` find this entity's `Mesh`, whose material is a liquid, so that things float on it. */
export const WaterSurface = defineComponent('WaterSurface', {}, { requires: [Transform] });

/** Floats a dynamic `RigidBody` or a `CharacterController` on any water, and carries it with the flow. */
export const Buoyant = defineComponent(
  'Buoyant',
  {
    /** As a share of water's, whatever its mass. That share of it lies under the surface, and above 1 it sinks. */
    density: field.number(0.5, { min: 0.05, max: 100 }),
    /** The sides of the box that displaces water, as for a boat of several colliders. Null: that round its own `Collider`. */
    size: field.nullable(field.vec3([1, 1, 1], { min: 0, unit: 'm' })),
    /** The rate, per second, at which it takes on the water's velocity while it floats. */
    drag: field.number(2, { min: 0, max: 60, unit: '1/s' }),
  },
  { requires: [Transform], plugin: 'physics' },
);
