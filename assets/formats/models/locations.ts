// Where the models in memory came from, so that a save can name one in place of holding its vertices and texels.
import type { Model } from './model.js';

export interface LocatedModel {
  readonly model: Model;
  /** As the game gave it, so a relative one still holds when the game has moved. */
  readonly location: string;
}

const known = new Map<WeakRef<Model>, string>();
const collected = new FinalizationRegistry<WeakRef<Model>>((reference) => known.delete(reference));
/** A mesh or a material keeps its model in memory, or a save could not name it for as long as the game uses it. */
const owners = new WeakMap<object, Model>();

export function rememberLocation(model: Model, location: string | URL): void {
  // Such an address lasts for one run, or is as large as the model.
  if (/^(blob|data):/i.test(String(location))) return;
  const reference = new WeakRef(model);
  known.set(reference, String(location));
  collected.register(model, reference);
  for (const { mesh, material, variants = [] } of model.nodes.flatMap(({ parts }) => parts)) {
    for (const held of [mesh, material, ...variants.map((variant) => variant.material)]) owners.set(held, model);
  }
  for (const clip of model.clips) owners.set(clip, model);
}

/** The newest first. */
export function locatedModels(): LocatedModel[] {
  return [...known].reverse().flatMap(([reference, location]) => {
    const model = reference.deref();
    return model ? { model, location } : [];
  });
}
