export { decals } from './plugin.js';
