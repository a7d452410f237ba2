export { type CliffAt, fieldSurface } from './field-surface.js';
export { meshSurface } from './mesh-surface.js';
export { reseatRocks } from './reseat.js';
export type { RockSet } from './rock-set.js';
export { prepareRocks } from './sets/artist.js';
export { builtInRocks } from './sets/built-in.js';
export { type StackOptions, stackReach, stackRocks } from './stack.js';
export { isStackStyle, STACK_STYLES, type StackStyle } from './style.js';
