export { type InputOptions, input } from './plugin.js';
export { showTouchControls, type TouchControlOptions } from './touch-controls.js';
