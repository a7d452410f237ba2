export { PARTICLE_PRESETS } from '../../assets/particles/presets.js';
export { particles } from './plugin.js';
