// A mesh has two UV sets, and a file may have more. A material seldom reads over two, so those take the two places.
import type { GLTF } from '@gltf-transform/core';
import { materialsOf, textureSlots } from './unused.js';

type TextureInfo = GLTF.ITextureInfo & { extensions?: { KHR_texture_transform?: { texCoord?: number } } };

const uvSetOf = ({ extensions, texCoord = 0 }: TextureInfo): number =>
  extensions?.KHR_texture_transform?.texCoord ?? texCoord;

/** Renumbers the UV sets of each material that reads a later one, and of its primitives, unless one has other materials too. */
export function renumberUvSets(json: GLTF.IGLTF, primitives: readonly GLTF.IMeshPrimitive[]): void {
  for (const [index, material] of (json.materials ?? []).entries()) {
    const infos: TextureInfo[] = textureSlots(material).flatMap(([owner, slot]) => owner?.[slot] ?? []);
    const used = new Set(infos.map(uvSetOf));
    const later = [...used].filter((set) => set > 1);
    if (later.length === 0) continue;
    const users = [...new Set(primitives)].filter((primitive) => materialsOf(primitive).includes(index));
    if (material.extras?.lightmap || users.flatMap(materialsOf).some((other) => other !== index)) continue;
    const free = [0, 1].filter((set) => !used.has(set));
    for (const [at, place] of free.slice(0, later.length).entries()) {
      for (const info of infos.filter((one) => uvSetOf(one) === later[at])) {
        info.texCoord = place;
        delete info.extensions?.KHR_texture_transform?.texCoord;
      }
      for (const { attributes = {} } of users) {
        const accessor = attributes[`TEXCOORD_${later[at]}`];
        if (accessor !== undefined) attributes[`TEXCOORD_${place}`] = accessor;
      }
    }
  }
}
