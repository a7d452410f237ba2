import { type ModelScene, NO_POSE } from '../model.js';
import type { ModelSource } from '../model-source.js';
import { Mesher } from './mesher.js';
import { readMtlMaterials } from './mtl.js';
import { parseObj } from './parse-obj.js';

/** Reads a Wavefront OBJ: a node for each object, with a part for each of its materials. */
export async function readObj(bytes: Uint8Array, source: ModelSource): Promise<ModelScene> {
  const file = parseObj(bytes, source.name);
  const names = new Set([...file.objects.values()].flatMap((byMaterial) => [...byMaterial.keys()]));
  const materials = await readMtlMaterials(file.libraries, [...names], source);
  const mesher = new Mesher(file, source.name);
  const nodes = [...file.objects].map(([name, byMaterial]) => ({
    name,
    ...NO_POSE,
    position: mesher.origin,
    parts: [...byMaterial].map(([material, faces]) => ({
      mesh: mesher.mesh(faces),
      material: materials.get(material) ?? {},
    })),
  }));
  return { nodes };
}
