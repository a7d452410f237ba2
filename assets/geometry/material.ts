import type { Vec2, Vec3, Vec4 } from '../../engine/math/types.js';

/** Eight-bit r, g, b, a, with the top row first. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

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
  /** Defines `fn surface(input: SurfaceInput, base: Surface) -> Surface`. */
  readonly wgsl: string;
  /** Up to 32 numbers, which the function reads as `parameters[0]` to `parameters[7]`, four in each. */
  readonly parameters?: readonly number[];
  /** Up to four images, which the function reads as `texture0` to `texture3` with `repeatSampler`. */
  readonly textures?: readonly { readonly image: Pixels; readonly srgb: boolean }[];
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
  /** Default: opaque. */
  readonly alphaMode?: 'opaque' | 'mask' | 'blend';
  /** Default: 0.5. */
  readonly alphaCutoff?: number;
  readonly doubleSided?: boolean;
  readonly unlit?: boolean;
  readonly baseColorTexture?: Texture;
  /** Roughness in green, and metalness in blue. */
  readonly metallicRoughnessTexture?: Texture;
  readonly normalTexture?: Texture & { readonly scale?: number };
  readonly occlusionTexture?: Texture & { readonly strength?: number };
  readonly emissiveTexture?: Texture;
  /** Baked diffuse light, in sRGB. */
  readonly lightmap?: Texture & { readonly intensity?: number };
  readonly surface?: SurfaceFunction;
}
