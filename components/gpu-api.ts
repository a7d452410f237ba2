/**
 * The device, and the bindings, buffers and passes that render features and the renderer itself are made of.
 * @experimental
 * @module
 */
export { prodUntil } from '#platform/engine/gpu/api';
export { Bindings, pipelineLayout, type Resources, type Slot, type Slots, slot } from '../engine/gpu/bindings.js';
export { BUFFER, COLOR_CHANNELS, MAP_READ, STAGE, TEXTURE } from '../engine/gpu/flags.js';
export { Gpu, type GpuOptions } from '../engine/gpu/gpu.js';
export { GrowingBuffer } from '../engine/gpu/growing-buffer.js';
export { runTimed } from '../engine/gpu/pass-timer.js';
export {
  type Attachment,
  BLENDS,
  ComputePass,
  type Constants,
  type Dispatch,
  type Draw,
  type DrawCounts,
  type DrawDefinition,
  DrawPass,
  type PassDefinition,
  pipelineVariant,
  type Workgroups,
} from '../engine/gpu/passes.js';
export { readTexture, takeBytes } from '../engine/gpu/readback.js';
export { Shared, undoOnThrow } from '../engine/gpu/shared.js';
export { blank, linearSampler, nearestSampler } from '../engine/gpu/stock.js';
export {
  type GpuTexture,
  TEXTURE_FORMATS,
  type TextureFormat,
  type TextureOptions,
  type TexturePart,
} from '../engine/gpu/texture.js';
export { Struct, type StructMember, type StructMembers, Uniforms, type UniformsOf } from '../engine/gpu/uniforms.js';
export { CreateDeformer, type Deformed, type DeformedMesh, type Deformer, type VertexProgram } from './deformer.js';
export { type ImageUpload, imageUploads } from './image-uploads.js';
export { createMipmapped, fillMipmaps, uploadImage } from './images.js';
export { type SurfaceBindings, surfaceBindings } from './surface-bindings.js';
