// Exporters leave behind images and buffers that nothing shows, often without their files.
import type { GLTF } from '@gltf-transform/core';
import type { ModelSource } from '../model-source.js';
import { packedOf } from './draco.js';
import { lightmapIn } from './extras.js';
import { listedLevels } from './levels.js';
import { physicalTextureSlots } from './physical.js';

/** The URI that stands for a file of no bytes. */
export const BLANK_URI = '__blank';

/** Empties every accessor, view, buffer and image that the default scene does not need. No index changes. Returns its primitives. */
export function blankUnused(json: GLTF.IGLTF, source: ModelSource): GLTF.IMeshPrimitive[] {
  const nodes = nodesInScene(json);
  const primitives = nodes.flatMap((node) => json.meshes?.[node.mesh ?? -1]?.primitives ?? []);
  const images = imagesOf(json, new Set(primitives.flatMap(materialsOf)), source);
  const accessors = accessorsOf(json, nodes, primitives);
  json.images = json.images?.map((image, at) => (images.has(at) ? image : { uri: BLANK_URI }));
  json.accessors = json.accessors?.map((accessor, at) =>
    accessors.has(at) ? accessor : { type: accessor.type, componentType: accessor.componentType, count: 0 },
  );
  const views = new Set([
    ...primitives.map((primitive) => packedOf(primitive)?.bufferView),
    ...(json.images ?? []).map(({ bufferView }) => bufferView),
    ...(json.accessors ?? []).flatMap(({ bufferView, sparse }) => [
      bufferView,
      sparse?.indices?.bufferView,
      sparse?.values?.bufferView,
    ]),
  ]);
  // A compressed view is unpacked from another buffer, and its own is only for readers that cannot do that.
  const sourceOf = (view: GLTF.IBufferView): number =>
    ((view.extensions?.EXT_meshopt_compression ?? view) as GLTF.IBufferView).buffer;
  const buffers = new Set(json.bufferViews?.filter((_, at) => views.has(at)).map(sourceOf));
  json.bufferViews = json.bufferViews?.map((view, at) =>
    views.has(at) ? view : { buffer: view.buffer, byteLength: 0 },
  );
  json.buffers = json.buffers?.map((buffer, at) => (buffers.has(at) ? buffer : { ...buffer, uri: BLANK_URI }));
  return primitives;
}

export function materialsOf({ material, extensions }: GLTF.IMeshPrimitive): (number | undefined)[] {
  const variants = extensions?.KHR_materials_variants as { mappings: { material: number }[] } | undefined;
  return [material, ...(variants?.mappings ?? []).map((mapping) => mapping.material)];
}

function nodesInScene({ nodes = [], scenes, scene = 0 }: GLTF.IGLTF): GLTF.INode[] {
  if (!scenes?.[scene]) return nodes;
  const indices = new Set(scenes[scene].nodes);
  for (const index of indices) for (const child of nodes[index].children ?? []) indices.add(child);
  return [...indices].map((index) => nodes[index]);
}

function accessorsOf(
  json: GLTF.IGLTF,
  nodes: readonly GLTF.INode[],
  primitives: readonly GLTF.IMeshPrimitive[],
): Set<unknown> {
  const instancing = nodes.map(
    (node) => node.extensions?.EXT_mesh_gpu_instancing as { attributes?: object } | undefined,
  );
  const attributeSets = [
    ...primitives.flatMap(({ attributes, targets = [] }) => [attributes, ...targets]),
    ...instancing.map((extension) => extension?.attributes),
  ];
  return new Set([
    ...attributeSets.flatMap((attributes) => Object.values(attributes ?? {})),
    ...primitives.flatMap(({ indices, extras }) => [
      indices,
      ...(listedLevels(extras) ?? []).map((level) => level.indices),
    ]),
    ...nodes.map((node) => json.skins?.[node.skin ?? -1]?.inverseBindMatrices),
    ...(json.animations ?? []).flatMap(({ samplers = [] }) => samplers.flatMap(({ input, output }) => [input, output])),
  ]);
}

/** The images of the materials that are `used`. A texture whose only image is in an extension is taken off its material. */
function imagesOf(
  json: GLTF.IGLTF,
  used: ReadonlySet<number | undefined>,
  source: ModelSource,
): Set<number | undefined> {
  const images = new Set<number | undefined>();
  for (const [at, material] of (json.materials ?? []).entries()) {
    for (const [owner, slot] of textureSlots(material)) {
      if (!owner?.[slot]) continue;
      const image = json.textures?.[owner[slot].index].source;
      if (image === undefined) delete owner[slot];
      if (!used.has(at)) continue;
      if (image === undefined) source.warn('a texture with no PNG, JPEG, WebP or KTX2 image was left out.');
      images.add(image);
    }
    if (used.has(at)) images.add(lightmapIn(material.extras, material.name ?? '', json, source)?.image);
  }
  return images;
}

/** Where a material may refer to textures. */
export function textureSlots(material: GLTF.IMaterial): [Record<string, GLTF.ITextureInfo> | undefined, string][] {
  return [
    ...['baseColorTexture', 'metallicRoughnessTexture'].map((slot) => [material.pbrMetallicRoughness, slot]),
    ...['emissiveTexture', 'normalTexture', 'occlusionTexture'].map((slot) => [material, slot]),
    ...physicalTextureSlots(material),
  ] as [Record<string, GLTF.ITextureInfo> | undefined, string][];
}
