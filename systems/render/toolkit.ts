import { isColor, isTexture } from '../../assets/geometry/checks.js';
import { INSTANCE, INSTANCE_VALUES, instanceCount } from '../../assets/geometry/instances.js';
import { SURFACE_TILE_METRES } from '../../assets/geometry/material.js';
import { FogVolume } from '../../components/fog.js';
import { createMipmapped, fillMipmaps } from '../../components/images.js';
import { AreaLight, PointLight, SpotLight } from '../../components/lights.js';
import { Mesh } from '../../components/mesh.js';
import { Parent, SceneGraph, WorldMatrices } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import { Bindings, slot } from '../../engine/gpu/bindings.js';
import { BUFFER, MAP_READ, TEXTURE } from '../../engine/gpu/flags.js';
import { GrowingBuffer } from '../../engine/gpu/growing-buffer.js';
import { ComputePass, DrawPass, pipelineVariant } from '../../engine/gpu/passes.js';
import { takeBytes } from '../../engine/gpu/readback.js';
import { Shared } from '../../engine/gpu/shared.js';
import { blank, linearSampler } from '../../engine/gpu/stock.js';
import { Struct, Uniforms } from '../../engine/gpu/uniforms.js';
import { clamp, RADIANS_PER_DEGREE, smoothstep } from '../../engine/math/scalar.js';
import { Frame } from './frame.js';
import { PHASES_WGSL, SKY, SUNLIGHT_WGSL } from './lighting/atmosphere.js';
import { stepUp } from './lighting/cascades.js';
import { FACES_SLOT, FILL_CUBE_WGSL, facesOf } from './lighting/cubes.js';
import { SUN_RADIUS } from './lighting/direct.wgsl.js';
import { directionalLights } from './lighting/lights.js';
import { LIGHTING_WGSL, SHADING_WGSL } from './lighting/shading.wgsl.js';
import { ShadowMap } from './lighting/shadow-map.js';
import { blending, lamps } from './on-demand.js';
import { UPSAMPLE_WGSL } from './passes/deferred.js';
import { buildHiZ } from './passes/hi-z.js';
import { GATHERED, SCREEN_WGSL } from './passes/screen.wgsl.js';
import { MARCH_WGSL } from './passes/ssr.js';
import { PRESETS } from './quality.js';
import { CASTS, fittingScale, halfSize } from './scene/culling.js';
import { NEEDS } from './scene/materials.js';
import { INDEX_BITS, INSTANCE_WGSL, instanceStride, LEVEL_FADE_STEPS } from './scene/mesh.wgsl.js';
import { drawLists, ITEM_BYTES, SHADOW, VARIANT } from './scene/pipelines.js';
import { MAPS, MOST_MAPS } from './scene/program.js';
import { RECORD as CHANGE_RECORD } from './scene/shadow-changes.js';
import { MATH_WGSL, OBJECT_WGSL, VIEW_WGSL } from './shaders/common.wgsl.js';
import { BAKED, BLENDED_MOTION, DEPTH, RADIANCE, SURFACE } from './targets.js';
import { CELL_METRES, FITTING_OFFSET_METRES, JITTER_FRAMES, VIEW, View } from './view.js';

/** What is `lent`. */
export const toolkit = {
  isColor,
  isTexture,
  FogVolume,
  Struct,
  Uniforms,
  smoothstep,
  PHASES_WGSL,
  SUNLIGHT_WGSL,
  SKY,
  FACES_SLOT,
  FILL_CUBE_WGSL,
  facesOf,
  directionalLights,
  AreaLight,
  PointLight,
  SpotLight,
  WorldMatrices,
  withRoom,
  BUFFER,
  takeBytes,
  GrowingBuffer,
  clamp,
  RADIANS_PER_DEGREE,
  check,
  is,
  Bindings,
  slot,
  ComputePass,
  DrawPass,
  pipelineVariant,
  blank,
  linearSampler,
  LIGHTING_WGSL,
  SHADING_WGSL,
  blending,
  UPSAMPLE_WGSL,
  buildHiZ,
  GATHERED,
  SCREEN_WGSL,
  MARCH_WGSL,
  PRESETS,
  drawLists,
  SHADOW,
  CHANGE_RECORD,
  FITTING_OFFSET_METRES,
  View,
  halfSize,
  fittingScale,
  stepUp,
  createMipmapped,
  fillMipmaps,
  JITTER_FRAMES,
  ShadowMap,
  SUN_RADIUS,
  MAPS,
  MOST_MAPS,
  BAKED,
  BLENDED_MOTION,
  DEPTH,
  RADIANCE,
  SURFACE,
  Frame,
  TEXTURE,
  MATH_WGSL,
  CELL_METRES,
  CASTS,
  VARIANT,
  NEEDS,
  MAP_READ,
  SURFACE_TILE_METRES,
  Mesh,
  Parent,
  SceneGraph,
  INSTANCE,
  INSTANCE_VALUES,
  instanceCount,
  ScarpError,
  Shared,
  instanceStride,
  ITEM_BYTES,
  INDEX_BITS,
  INSTANCE_WGSL,
  LEVEL_FADE_STEPS,
  OBJECT_WGSL,
  VIEW,
  VIEW_WGSL,
  lamps,
};
