// Scarp's components. The main entry exports these, and so a save knows each by its name without being told.
export { Still } from '../engine/ecs/still.js';
export { Animator, MorphWeights } from './animation.js';
export { Camera } from './camera.js';
export { FlyCamera, FollowCamera, OrbitCamera, TopDownCamera } from './camera-rigs.js';
export { CliffPatch } from './cliff-patch.js';
export { FogVolume } from './fog.js';
export { GroundPart } from './ground.js';
export { AreaLight, DirectionalLight, PointLight, SpotLight } from './lights.js';
export { InstancedMesh, Mesh } from './mesh.js';
export { Deformable, ModelRoot } from './model.js';
export { NavAgent, NavObstacle } from './navigation.js';
export { CharacterController, Collider, RigidBody } from './physics.js';
export { ReflectionProbeVolume } from './probe.js';
export { Saved } from './saved.js';
export { Sky } from './sky.js';
export { StreamingAnchor, Terrain } from './terrain.js';
export { Interpolated, Parent, Transform } from './transform.js';
export { Water } from './water.js';
