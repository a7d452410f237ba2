// glTF Transform trusts its input. This checks the values that Scarp uses, and every size before it is allocated.
import type { GLTF } from '@gltf-transform/core';
import * as v from 'valibot';
import { badFile, pastLimit } from '../../refusals.js';
import { Accessor } from '../gltf-transform.js';
import { MAX_GLTF_BYTES } from '../limits.js';
import { physicalSchemas } from './physical.js';
import { amount, faultOf, finite, numbers, positive, some, whole } from './schemas.js';

function schemaFor(json: GLTF.IGLTF) {
  const indexOf = (list: unknown) => v.pipe(whole, v.ltValue(Array.isArray(list) ? list.length : 0));
  const accessor = indexOf(json.accessors);
  const node = indexOf(json.nodes);
  const texture = v.object({
    index: indexOf(json.textures),
    ...some({
      texCoord: whole,
      scale: finite,
      strength: finite,
      extensions: some({
        KHR_texture_transform: some({ offset: numbers(2), rotation: finite, scale: numbers(2), texCoord: whole }),
      }),
    }).entries,
  });
  const material = some({
    alphaMode: v.picklist(['OPAQUE', 'MASK', 'BLEND']),
    alphaCutoff: amount,
    emissiveFactor: numbers(3),
    emissiveTexture: texture,
    normalTexture: texture,
    occlusionTexture: texture,
    pbrMetallicRoughness: some({
      baseColorFactor: numbers(4),
      metallicFactor: finite,
      roughnessFactor: finite,
      baseColorTexture: texture,
      metallicRoughnessTexture: texture,
    }),
    extensions: some({
      KHR_materials_emissive_strength: some({ emissiveStrength: amount }),
      ...physicalSchemas(texture),
    }),
  });
  const light = v.object({
    type: v.picklist(['directional', 'point', 'spot']),
    ...some({
      color: numbers(3),
      intensity: amount,
      range: amount,
      spot: some({ innerConeAngle: amount, outerConeAngle: amount }),
    }).entries,
  });
  const { variants } = (json.extensions?.KHR_materials_variants ?? {}) as { variants?: unknown };
  const mapping = v.object({ material: indexOf(json.materials), variants: v.array(indexOf(variants)) });
  const primitive = some({
    attributes: v.record(v.string(), accessor),
    indices: accessor,
    material: indexOf(json.materials),
    mode: v.pipe(whole, v.maxValue(6)),
    targets: v.array(v.record(v.string(), accessor)),
    extensions: some({
      KHR_materials_variants: v.object({ mappings: v.array(mapping) }),
      KHR_draco_mesh_compression: v.object({
        bufferView: indexOf(json.bufferViews),
        attributes: v.record(v.string(), whole),
      }),
    }),
  });
  const sampler = v.object({
    input: accessor,
    output: accessor,
    interpolation: v.optional(v.picklist(['STEP', 'LINEAR', 'CUBICSPLINE'])),
  });
  const animation = v.lazy((given) => {
    const target = v.object({
      node: v.optional(node),
      path: v.string(),
      extensions: v.optional(some({ KHR_animation_pointer: v.object({ pointer: v.string() }) })),
    });
    const channel = v.object({ sampler: indexOf((given as GLTF.IAnimation | null)?.samplers), target });
    return some({ name: v.string(), samplers: v.array(sampler), channels: v.array(channel) });
  });
  const image = some({ source: indexOf(json.images) });
  const compressed = v.object({
    buffer: indexOf(json.buffers),
    byteLength: whole,
    count: whole,
    byteStride: whole,
    mode: v.picklist(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
    ...some({ byteOffset: whole, filter: v.picklist(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']) })
      .entries,
  });
  return some({
    scene: indexOf(json.scenes),
    scenes: v.array(some({ nodes: v.array(node) })),
    nodes: v.array(
      some({
        name: v.string(),
        children: v.array(node),
        mesh: indexOf(json.meshes),
        camera: indexOf(json.cameras),
        skin: indexOf(json.skins),
        translation: numbers(3),
        rotation: numbers(4),
        scale: numbers(3),
        matrix: numbers(16),
        weights: v.array(finite),
      }),
    ),
    meshes: v.array(some({ primitives: v.array(primitive), weights: v.array(finite) })),
    skins: v.array(v.object({ joints: v.array(node), inverseBindMatrices: v.optional(accessor) })),
    animations: v.array(animation),
    materials: v.array(material),
    textures: v.array(
      some({
        ...image.entries,
        sampler: indexOf(json.samplers),
        extensions: some({ KHR_texture_basisu: image, EXT_texture_webp: image }),
      }),
    ),
    cameras: v.array(
      some({
        perspective: v.object({ yfov: positive, znear: amount }),
        orthographic: v.object({ ymag: finite, znear: amount, zfar: amount }),
      }),
    ),
    accessors: v.array(
      v.object({
        count: whole,
        ...some({ bufferView: indexOf(json.bufferViews), byteOffset: whole, sparse: v.object({ count: whole }) })
          .entries,
      }),
    ),
    bufferViews: v.array(
      v.object({
        buffer: indexOf(json.buffers),
        byteLength: whole,
        ...some({ byteOffset: whole, byteStride: whole, extensions: some({ EXT_meshopt_compression: compressed }) })
          .entries,
      }),
    ),
    extensions: some({
      KHR_lights_punctual: some({ lights: v.array(light) }),
      KHR_materials_variants: some({ variants: v.array(some({ name: v.string() })) }),
    }),
  });
}

export function checkJson(json: GLTF.IGLTF, name: string): void {
  const { issues } = v.safeParse(schemaFor(json), json, { abortEarly: true });
  if (issues) throw badFile(name, `${faultOf(issues[0])}.`);
  let accessorBytes = 0;
  for (const [index, accessor] of (json.accessors ?? []).entries()) {
    const elementBytes = Accessor.getElementSize(accessor.type) * Accessor.getComponentSize(accessor.componentType);
    accessorBytes += (accessor.count + (accessor.sparse?.count ?? 0)) * elementBytes;
    const view = json.bufferViews?.[accessor.bufferView ?? -1];
    const end = (accessor.byteOffset ?? 0) + (accessor.count - 1) * (view?.byteStride ?? elementBytes) + elementBytes;
    if (view && end > view.byteLength) throw badFile(name, `accessor ${index} runs past the end of its data.`);
  }
  let unpackedBytes = 0;
  for (const view of json.bufferViews ?? []) {
    const packed = view.extensions?.EXT_meshopt_compression as { count: number; byteStride: number } | undefined;
    if (packed) unpackedBytes += packed.count * packed.byteStride;
  }
  if (Math.max(accessorBytes, unpackedBytes) > MAX_GLTF_BYTES) {
    throw pastLimit(name, `its geometry unpacks to more than the limit of ${MAX_GLTF_BYTES} bytes. Split it.`);
  }
}
