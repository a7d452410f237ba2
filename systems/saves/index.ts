export { loadWorld, modelsInSave } from './load.js';
export type { SaveContents, SaveOptions } from './options.js';
export { saveWorld } from './save.js';
