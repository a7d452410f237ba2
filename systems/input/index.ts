export { type InputOptions, input } from './plugin.js';
export { promptFor } from './prompts.js';
export { showTouchControls, type TouchControlOptions } from './touch-controls.js';
