export { LAMP_WGSL } from '../lamps/falloff.wgsl.js';
export type { CasterListener } from './caster-changes.js';
export { CasterPass, type CasterShader } from './caster-pass.js';
export { NearLamps } from './near-lamps.js';
export { type RenderScene, sceneOf } from './render-scene.js';
export { SceneView } from './scene-view.js';
