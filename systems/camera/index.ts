export { type ScreenPoint, screenRay, worldToScreen } from '../../components/projection.js';
export { cameraRelative } from './aim.js';
export { type Picked, type PickOptions, pick } from './pick.js';
export { cameras } from './plugin.js';
