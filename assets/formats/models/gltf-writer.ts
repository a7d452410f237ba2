import type * as gltf from '@gltf-transform/core';
import { clamp } from '../../../engine/math/scalar.js';
import type { Material, Pixels, Texture } from '../../geometry/material.js';
import { gltfAlphaMode } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';
import { encodePng } from '../images/encode-png.js';
import { NEAREST_FILTER, WRAP_CODES } from './gltf/codes.js';
import { KHRMaterialsEmissiveStrength, KHRMaterialsUnlit, KHRTextureTransform } from './gltf-transform.js';

/** 65,535 itself is kept for restarting strips, so it may not be an index. */
const MAX_16_BIT_VERTICES = 65_535;
const DEFAULT_ALPHA_CUTOFF = 0.5;

const SLOTS = [
  ['baseColorTexture', 'setBaseColorTexture', 'getBaseColorTextureInfo'],
  ['metallicRoughnessTexture', 'setMetallicRoughnessTexture', 'getMetallicRoughnessTextureInfo'],
  ['normalTexture', 'setNormalTexture', 'getNormalTextureInfo'],
  ['occlusionTexture', 'setOcclusionTexture', 'getOcclusionTextureInfo'],
  ['emissiveTexture', 'setEmissiveTexture', 'getEmissiveTextureInfo'],
] as const;

const toShare = (value: number): number => clamp(value, 0, 1);

/** A typed array's own `map` is several times slower. */
function toShares(values: Float32Array): Float32Array {
  const shares = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) shares[at] = toShare(values[at]);
  return shares;
}

/**
 * Puts meshes and materials into a glTF Transform document, as plain floats and PNGs. A material or an image that is
 * given twice is written once. A material's surface function, lightmap and `physical` are left out.
 */
export class GltfWriter {
  readonly #document: gltf.Document;
  readonly #materials = new Map<Material, gltf.Material>();
  readonly #images = new Map<Pixels, gltf.Texture>();

  constructor(document: gltf.Document) {
    this.#document = document;
  }

  primitive(mesh: MeshData, material?: Material): gltf.Primitive {
    const indices = mesh.positions.length / 3 <= MAX_16_BIT_VERTICES ? new Uint16Array(mesh.indices) : mesh.indices;
    const primitive = this.#document.createPrimitive().setIndices(this.accessor('SCALAR', indices));
    const attributes = [
      ['POSITION', 'VEC3', mesh.positions],
      ['NORMAL', 'VEC3', mesh.normals],
      ['TANGENT', 'VEC4', mesh.tangents],
      // UV sets must be numbered without a gap.
      ['TEXCOORD_0', 'VEC2', mesh.uvs ?? mesh.uvs2],
      ['TEXCOORD_1', 'VEC2', mesh.uvs2],
      ['COLOR_0', 'VEC4', mesh.colors && toShares(mesh.colors)],
    ] as const;
    for (const [semantic, type, values] of attributes) {
      if (values) primitive.setAttribute(semantic, this.accessor(type, values));
    }
    return material ? primitive.setMaterial(this.material(material)) : primitive;
  }

  /** An accessor in the document's first buffer, which is made if there is none. */
  accessor(type: gltf.GLTF.AccessorType, values: Float32Array | Uint32Array | Uint16Array): gltf.Accessor {
    const buffer = this.#document.getRoot().listBuffers()[0] ?? this.#document.createBuffer();
    return this.#document
      .createAccessor('', buffer)
      .setType(type)
      .setArray(values as gltf.TypedArray);
  }

  material(material: Material): gltf.Material {
    const written = this.#materials.get(material) ?? this.#createMaterial(material);
    this.#materials.set(material, written);
    return written;
  }

  #createMaterial(material: Material): gltf.Material {
    const { baseColor = [1, 1, 1], metallic = 0, roughness = 0.5, emissive = [0, 0, 0] } = material;
    const [red, green, blue, alpha = 1] = baseColor.map(toShare);
    const strength = Math.max(1, ...emissive);
    const written = this.#document
      .createMaterial(material.name)
      .setBaseColorFactor([red, green, blue, alpha])
      .setMetallicFactor(toShare(metallic))
      .setRoughnessFactor(toShare(roughness))
      .setEmissiveFactor([emissive[0] / strength, emissive[1] / strength, emissive[2] / strength])
      .setAlphaMode(gltfAlphaMode(material))
      .setAlphaCutoff(material.alphaCutoff ?? DEFAULT_ALPHA_CUTOFF)
      .setDoubleSided(material.doubleSided ?? false)
      .setNormalScale(material.normalTexture?.scale ?? 1)
      .setOcclusionStrength(material.occlusionTexture?.strength ?? 1);
    if (strength > 1) {
      const extension = this.#document.createExtension(KHRMaterialsEmissiveStrength);
      written.setExtension(extension.extensionName, extension.createEmissiveStrength().setEmissiveStrength(strength));
    }
    if (material.unlit) {
      const extension = this.#document.createExtension(KHRMaterialsUnlit);
      written.setExtension(extension.extensionName, extension.createUnlit());
    }
    for (const [slot, setImage, getInfo] of SLOTS) {
      const texture = material[slot];
      if (!texture) continue;
      written[setImage](this.#image(texture.image));
      this.#describeUse(written[getInfo]() as gltf.TextureInfo, texture);
    }
    return written;
  }

  #image(pixels: Pixels): gltf.Texture {
    const image = this.#images.get(pixels) ?? this.#document.createTexture().setImage(encodePng(pixels));
    this.#images.set(pixels, image);
    return image.setMimeType('image/png');
  }

  #describeUse(info: gltf.TextureInfo, { uvSet = 0, wrap = ['repeat', 'repeat'], filter, transform }: Texture): void {
    info.setTexCoord(uvSet).setWrapS(WRAP_CODES[wrap[0]]).setWrapT(WRAP_CODES[wrap[1]]);
    if (filter === 'nearest') info.setMagFilter(NEAREST_FILTER);
    if (!transform) return;
    const extension = this.#document.createExtension(KHRTextureTransform);
    const written = extension.createTransform().setRotation(transform.rotation);
    info.setExtension(extension.extensionName, written.setOffset([...transform.offset]).setScale([...transform.scale]));
  }
}
