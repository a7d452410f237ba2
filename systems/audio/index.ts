export { type AudioOptions, audio } from './plugin.js';
export { type MusicOptions, type PlayOptions, Sounds, type SoundsState } from './sounds.js';
