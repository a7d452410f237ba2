export { type Clip, type ClipTrack, createClip, type TrackOptions } from '../../assets/formats/models/clip.js';
export { type PlayOptions, playClip } from './play.js';
export { animation } from './plugin.js';
