import type { Material, Pixels, SurfaceFunction, Texture } from '../../../assets/geometry/material.js';
import { isRenderTexture } from '../../../assets/geometry/render-texture.js';
import { surfaceBindings } from '../../../components/surface-bindings.js';
import { Bindings, type Slot, type Slots, slot } from '../../../engine/gpu/bindings.js';
import { STAGE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { pipelineVariant } from '../../../engine/gpu/passes.js';
import { Struct } from '../../../engine/gpu/uniforms.js';
import { masking } from '../on-demand.js';

export const MAX_PARAMETERS = 32;
export const MAX_FUNCTION_TEXTURES = 4;
const VERTEX_TEXTURE = 'vertexTexture';

/** A material's own textures, each with the WGSL that applies its `texel`, which was read at `uv`, to `look`. */
export const MAPS = [
  { name: 'baseColorTexture', srgb: true, apply: 'look.baseColor *= texel.rgb; look.alpha *= texel.a;' },
  { name: 'metallicRoughnessTexture', srgb: false, apply: 'look.roughness *= texel.g; look.metallic *= texel.b;' },
  {
    name: 'normalTexture',
    srgb: false,
    apply: 'look.normal = mappedNormal(input, tangent, side, uv, texel.rgb, material.normalScale);',
  },
  { name: 'occlusionTexture', srgb: false, apply: 'look.occlusion = mix(1.0, texel.r, material.occlusionStrength);' },
  { name: 'emissiveTexture', srgb: true, apply: 'look.emissive *= texel.rgb;' },
  { name: 'lightmap', srgb: true, apply: 'bakedLight = vec4f(texel.rgb * material.lightmapIntensity, 1.0);' },
] as const;

/** The textures that a material may have beside those that the renderer binds, of a shader stage's 16. */
export const MOST_MAPS = 10;

/** A texture that a material has. */
export interface MaterialMap {
  readonly name: string;
  readonly srgb: boolean;
  readonly apply: string;
  readonly map: Texture;
}

/** What shading other than metal-rough adds to a program. */
export interface Extension {
  readonly maps: readonly MaterialMap[];
  /** They fill `material.extension`. */
  readonly numbers: readonly number[];
  /** Whether it shows what is behind it, and so is left out of the G-buffer's pass. */
  readonly transmits: boolean;
  readonly isLiquid?: boolean;
  readonly tracesRays: boolean;
  readonly casts: boolean;
  /** Declarations, and the statements that `lookOf` runs before its textures and after them. */
  readonly wgsl: string;
  readonly before: string;
  readonly after: string;
  /** Takes the place of `SHADING_WGSL`. */
  readonly shadingWgsl: string;
}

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
  reach: 'f32',
  uvRows: ['vec4f', 2 * MOST_MAPS],
  extension: ['vec4f', 8],
  parameters: ['vec4f', MAX_PARAMETERS / 4],
  vertexParameters: ['vec4f', MAX_PARAMETERS / 4],
});

/** What materials have in common when they differ only in their numbers and images. They share pipelines. */
export interface Program {
  readonly label: string;
  readonly alphaMode: NonNullable<Material['alphaMode']>;
  /** Whether it is laid over the lit picture, in any of the three ways. */
  readonly blended: boolean;
  readonly casts: boolean;
  readonly extension: Extension | undefined;
  readonly doubleSided: boolean;
  readonly hasVertexFunction: boolean;
  readonly readsValues: boolean;
  /** Whether its shadow changes with time alone. */
  readonly animated: boolean;
  readonly bindings: Bindings;
  /** Defines `lookOf`, which gives the `Surface` of a fragment. */
  readonly wgsl: string;
}

export function hasMaskedTexture({ alphaMode, baseColorTexture }: Material): boolean {
  return alphaMode === 'mask' && baseColorTexture !== undefined && !isRenderTexture(baseColorTexture.image);
}

/** The images of a material's functions, by the names that WGSL knows them by. */
export function functionTextures({ surface, vertex }: Material): { name: string; image: Pixels; srgb: boolean }[] {
  return [
    ...(surface?.textures ?? []).map((texture, index) => ({ ...texture, name: `texture${index}` })),
    ...(vertex?.textures ?? []).map((texture, index) => ({ ...texture, name: `${VERTEX_TEXTURE}${index}` })),
  ];
}

export function mapsOf(material: Material, extension: Extension | undefined): MaterialMap[] {
  const own = MAPS.flatMap((kind) => (material[kind.name] ? { ...kind, map: material[kind.name] as Texture } : []));
  return [...own, ...(extension?.maps ?? [])];
}

function slotsOf(material: Material, maps: readonly MaterialMap[]): Slots {
  const inStages = (given: Slot, visibility: number): Slot => ({ ...given, layout: { ...given.layout, visibility } });
  const shared = STAGE.fragment | (material.vertex ? STAGE.vertex : 0);
  const slots: Record<string, Slot> = {
    material: inStages(slot.uniform(MATERIAL), shared),
    repeatSampler: inStages(slot.sampler(), shared),
    ...surfaceBindings.get(material.surface as SurfaceFunction)?.slots,
  };
  for (const { name } of maps) Object.assign(slots, { [name]: slot.texture(), [`${name}Sampler`]: slot.sampler() });
  for (const { name } of functionTextures(material)) {
    slots[name] = inStages(slot.texture(), name.startsWith(VERTEX_TEXTURE) ? STAGE.vertex : STAGE.fragment);
  }
  return hasMaskedTexture(material) ? { ...slots, ...masking.need().COVERAGE_SLOTS } : slots;
}

/** WGSL can read a member only by naming it, so this may say yes in vain, but never no. */
function reads(member: string, ...functions: (SurfaceFunction | undefined)[]): boolean {
  return functions.some((given) => given && new RegExp(`\\.\\s*${member}\\b`).test(given.wgsl));
}

export function glows({ unlit, emissive, alphaMode, surface }: Material): boolean {
  return Boolean(unlit || emissive?.some((part) => part > 0) || alphaMode === 'additive' || reads('emissive', surface));
}

export function programOf(gpu: Gpu, material: Material, extension: Extension | undefined): Program {
  const { name = 'material', alphaMode = 'opaque', doubleSided = false, surface, vertex } = material;
  const maps = mapsOf(material, extension);
  const slots = slotsOf(material, maps);
  const wgsl = lookWgsl(material, maps, extension);
  const casts = !isBlended(material) && extension?.casts !== false;
  const animated = reads(
    'time',
    vertex?.animatesShadows === false ? undefined : vertex,
    alphaMode === 'mask' ? surface : undefined,
  );
  const key = [casts, animated, alphaMode, doubleSided, !vertex, Object.keys(slots), wgsl].join();
  return pipelineVariant(gpu, programOf, key, () => ({
    label: name,
    alphaMode,
    blended: isBlended(material) && !extension?.transmits,
    casts,
    // A program outlives its materials, so it must not hold their images.
    extension: extension && { ...extension, maps: [] },
    doubleSided,
    hasVertexFunction: vertex !== undefined,
    readsValues: reads('values', surface, vertex),
    animated,
    bindings: new Bindings(name, slots),
    wgsl,
  }));
}

export function isBlended({ alphaMode = 'opaque' }: Material): boolean {
  return alphaMode !== 'opaque' && alphaMode !== 'mask';
}

function lookWgsl(material: Material, maps: readonly MaterialMap[], extension: Extension | undefined): string {
  const masked = hasMaskedTexture(material);
  const lookups = maps.map(({ name, apply, map }, index) => {
    return /* wgsl */ `{
      let given = vec4f(input.${map.uvSet === 1 ? 'uv2' : 'uv'}, 1.0, 0.0);
      let uv = vec2f(dot(material.uvRows[${2 * index}], given), dot(material.uvRows[${2 * index + 1}], given));
      let texel = ${masked && name === 'baseColorTexture' ? 'maskedTexel(uv)' : `textureSample(${name}, ${name}Sampler, uv)`};
      ${apply}
    }`;
  });
  // The game's own code comes first, so that the line numbers in an error are its own. One text may hold both functions.
  const own = new Set([material.surface?.wgsl, material.vertex?.wgsl].filter(Boolean));
  return /* wgsl */ `${[...own].join('\n')}

var<private> parameters: array<vec4f, ${MAX_PARAMETERS / 4}>;
// Alpha is 1 where there is a lightmap.
var<private> bakedLight: vec4f;
${masked ? masking.need().COVERAGE_WGSL : ''}${extension?.wgsl ?? ''}
fn lookOf(input: SurfaceInput, tangent: vec4f, side: f32) -> Surface {
  let color = material.baseColor * input.color;
  var look = Surface(color.rgb, color.a, input.normal, material.metallic, material.roughness, material.emissive, 1.0);
  ${[extension?.before, ...lookups, extension?.after].join('')}
  ${material.surface ? 'parameters = material.parameters; look = surface(input, look);' : ''}
  ${material.unlit ? 'look = Surface(vec3f(0.0), look.alpha, look.normal, 1.0, 1.0, look.baseColor, 1.0);' : ''}
  return look;
}
`;
}
