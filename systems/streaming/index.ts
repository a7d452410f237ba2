export type { CliffBrush } from '../../assets/cliffs/paint.js';
export type { CliffRule } from '../../assets/cliffs/patches/masks.js';
export type { Brush } from '../../assets/terrain/sculpt.js';
export type { GroundHit } from '../../assets/world/raycast.js';
export type { ChunkSquare } from './chunk-entities.js';
export { ChunkFailed, StreamingWarning } from './events.js';
export { type StreamingOptions, streaming } from './plugin.js';
export type { StreamingSettings } from './settings.js';
export { type StreamedWorld, Streaming, type StreamingProgress } from './streamed-world.js';
