export {
  type Clip,
  type ClipTrack,
  createClip,
  type SettingTrack,
  TRACK_INTERPOLATIONS,
  TRACK_PROPERTIES,
  type TrackOptions,
} from '../../assets/formats/models/clip.js';
export { type PlayOptions, playClip } from './play.js';
export { type LayerOptions, playLayer } from './play-layer.js';
export { animation } from './plugin.js';
