import type { Vec2, Vec3, Vec4 } from '../../engine/math/types.js';
import type { Liquid } from './liquid.js';
import type { PhysicalProperties } from './physical.js';

/** Eight-bit r, g, b, a, with the top row first. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** Linear r, g, b, with the top row first. */
export interface RadiancePixels {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

/** What a texture does beyond its edges. */
export type Wrap = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';

/** An image as a material uses it. Whether it is sRGB follows from the slot, as in glTF. */
export interface Texture {
  readonly image: Pixels;
  /** Default: 0. */
  readonly uvSet?: 0 | 1;
  /** Along u and v. Default: repeat. */
  readonly wrap?: readonly [Wrap, Wrap];
  /** Default: linear. */
  readonly filter?: 'linear' | 'nearest';
  /** As in KHR_texture_transform, with the rotation in radians. */
  readonly transform?: { readonly offset: Vec2; readonly rotation: number; readonly scale: Vec2 };
}

/** WGSL that decides what a surface looks like at each pixel, after the material's own values have been applied. */
export interface SurfaceFunction {
  /**
   * Defines `fn surface(input: SurfaceInput, base: Surface) -> Surface`; `SURFACE_WGSL` has the two types. It is called
   * in uniform control flow, so it may take derivatives. It shares a module with the engine's WGSL, so give its helpers a prefix.
   */
  readonly wgsl: string;
  /** Up to 32 numbers, which the function reads as `parameters[0]` to `parameters[7]`, four in each. */
  readonly parameters?: readonly number[];
  /** Up to four images, which the function reads as `texture0` to `texture3` with `repeatSampler`. */
  readonly textures?: readonly { readonly image: Pixels; readonly srgb: boolean }[];
}

/**
 * WGSL that moves each vertex, after any skin, morph and instance. Shadows, probes and motion vectors follow it.
 * @experimental
 */
export interface VertexFunction {
  /** Defines `fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput`. Give its helpers a prefix. */
  readonly wgsl: string;
  /** The farthest that it moves a vertex, in metres of the world. Culling allows for it, and a longer offset is cut to it. */
  readonly reach: number;
  /** Lets offsets of any length through, from a function that stays within `reach` of the mesh's bounding sphere, as a billboard does. */
  readonly keepsBounds?: boolean;
  /** Up to 32 numbers, which the function reads as `parameters[0]` to `parameters[7]`, four in each. */
  readonly parameters?: readonly number[];
  /** Whether shadows are drawn again as time passes. Off, they keep the shape that they were last drawn with. Default: on. */
  readonly animatesShadows?: boolean;
  /** Asked in each frame, for numbers that take the place of `parameters`, such as the wind's. */
  readonly currentParameters?: () => readonly number[];
  /** Up to four images, which the function reads as `vertexTexture0` to `vertexTexture3` with `repeatSampler`. */
  readonly textures?: SurfaceFunction['textures'];
}

/** A metal-rough material, as in glTF. Colours are linear. Systems cache by identity, so never change one in place. */
export interface Material {
  readonly name?: string;
  /** Default: white. */
  readonly baseColor?: Vec3 | Vec4;
  /** Default: 0. */
  readonly metallic?: number;
  /** Default: 0.5. */
  readonly roughness?: number;
  /** Radiance given off. Default: black. */
  readonly emissive?: Vec3;
  /**
   * `blend` covers a share `alpha` of what is behind it. `additive` adds its light times `alpha`, and covers nothing.
   * `premultiplied` adds all of its light, and covers a share `alpha`. Default: opaque.
   */
  readonly alphaMode?: 'opaque' | 'mask' | 'blend' | 'additive' | 'premultiplied';
  /** Default: 0.5. */
  readonly alphaCutoff?: number;
  readonly doubleSided?: boolean;
  readonly unlit?: boolean;
  /** Lets bounced light and off-screen reflections through, as leaves should, which voxels would make a solid mass. */
  readonly porous?: boolean;
  readonly baseColorTexture?: Texture;
  /** Roughness in green, and metalness in blue. */
  readonly metallicRoughnessTexture?: Texture;
  readonly normalTexture?: Texture & { readonly scale?: number };
  readonly occlusionTexture?: Texture & { readonly strength?: number };
  readonly emissiveTexture?: Texture;
  /**
   * Baked diffuse light, in sRGB: the radiance of a white matt surface. It replaces the diffuse light of probes and sky.
   * Baked sky visibility, which should dim that light instead, goes in `occlusionTexture`.
   */
  readonly lightmap?: Texture & { readonly intensity?: number };
  /** Glass, varnish, cloth, brushed metal and the like. */
  readonly physical?: PhysicalProperties;
  /** Water and the like. It takes the place of `physical`. */
  readonly liquid?: Liquid;
  readonly surface?: SurfaceFunction;
  readonly vertex?: VertexFunction;
}

/** glTF has one kind of blending, which stands in for the others. */
export function gltfAlphaMode({ alphaMode = 'opaque' }: Pick<Material, 'alphaMode'>): 'OPAQUE' | 'MASK' | 'BLEND' {
  if (alphaMode === 'opaque') return 'OPAQUE';
  return alphaMode === 'mask' ? 'MASK' : 'BLEND';
}

/** `SurfaceInput.tiled` is the world position less a multiple of this many metres. */
export const SURFACE_TILE_METRES = 1024;

/** What a surface function takes and gives. Vectors are along the world's axes. */
export const SURFACE_WGSL = /* wgsl */ `
struct SurfaceInput {
  // In the world. It has steps of 2 mm at 16 km: right for heights and broad patterns.
  position: vec3f,
  // For fine patterns: the position less a multiple of ${SURFACE_TILE_METRES} m that is the same across the picture. The
  // multiple changes as the camera travels, so give the pattern a period that divides ${SURFACE_TILE_METRES} m.
  tiled: vec3f,
  // From the camera. Take derivatives of this one.
  relative: vec3f,
  // Unit, towards the camera.
  view: vec3f,
  // Unit, from the vertices, on the side that is seen.
  normal: vec3f,
  uv: vec2f,
  uv2: vec2f,
  // The vertex colour times the instance's tint. The base surface is already multiplied by it.
  color: vec4f,
  // Game seconds.
  time: f32,
  // Those of the mesh or the instance.
  values: vec4f,
  // 1 on the front of a triangle, and -1 on its back.
  side: f32,
}

struct Surface {
  baseColor: vec3f,
  alpha: f32,
  // It need not be of unit length.
  normal: vec3f,
  metallic: f32,
  roughness: f32,
  emissive: vec3f,
  // The share of indirect light that arrives: 1 in the open.
  occlusion: f32,
}
`;
