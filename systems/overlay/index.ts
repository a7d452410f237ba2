export { type LabelOptions, labels } from './labels.js';
export { type LoadingScreen, type LoadingScreenOptions, showLoadingScreen } from './loading-screen.js';
