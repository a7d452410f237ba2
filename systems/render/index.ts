export {
  QUALITIES,
  type Quality,
  RenderSettings,
  type RenderSettingsState,
  VIEWS,
  type ViewName,
} from '../../components/render-settings.js';
export { captureFrame, finishFrames, settleScene } from './capture.js';
export { LocalExposure, type LocalExposureState, localExposure } from './exposure/local.js';
export { AutoExposure, type AutoExposureState, autoExposure } from './exposure/plugin.js';
export type { Canvas } from './output.js';
export { type RenderingOptions, rendering } from './plugin.js';
export * from './scene-access/index.js';
export { DeviceLost } from './session.js';
