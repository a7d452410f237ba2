export { type ReseatOptions, reseatRocks } from './reseat.js';
export { builtInRocks, prepareRocks, type RockSet } from './rock-set.js';
export { type StackOptions, stackReach, stackRocks } from './stack.js';
export { type RockSetName, STACK_STYLES, type StackStyle, stackStyleSchema } from './style.js';
export { type CliffAt, fieldSurface, meshSurface, type StackSurface } from './surface.js';
