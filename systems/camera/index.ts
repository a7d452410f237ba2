export { cameras } from './plugin.js';
export { type Ray, type ScreenPoint, screenRay, worldToScreen } from './projection.js';
