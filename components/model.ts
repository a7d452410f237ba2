import type { Model, ModelPart } from '../assets/formats/models/model.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityHandle } from '../engine/ecs/handle.js';
import { Transform } from './transform.js';

/** On the entity that `spawnModel` returns. It keeps the model in the cache for as long as it lives. */
export const ModelRoot = defineComponent(
  'ModelRoot',
  {
    model: field.object<Model | null>(null),
    /** The entity of each of the model's nodes. */
    nodes: field.object<readonly EntityHandle[]>([]),
  },
  { requires: [Transform] },
);

/** On each part of a model that has a skin or morph targets. */
export const Deformable = defineComponent('Deformable', {
  part: field.object<ModelPart | null>(null),
  /** The entity with the `ModelRoot`. */
  root: field.entity(),
});
