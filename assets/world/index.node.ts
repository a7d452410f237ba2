export { type BakeOptions, type BakeResult, bakeWorld } from './bake/bake.node.js';
export { FORMAT_VERSION } from './tileset/manifest.js';
