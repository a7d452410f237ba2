export { INSTANCE, type InstanceShape, type ShapeLevel } from './assets/geometry/instances.js';
export type { Material, Pixels, RadiancePixels, SurfaceFunction, Texture } from './assets/geometry/material.js';
export type { MeshData } from './assets/geometry/mesh.js';
export { meshFromArrays } from './assets/geometry/mesh-from-arrays.js';
export { boxMesh, capsuleMesh, cylinderMesh, planeMesh, sphereMesh } from './assets/geometry/shapes.js';
export type { HeightField } from './assets/terrain/height-field.js';
export { Animator, ClipFinished, MorphWeights } from './components/animation.js';
export { Camera, CameraCut, Viewport } from './components/camera.js';
export { FlyCamera, FollowCamera, OrbitCamera, TopDownCamera } from './components/camera-rigs.js';
export { CliffPatch } from './components/cliff-patch.js';
export { DebugLines, type DebugPen, type LineStyle } from './components/debug-lines.js';
export { Ground, GroundChanged, GroundPart, SceneryChanged } from './components/ground.js';
export { type Binding, Input, type InputState } from './components/input.js';
export { AreaLight, DirectionalLight, PointLight, SpotLight } from './components/lights.js';
export { InstancedMesh, Mesh } from './components/mesh.js';
export {
  NavAgent,
  NavArrived,
  NavFailed,
  type NavFailure,
  Navigation,
  type NavigationQueries,
  NavObstacle,
} from './components/navigation.js';
export {
  CharacterController,
  Collider,
  type Collision,
  CollisionEnded,
  CollisionStarted,
  Physics,
  type PhysicsHit,
  type PhysicsRayOptions,
  type PhysicsWorld,
  RigidBody,
  type TriggerCrossing,
  TriggerEntered,
  TriggerExited,
} from './components/physics.js';
export { lookAt, worldMatrixOf } from './components/pose.js';
export { CaptureProbe, ReflectionProbeVolume } from './components/probe.js';
export { Saved } from './components/saved.js';
export { Sky, type SkyImage } from './components/sky.js';
export { StreamingAnchor, Terrain } from './components/terrain.js';
export { Interpolated, Parent, Transform, WorldMatrices } from './components/transform.js';
export { Water } from './components/water.js';
export type { App, Plugin } from './engine/app/app.js';
export type { Stage, System, SystemContext, SystemOrder } from './engine/app/schedule.js';
export {
  type Component,
  type ComponentInit,
  type ComponentType,
  defineComponent,
  type FieldInputs,
  type Schema,
  type Store,
  type Values,
} from './engine/ecs/component.js';
export { type Field, field } from './engine/ecs/field.js';
export type { Entity, EntityHandle, EntityRef } from './engine/ecs/handle.js';
export { defineEvent, defineResource, type EventReader, type EventType, type Resource } from './engine/ecs/keys.js';
export { without } from './engine/ecs/query.js';
export { World } from './engine/ecs/world.js';
export { ScarpError, type ScarpErrorCode } from './engine/errors.js';
export { seededRandom } from './engine/math/hash.js';
export type { Ray, RayHit } from './engine/math/ray.js';
export type { Region, Vec2, Vec3, Vec4 } from './engine/math/types.js';
export { type AppOptions, createApp } from './systems/create-app.js';
