import { SHAPE_CHECKS, SHAPE_DEFAULTS } from '../assets/terrain/shaping/plans.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { Vec2 } from '../engine/math/types.js';
import { Transform } from './transform.js';

const { road, river, plot } = SHAPE_DEFAULTS;
const points = field.object<readonly Vec2[]>(
  [
    [0, 0],
    [0, 20],
  ],
  SHAPE_CHECKS.points,
);
const width = (metres: number) => field.number(metres, { min: 1, max: 200, unit: 'm' });
const layer = (name: string) => ({
  ...field.object<string | null>(name, SHAPE_CHECKS.layer),
  kind: 'text' as const,
  nullable: true,
});

/** A road along a spline. It is cut into the ground and banked up over it, is kept clear, and is cheap for agents to walk. */
export const Road = defineComponent(
  'Road',
  {
    /** The x and z of the points that it passes through, in the entity's own space. Its heights follow the ground. */
    points,
    width: width(road.width),
    /** It is made no steeper than this, as far as `maxCut` allows. */
    maxSlope: field.number(road.maxSlope, { min: 0, max: 60, unit: '°' }),
    /** How far under or over the land it may lie for the sake of `maxSlope`. */
    maxCut: field.number(road.maxCut, { min: 0, max: 30, unit: 'm' }),
    /** The biome's ground layer that it is paved with, or null to leave the ground's own. */
    layer: layer(road.layer),
  },
  { requires: [Transform], plugin: 'streaming' },
);

/** A river along a spline. It runs from its higher end in a bed of its own, and cuts through whatever is in its way. */
export const River = defineComponent(
  'River',
  {
    /** The x and z of the points that it passes through, in the entity's own space. Its heights follow the ground. */
    points,
    /** On average. */
    width: width(river.width),
    /** In its middle. Agents wade up to 0.5 m. */
    depth: field.number(river.depth, { min: 0.1, max: 30, unit: 'm' }),
    /** The biome's ground layer of its bed, or null to leave the ground's own. */
    layer: layer(river.layer),
  },
  { requires: [Transform], plugin: 'streaming' },
);

/** Levels a building's plot at the height of its `Transform`, and keeps it clear. */
export const Footprint = defineComponent(
  'Footprint',
  {
    /** Along the entity's own x and z, centred on it. */
    size: field.vec2([10, 10], { above: 0, unit: 'm' }),
    /** The x and z of its corners in the entity's own space, in place of `size`. */
    outline: field.nullable(
      field.object<readonly Vec2[]>(
        [
          [-5, -5],
          [5, -5],
          [0, 5],
        ],
        SHAPE_CHECKS.outline,
      ),
    ),
    /** The biome's ground layer that covers it, or null to leave the ground's own. */
    layer: layer(plot.layer),
  },
  { requires: [Transform], plugin: 'streaming' },
);
