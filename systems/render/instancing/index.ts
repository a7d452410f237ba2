// Instances, and culling on the GPU. Loaded once a scene has an `InstancedMesh`, or many copies of one mesh in view.
export { CullBuffers, cullOnGpu } from './gpu-culling.js';
export { InstanceGroup } from './instance-group.js';
export { InstancePool } from './instance-pool.js';
export { checkValues, interleave } from './instance-values.js';
