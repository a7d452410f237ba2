export * from '../materials/index.js';
export { type CanyonLayout, type CanyonOptions, describeCanyon, generateTerrain } from './generate/index.js';
export { extentOf, heightAt } from './height-field.js';
export { normalAt, raycastField } from './raycast.js';
