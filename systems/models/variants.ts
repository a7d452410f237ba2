import { InstancedMesh, Mesh } from '../../components/mesh.js';
import { ModelRoot, spawnedParts } from '../../components/model.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { EntityRef } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';

/** Gives a spawned model the materials of one of its `variants`, or with null, its own. Parts that have no variants are left alone. */
export function selectVariant(world: World, root: EntityRef, name: string | null): void {
  const model = world.columns(ModelRoot).model[world.handle(root).entity];
  if (!model)
    throw new ScarpError('bad-usage', 'selectVariant() needs an entity with a ModelRoot, as from spawnModel().');
  if (name !== null) check('selectVariant(): name', name, variantOf(model.variants));
  for (const { entity, part } of spawnedParts(world, root)) {
    if (!part.variants) continue;
    const material =
      part.variants.find(({ names }) => name !== null && names.includes(name))?.material ?? part.material;
    if (world.has(entity, Mesh)) world.set(entity, Mesh, { material });
    else if (world.has(entity, InstancedMesh)) world.set(entity, InstancedMesh, { material });
  }
}

function variantOf(names: readonly string[] = []): ReturnType<typeof is.where> {
  return names.length > 0 ? is.choice(names) : is.where('null, since the model has no variants', () => false);
}
