export * from '../materials/index.js';
export { ROCK_KINDS } from '../materials/kinds.js';
export { type CanyonLayout, type CanyonOptions, describeCanyon, generateTerrain } from './generate/index.js';
export { extentOf, heightAt } from './height-field.js';
export { normalAt, raycastField } from './raycast.js';
