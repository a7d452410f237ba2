// What follows the scene's changes with light. It is one file to fetch, since each needs the scene's account of them.
export * from './indirect/index.js';
export { refreshVolumes } from './lighting/volume-refresh.js';
