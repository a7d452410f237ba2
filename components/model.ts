import type { Model, ModelPart } from '../assets/formats/models/model.js';
import { isMesh } from '../assets/geometry/checks.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityHandle } from '../engine/ecs/handle.js';
import { defineResource } from '../engine/ecs/keys.js';
import { Transform } from './transform.js';

const isModel = is.where('a model, as from loadModel()', (model) => Array.isArray((model as Model | null)?.nodes));

/** On the entity that `spawnModel` returns. It keeps the model in the cache for as long as it lives. */
export const ModelRoot = defineComponent(
  'ModelRoot',
  {
    model: field.asset<Model | null>(null, 'model', isModel),
    /** The entity of each of the model's nodes. */
    nodes: field.object<readonly EntityHandle[]>([], is.list(field.entity())),
  },
  { requires: [Transform] },
);

/** On each part of a model that has a skin or morph targets. */
export const Deformable = defineComponent('Deformable', {
  part: field.asset<ModelPart | null>(
    null,
    'model part',
    is.object({ mesh: isMesh }, { required: ['mesh'], open: true }),
  ),
  /** The entity with the `ModelRoot`. */
  root: field.entity(),
});

/** The nodes that `findModelNode` has handed to the game, which may read or write them at any time. */
export const HeldNodes = defineResource('HeldNodes', { create: () => new WeakSet<EntityHandle>() });
