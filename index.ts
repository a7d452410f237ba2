export type { Box } from './assets/geometry/bounds.js';
export { INSTANCE, type InstanceShape, type ShapeLevel } from './assets/geometry/instances.js';
export type { Liquid } from './assets/geometry/liquid.js';
export type {
  Material,
  Pixels,
  RadiancePixels,
  SurfaceFunction,
  Texture,
  VertexFunction,
  Wrap,
} from './assets/geometry/material.js';
export { SURFACE_TILE_METRES } from './assets/geometry/material.js';
export type { MeshData } from './assets/geometry/mesh.js';
export type { MeshArrayOptions, MeshArrays } from './assets/geometry/mesh-from-arrays.js';
export { meshFromArrays } from './assets/geometry/mesh-from-arrays.js';
export type { PhysicalProperties } from './assets/geometry/physical.js';
export { type RenderTexture, renderTexture } from './assets/geometry/render-texture.js';
export type { CylinderOptions, SphereOptions } from './assets/geometry/shapes.js';
export { boxMesh, capsuleMesh, cylinderMesh, planeMesh, sphereMesh } from './assets/geometry/shapes.js';
export type {
  Flipbook,
  ParticleBurst,
  ParticleEffect,
  ParticlePresetName,
  ParticleSource,
} from './assets/particles/effect.js';
export type { HeightField } from './assets/terrain/height-field.js';
export type { TerrainSignature } from './assets/terrain/signature.js';
export type { LevelWater } from './assets/terrain/waters.js';
export type { SampleWindow } from './assets/terrain/window.js';
export type { BuiltLayer, Chunk, ChunkInfo, LayerAssets } from './assets/world/chunk.js';
export { type LoadedChunk, type LoadedLayer, type SolidPart, solidPartsOf } from './assets/world/chunk.js';
export type { ChunkAddress } from './assets/world/grid.js';
export type {
  Art,
  ArtLibrary,
  ChunkBuild,
  ChunkInputs,
  ChunkPart,
  LayerBuilder,
  LayerContent,
  LayerModule,
  ObstructionBuild,
} from './assets/world/layers/layer.js';
export type { AnimationLayer, BlendPoint, BlendSpace, Playback } from './components/animation.js';
export { ClipEventReached, ClipFinished } from './components/animation.js';
export { type Sound, SoundEnded, type SoundSamples } from './components/audio.js';
export { BiomeChanged, type BiomeState, Biomes } from './components/biome.js';
export * from './components/built-in.js';
export { CameraCut, Viewport } from './components/camera.js';
export type { AnimationState, StateTransition } from './components/characters.js';
export {
  type ChunkLayer,
  type ChunkLayerSet,
  ChunkLayers,
  type ChunkSpawn,
  defineChunkLayer,
} from './components/chunk-layers.js';
export {
  Ground,
  GroundChanged,
  type GroundDetail,
  type GroundGrid,
  type GroundPage,
  type GroundPages,
  type GroundPatch,
  type GroundQueries,
  type GroundSource,
  type GroundSurvey,
} from './components/ground.js';
export { type Binding, Input, type InputDevice, type InputState } from './components/input.js';
export { type NavPost, type NavPostSource, NavPosts, NavPostsChanged } from './components/nav-posts.js';
export type { NavQueryOptions, NearestPointOptions, RandomPointOptions } from './components/navigation.js';
export {
  NavArrived,
  type NavCrossing,
  NavFailed,
  type NavFailure,
  Navigation,
  type NavigationQueries,
  NavLinkEntered,
  NavLinkExited,
} from './components/navigation.js';
export {
  type Collision,
  CollisionEnded,
  CollisionStarted,
  Physics,
  type PhysicsHit,
  type PhysicsRayOptions,
  type PhysicsWorld,
  type QueryShape,
  type TriggerCrossing,
  TriggerEntered,
  TriggerExited,
} from './components/physics.js';
export { lookAt, parentOf, worldMatrixOf } from './components/pose.js';
export { CaptureProbe, SceneryChanged } from './components/probe.js';
export {
  type ComputeOptions,
  type DrawOptions,
  type FrameInput,
  type Frustum,
  type LightPart,
  type LightRole,
  RENDER_PHASES,
  type RenderFeature,
  type RenderFeatureList,
  RenderFeatures,
  type RenderFrame,
  type RenderPass,
  type RenderPhase,
  type RenderTarget,
  type Shader,
  type TargetHistory,
} from './components/render-features.js';
export {
  type LoadScope,
  type SavedState,
  type SavedStateRegistry,
  SavedStates,
  type SaveScope,
} from './components/saved.js';
export { type ScreenEffectOptions, screenEffect } from './components/screen-effect.js';
export type { SkyImage } from './components/sky.js';
export { type SkyCanvas, type SkyChange, SkyCover } from './components/sky-cover.js';
export { sunOf } from './components/sun.js';
export type { WorldMatrixState } from './components/transform.js';
export { WorldMatrices } from './components/transform.js';
export { type WaterSample, waterAt } from './components/water-query.js';
export { windOf } from './components/wind.js';
export type { App, Plugin, SettleOptions } from './engine/app/app.js';
export type { ClockOptions } from './engine/app/clock.js';
export type { Stage, System, SystemContext, SystemOrder } from './engine/app/schedule.js';
export { STAGES } from './engine/app/schedule.js';
export { type Check, check } from './engine/check/check.js';
export { is, type NumberRange, type ObjectRules } from './engine/check/is.js';
export { type Changes, type ChangeTracker, type TrackChangesOptions, trackChanges } from './engine/ecs/changes.js';
export type { ComponentOptions } from './engine/ecs/component.js';
export {
  type Columns,
  type Component,
  type ComponentInit,
  type ComponentType,
  defineComponent,
  type FieldInputs,
  type Schema,
  type Store,
  type Values,
} from './engine/ecs/component.js';
export type {
  BooleanField,
  EntityField,
  IntegerField,
  NumberField,
  ObjectField,
  VectorField,
} from './engine/ecs/field.js';
export { type Field, type FieldDescription, type FieldKind, type FieldOptions, field } from './engine/ecs/field.js';
export type { Entity, EntityHandle, EntityRef } from './engine/ecs/handle.js';
export { defineEvent, defineResource, type EventReader, type EventType, type Resource } from './engine/ecs/keys.js';
export type { QueryTerm, Without } from './engine/ecs/query.js';
export { without } from './engine/ecs/query.js';
export { World } from './engine/ecs/world.js';
export { ScarpError, type ScarpErrorCode } from './engine/errors.js';
export { immutable } from './engine/immutable.js';
export { seededRandom } from './engine/math/hash.js';
export type { Ray, RayHit } from './engine/math/ray.js';
export type { Region, Vec2, Vec3, Vec4 } from './engine/math/types.js';
export { type AppOptions, createApp } from './systems/create-app.js';
export { DebugLines, type DebugPen, type LineStyle } from './systems/render/lines/debug-lines.js';
