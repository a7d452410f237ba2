export type {
  Bounds,
  Model,
  ModelCamera,
  ModelLight,
  ModelNode,
  ModelPart,
  ModelProbe,
  ModelScene,
  Pose,
} from '../../assets/formats/models/model.js';
export { ModelRoot } from '../../components/model.js';
export { createModel, type NodeOptions } from './create-model.js';
export { type LoadModelOptions, loadModel } from './load-model.js';
export { findModelNode, type SpawnModelOptions, spawnModel } from './spawn-model.js';
export { selectVariant } from './variants.js';
