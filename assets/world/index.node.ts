export { type BakeOptions, type BakeResult, bakeWorld } from './bake/bake.node.js';
