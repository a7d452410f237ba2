export type { Ray, RayHit } from '../../engine/math/ray.js';
export * from '../materials/index.js';
export { type CanyonLayout, describeCanyon, type GenerateOptions, generateTerrain } from './generate/index.js';
export { extentOf, type HeightField, heightAt } from './height-field.js';
export { normalAt, raycastField } from './raycast.js';
