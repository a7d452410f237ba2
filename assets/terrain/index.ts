export * from '../materials/index.js';
export { ROCK_KINDS } from '../materials/kinds.js';
export { type CanyonLayout, type CanyonOptions, describeCanyon, generateTerrain } from './generate/index.js';
export { extentOf, heightAt } from './height-field.js';
export { normalAt, raycastField } from './raycast.js';
export type {
  ErosionSettings,
  LakeSettings,
  LandSettings,
  PlotPlan,
  RiverPlan,
  RoadPlan,
  ShapePlan,
  StreamSettings,
} from './shaping/plans.js';
export { checkShapes, type ShapeOptions, shapeTerrain } from './shaping/shape-terrain.js';
export type { GroundFeature, Lake, Shaping } from './shaping/shaping.js';
