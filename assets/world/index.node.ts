export { type OptimizedModel, type OptimizeOptions, optimizeModel } from '../formats/models/optimize/optimize.node.js';
export { type BakeOptions, type BakeResult, bakeWorld } from './bake/bake.node.js';
