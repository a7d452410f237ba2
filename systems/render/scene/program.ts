import type { Material } from '../../../assets/geometry/material.js';
import { Bindings, type Slots, slot } from '../../../engine/gpu/bindings.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { pipelineVariant } from '../../../engine/gpu/passes.js';
import { Struct } from '../../../engine/gpu/uniforms.js';
import { COVERAGE_SLOTS, COVERAGE_WGSL } from './coverage.js';

export const MAX_PARAMETERS = 32;
export const MAX_SURFACE_TEXTURES = 4;

/** A material's own textures, each with the WGSL that applies its `texel`, which was read at `uv`, to `look`. */
export const MAPS = [
  { name: 'baseColorTexture', srgb: true, apply: 'look.baseColor *= texel.rgb; look.alpha *= texel.a;' },
  { name: 'metallicRoughnessTexture', srgb: false, apply: 'look.roughness *= texel.g; look.metallic *= texel.b;' },
  { name: 'normalTexture', srgb: false, apply: 'look.normal = mappedNormal(input, tangent, side, uv, texel.rgb);' },
  { name: 'occlusionTexture', srgb: false, apply: 'look.occlusion = mix(1.0, texel.r, material.occlusionStrength);' },
  { name: 'emissiveTexture', srgb: true, apply: 'look.emissive *= texel.rgb;' },
  { name: 'lightmap', srgb: true, apply: 'bakedLight = vec4f(texel.rgb * material.lightmapIntensity, 1.0);' },
] as const;

export const MATERIAL = new Struct('Material', {
  baseColor: 'vec4f',
  emissive: 'vec3f',
  metallic: 'f32',
  roughness: 'f32',
  alphaCutoff: 'f32',
  /** The least alpha that a texel of the base colour needs, given the material's own. */
  texelCutoff: 'f32',
  normalScale: 'f32',
  occlusionStrength: 'f32',
  lightmapIntensity: 'f32',
  uvRows: ['vec4f', 2 * MAPS.length],
  parameters: ['vec4f', MAX_PARAMETERS / 4],
});

/** What materials have in common when they differ only in their numbers and images. They share pipelines. */
export interface Program {
  readonly label: string;
  readonly alphaMode: NonNullable<Material['alphaMode']>;
  readonly doubleSided: boolean;
  readonly bindings: Bindings;
  /** Defines `lookOf`, which gives the `Surface` of a fragment. */
  readonly wgsl: string;
}

export function hasMaskedTexture({ alphaMode, baseColorTexture }: Material): boolean {
  return alphaMode === 'mask' && Boolean(baseColorTexture);
}

export function programOf(gpu: Gpu, material: Material): Program {
  const { name = 'material', alphaMode = 'opaque', doubleSided = false, surface } = material;
  const slots: Record<string, Slots[string]> = { material: slot.uniform(MATERIAL), repeatSampler: slot.sampler() };
  for (const map of MAPS) {
    if (material[map.name])
      Object.assign(slots, { [map.name]: slot.texture(), [`${map.name}Sampler`]: slot.sampler() });
  }
  for (let index = 0; index < (surface?.textures?.length ?? 0); index++) slots[`texture${index}`] = slot.texture();
  if (hasMaskedTexture(material)) Object.assign(slots, COVERAGE_SLOTS);
  const wgsl = lookWgsl(material);
  const key = [alphaMode, doubleSided, Object.keys(slots), wgsl].join();
  return pipelineVariant(gpu, programOf, key, () => {
    return { label: name, alphaMode, doubleSided, bindings: new Bindings(name, slots), wgsl };
  });
}

function lookWgsl(material: Material): string {
  const masked = hasMaskedTexture(material);
  const lookups = MAPS.map(({ name, apply }, index) => {
    const map = material[name];
    if (!map) return '';
    return /* wgsl */ `{
      let given = vec4f(input.${map.uvSet === 1 ? 'uv2' : 'uv'}, 1.0, 0.0);
      let uv = vec2f(dot(material.uvRows[${2 * index}], given), dot(material.uvRows[${2 * index + 1}], given));
      let texel = ${masked && name === 'baseColorTexture' ? 'maskedTexel(uv)' : `textureSample(${name}, ${name}Sampler, uv)`};
      ${apply}
    }`;
  });
  // The game's own code comes first, so that the line numbers in an error are its own.
  return /* wgsl */ `${material.surface?.wgsl ?? ''}

var<private> parameters: array<vec4f, ${MAX_PARAMETERS / 4}>;
// Alpha is 1 where there is a lightmap.
var<private> bakedLight: vec4f;
${masked ? COVERAGE_WGSL : ''}
fn lookOf(input: SurfaceInput, tangent: vec4f, side: f32) -> Surface {
  let color = material.baseColor * input.color;
  var look = Surface(color.rgb, color.a, input.normal, material.metallic, material.roughness, material.emissive, 1.0);
  ${lookups.join('')}
  ${material.surface ? 'parameters = material.parameters; look = surface(input, look);' : ''}
  ${material.unlit ? 'look = Surface(vec3f(0.0), look.alpha, look.normal, 1.0, 1.0, look.baseColor, 1.0);' : ''}
  return look;
}
`;
}
