import { Animator } from '../../components/animation.js';
import { ModelRoot } from '../../components/model.js';
import type { ComponentBatch } from '../../engine/ecs/batch.js';
import type { Values } from '../../engine/ecs/component.js';
import { type ComponentValues, defaultsOf } from './snapshot.js';
import { rowOf } from './tables.js';

/** The models that saves have brought. One that is there by value cannot be named, so it is saved again at any size. */
export const modelsFromSaves = new WeakSet<object>();

/** Why one of some entities does not fit its model. */
export function findModelMisfit(batches: readonly ComponentBatch[]): string | undefined {
  const byPlace = new Map<number, ComponentValues>();
  for (const batch of batches) {
    const { component, places } = batch;
    if (component !== ModelRoot && component !== Animator) continue;
    for (let row = 0; row < places.length; row++) {
      const values = { ...defaultsOf(component), ...rowOf(batch, row) };
      byPlace.set(places[row], (byPlace.get(places[row]) ?? new Map()).set(component, values));
    }
  }
  return [...byPlace.values()].map(modelMisfit).find(Boolean);
}

/** Why an entity does not fit its model, as after an edit to that. It would be drawn with the wrong joints, or throw. */
function modelMisfit(components: ComponentValues): string | undefined {
  const { model, nodes = [] } = (components.get(ModelRoot) ?? {}) as Partial<Values<typeof ModelRoot.schema>>;
  if (!model) return undefined;
  if (nodes.length !== model.nodes.length) {
    return `it holds a model of ${nodes.length} nodes, which now has ${model.nodes.length}.`;
  }
  const animator = components.get(Animator) as Values<typeof Animator.schema> | undefined;
  if (!animator) return undefined;
  const known = [
    null,
    ...[...model.clips, ...animator.clips].map(({ name }) => name),
    ...Object.keys(animator.blendSpaces),
  ];
  const blended = Object.values(animator.blendSpaces).flat();
  const lost = [animator, ...animator.fadingOut, ...animator.layers, ...blended].find(
    ({ clip }) => !known.includes(clip),
  );
  return lost && `it plays the clip "${lost.clip}", which its model does not have.`;
}
