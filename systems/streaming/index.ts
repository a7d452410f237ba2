export type { GroundHit } from '../../assets/world/raycast.js';
export { ChunkFailed, StreamingWarning } from './events.js';
export type { Brush } from './live-edits.js';
export { type StreamingOptions, streaming } from './plugin.js';
export type { StreamingSettings } from './settings.js';
export { type StreamedWorld, Streaming, type StreamingProgress } from './streamer.js';
