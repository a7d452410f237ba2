export { type InputOptions, input } from './plugin.js';
