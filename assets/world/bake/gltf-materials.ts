import { WRAP_CODES } from '../../formats/models/gltf/codes.js';
import type { Material, Texture } from '../../geometry/material.js';
import { gltfAlphaMode } from '../../geometry/material.js';

/** A texture whose image is the name of a file of the world. */
type StoredTexture = Omit<Texture, 'image'> & { readonly image: string };
export type StoredMaterial = {
  readonly [Slot in keyof Material]: NonNullable<Material[Slot]> extends Texture ? StoredTexture : Material[Slot];
};

/** The materials that other viewers see in a chunk. Scarp itself takes them whole from the tileset. */
export class GltfMaterials {
  readonly json = {
    materials: [] as object[],
    textures: [] as object[],
    samplers: [] as object[],
    images: [] as object[],
  };
  readonly #indices = new Map<StoredMaterial, number>();

  indexOf(material: StoredMaterial): number {
    const index = this.#indices.get(material) ?? this.json.materials.push(this.#convert(material)) - 1;
    this.#indices.set(material, index);
    return index;
  }

  #convert(material: StoredMaterial): object {
    const [red, green, blue, alpha = 1] = material.baseColor ?? [1, 1, 1];
    return {
      name: material.name,
      pbrMetallicRoughness: {
        baseColorFactor: [red, green, blue, alpha],
        metallicFactor: material.metallic ?? 0,
        roughnessFactor: material.roughness ?? 0.5,
        baseColorTexture: this.#texture(material.baseColorTexture),
        metallicRoughnessTexture: this.#texture(material.metallicRoughnessTexture),
      },
      normalTexture: this.#texture(material.normalTexture),
      occlusionTexture: this.#texture(material.occlusionTexture),
      alphaMode: material.alphaMode && gltfAlphaMode(material),
      doubleSided: material.doubleSided,
    };
  }

  #texture(texture: StoredTexture | undefined): object | undefined {
    if (!texture) return undefined;
    const [wrapS, wrapT] = (texture.wrap ?? []).map((wrap) => WRAP_CODES[wrap]);
    const source = this.json.images.push({ uri: `../${texture.image}` }) - 1;
    const sampler = this.json.samplers.push({ wrapS, wrapT }) - 1;
    return { index: this.json.textures.push({ source, sampler }) - 1, texCoord: texture.uvSet };
  }
}
