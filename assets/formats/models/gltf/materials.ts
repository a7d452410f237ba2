import type * as gltf from '@gltf-transform/core';
import type { EmissiveStrength, Transform } from '@gltf-transform/extensions';
import { clamp } from '../../../../engine/math/scalar.js';
import type { Material, Pixels, Texture, Wrap } from '../../../geometry/material.js';
import { quoted } from '../../refusals.js';
import type { ModelSource } from '../model-source.js';
import { NEAREST_FILTER, WRAP_CODES } from './codes.js';
import { lightmapIn } from './extras.js';
import { type PhysicalPart, physicalPartOf } from './physical.js';
import { materialsWithMovingExtensions } from './pointers.js';

/** What glTF gives a primitive that names no material. */
export const DEFAULT_MATERIAL: Material = { metallic: 1, roughness: 1 };

const CORE_SLOTS = /^(baseColor|metallicRoughness|normal|occlusion|emissive|lightmap)/;

/** How a material uses an image, in the terms of the file. */
interface TextureUse {
  readonly image: gltf.Texture;
  readonly uvSet: number;
  readonly sampler: gltf.GLTF.ISampler;
  readonly settings?: Partial<Texture> & { scale?: number; strength?: number; intensity?: number };
}
type TextureUses = Partial<Record<keyof Material, TextureUse>>;

/** Converts the materials given. Each image that they use is decoded once, and the others never. */
export async function readMaterials(
  materials: readonly gltf.Material[],
  file: { readonly document: gltf.Document; readonly json: gltf.GLTF.IGLTF },
  source: ModelSource,
): Promise<Map<gltf.Material, Material>> {
  const allImages = file.document.getRoot().listTextures();
  const places = new Map(
    file.document
      .getRoot()
      .listMaterials()
      .map((material, at) => [material, at]),
  );
  const moving = materialsWithMovingExtensions(file.json);
  const physicalParts = materials.map((material) => {
    const place = places.get(material) as number;
    return physicalPartOf(file.json.materials?.[place] ?? {}, moving.has(place));
  });
  const uses = materials.map((material, at) =>
    Object.entries({
      ...coreTextures(material),
      lightmap: lightmapOf(material, file.json, allImages, source),
      ...usesInJson(physicalParts[at]?.textures ?? {}, file.json, allImages),
    })
      .filter((entry): entry is [string, TextureUse] => entry[1] !== undefined)
      .filter(([, { uvSet }]) => uvSet <= 1 || source.warn('a texture on a third UV set was left out.')),
  );
  const images = [...new Set(uses.flat().map(([, use]) => use.image))];
  const decoded = images.map(async (image) => {
    const label = `${source.name}: image ${quoted(image.getURI() || image.getName() || `${allImages.indexOf(image)}`)}`;
    return [image, await source.decodeTexture(image.getImage() ?? new Uint8Array(0), label)] as const;
  });
  const pixels = new Map(await source.track('images', decoded));
  return new Map(
    materials.map((material, at) => {
      const textures = uses[at].map(([slot, use]) => [slot, toTexture(use, pixels.get(use.image) as Pixels)] as const);
      const part = physicalParts[at];
      const among = (isCore: boolean): object =>
        Object.fromEntries(textures.filter(([slot]) => CORE_SLOTS.test(slot) === isCore));
      const physical = part && { ...part.core, physical: { ...part.factors, ...among(false) } };
      return [material, { ...factorsOf(material), ...among(true), ...physical }];
    }),
  );
}

const notNegative = (value: number): number => Math.max(0, value);

/** Exporters write factors outside the ranges of glTF, which other viewers clamp too. */
function factorsOf(material: gltf.Material): Material {
  const strength =
    material.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength() ?? 1;
  const [red, green, blue] = material.getEmissiveFactor().map(notNegative);
  const [r, g, b, alpha] = material.getBaseColorFactor().map(notNegative);
  return {
    name: String(material.getName()),
    baseColor: [r, g, b, alpha],
    metallic: clamp(material.getMetallicFactor(), 0, 1),
    roughness: clamp(material.getRoughnessFactor(), 0, 1),
    emissive: [strength * red, strength * green, strength * blue],
    alphaMode: material.getAlphaMode().toLowerCase() as Material['alphaMode'],
    alphaCutoff: material.getAlphaCutoff(),
    doubleSided: Boolean(material.getDoubleSided()),
    unlit: material.getExtension('KHR_materials_unlit') !== null,
  };
}

function coreTextures(material: gltf.Material): TextureUses {
  return {
    baseColorTexture: useOf(material.getBaseColorTexture(), material.getBaseColorTextureInfo()),
    metallicRoughnessTexture: useOf(material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo()),
    emissiveTexture: useOf(material.getEmissiveTexture(), material.getEmissiveTextureInfo()),
    normalTexture: useOf(material.getNormalTexture(), material.getNormalTextureInfo(), {
      scale: material.getNormalScale(),
    }),
    occlusionTexture: useOf(material.getOcclusionTexture(), material.getOcclusionTextureInfo(), {
      strength: material.getOcclusionStrength(),
    }),
  };
}

function useOf(
  image: gltf.Texture | null,
  info: gltf.TextureInfo | null,
  settings: TextureUse['settings'] = {},
): TextureUse | undefined {
  if (!image || !info) return undefined;
  const sampler = { wrapS: info.getWrapS(), wrapT: info.getWrapT(), magFilter: info.getMagFilter() ?? undefined };
  const moved = info.getExtension<Transform>('KHR_texture_transform');
  const transform = moved && { offset: moved.getOffset(), rotation: moved.getRotation(), scale: moved.getScale() };
  const uvSet = moved?.getTexCoord() ?? info.getTexCoord();
  return { image, uvSet, sampler, settings: transform ? { ...settings, transform } : settings };
}

/** As `useOf`, for references that glTF Transform has not read. */
function usesInJson(
  slots: PhysicalPart['textures'],
  json: gltf.GLTF.IGLTF,
  images: readonly gltf.Texture[],
): TextureUses {
  const useOfInfo = (info: gltf.GLTF.IMaterialNormalTextureInfo): TextureUse => {
    const { source = -1, sampler = -1 } = json.textures?.[info.index] ?? {};
    const moved = info.extensions?.KHR_texture_transform as (Texture['transform'] & { texCoord?: number }) | undefined;
    const transform = moved && {
      offset: moved.offset ?? [0, 0],
      rotation: moved.rotation ?? 0,
      scale: moved.scale ?? [1, 1],
    };
    return {
      image: images[source],
      uvSet: moved?.texCoord ?? info.texCoord ?? 0,
      sampler: json.samplers?.[sampler] ?? {},
      settings: { ...(transform && { transform }), ...(info.scale !== undefined && { scale: info.scale }) },
    };
  };
  return Object.fromEntries(Object.entries(slots).map(([slot, info]) => [slot, info && useOfInfo(info)]));
}

function lightmapOf(
  material: gltf.Material,
  json: gltf.GLTF.IGLTF,
  images: readonly gltf.Texture[],
  source: ModelSource,
): TextureUse | undefined {
  const lightmap = lightmapIn(material.getExtras(), material.getName(), json, source);
  if (!lightmap) return undefined;
  const { image, uvSet, sampler, intensity } = lightmap;
  return { image: images[image], uvSet, sampler, settings: { intensity } };
}

function toTexture({ uvSet, sampler, settings }: TextureUse, image: Pixels): Texture {
  const wrapOf = (code?: number): Wrap =>
    (Object.keys(WRAP_CODES) as Wrap[]).find((wrap) => WRAP_CODES[wrap] === code) ?? 'repeat';
  return {
    image,
    uvSet: uvSet as 0 | 1,
    wrap: [wrapOf(sampler.wrapS), wrapOf(sampler.wrapT)],
    filter: sampler.magFilter === NEAREST_FILTER ? 'nearest' : 'linear',
    ...settings,
  };
}
