import type { Model, ModelPart } from '../assets/formats/models/model.js';
import { isMesh } from '../assets/geometry/checks.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityHandle, EntityRef } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import { Transform } from './transform.js';

const isModel = is.where('a model, as from loadModel()', (model) => Array.isArray((model as Model | null)?.nodes));

/** On the entity that `spawnModel` returns. It keeps the model in the cache for as long as it lives. */
export const ModelRoot = defineComponent(
  'ModelRoot',
  {
    model: field.asset<Model | null>(null, 'model', isModel),
    /** The entity of each of the model's nodes. */
    nodes: field.object<readonly EntityHandle[]>([], is.list(field.entity())),
    /** The entities of the parts that follow a node's first, in order. The first is on the node's own. */
    laterParts: field.object<readonly EntityHandle[]>([], is.list(field.entity())),
  },
  { requires: [Transform] },
);

/** The parts of a spawned model whose entities are alive. */
export function spawnedParts(world: World, root: EntityRef): { entity: EntityHandle; node: number; part: ModelPart }[] {
  // Not by `get`, after which the model is posed in every frame.
  const { entity: at } = world.handle(root);
  const columns = world.columns(ModelRoot);
  const [model, nodes, laterParts] = [columns.model[at], columns.nodes[at], columns.laterParts[at]];
  let later = 0;
  return (model?.nodes ?? [])
    .flatMap(({ parts }, node) =>
      parts.map((part, index) => ({ node, part, entity: index === 0 ? nodes[node] : laterParts[later++] })),
    )
    .filter(({ entity }) => entity?.alive);
}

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
