import type { Vec2, Vec3 } from '../../engine/math/types.js';
import type { Texture } from './material.js';

/**
 * What glTF's material extensions add to metal-rough, with their meanings. Colours are linear. A texture multiplies the
 * value before it, by the channel named.
 */
export interface PhysicalProperties {
  /** The index of refraction. With 0, `specularColor` is the reflectance itself. Default: 1.5. */
  readonly ior?: number;
  /** The strength of a non-metal's reflection. Default: 1. */
  readonly specular?: number;
  /** Alpha. */
  readonly specularTexture?: Texture;
  /** Tints that reflection, head on. Default: white. */
  readonly specularColor?: Vec3;
  readonly specularColorTexture?: Texture;
  /** Its alpha multiplies `1 - roughness`, as in a specular-glossiness material. */
  readonly glossinessTexture?: Texture;

  /** The share of a non-metal's diffuse light that passes through instead, as in glass. Default: 0. */
  readonly transmission?: number;
  /** Red. */
  readonly transmissionTexture?: Texture;
  /** How far light travels inside, in the mesh's own units. With 0, the default, it is a thin wall and bends nothing. */
  readonly thickness?: number;
  /** Green. */
  readonly thicknessTexture?: Texture;
  /** What white light has become after `attenuationDistance` inside. Default: white. */
  readonly attenuationColor?: Vec3;
  /** In metres. Default: infinite. */
  readonly attenuationDistance?: number;
  /** How far colours are parted: 20 over the Abbe number. Default: 0. */
  readonly dispersion?: number;
  /** The share of diffuse light that leaves by the other side, as in a leaf. Default: 0. */
  readonly diffuseTransmission?: number;
  /** Alpha. */
  readonly diffuseTransmissionTexture?: Texture;
  /** Default: white. */
  readonly diffuseTransmissionColor?: Vec3;
  readonly diffuseTransmissionColorTexture?: Texture;

  /** The cover of a varnish over all the rest. Default: 0. */
  readonly clearcoat?: number;
  /** Red. */
  readonly clearcoatTexture?: Texture;
  /** Default: 0. */
  readonly clearcoatRoughness?: number;
  /** Green. */
  readonly clearcoatRoughnessTexture?: Texture;
  /** Without it, the varnish follows the vertices' normals. */
  readonly clearcoatNormalTexture?: Texture & { readonly scale?: number };

  /** The light that a cloth's fibres scatter at its edges. Default: black. */
  readonly sheenColor?: Vec3;
  readonly sheenColorTexture?: Texture;
  /** Default: 0. */
  readonly sheenRoughness?: number;
  /** Alpha. */
  readonly sheenRoughnessTexture?: Texture;

  /** How far highlights are stretched along the tangent, as on brushed metal. Default: 0. */
  readonly anisotropy?: number;
  /** In radians, anticlockwise from the tangent. Default: 0. */
  readonly anisotropyRotation?: number;
  /** A direction in red and green, and the strength in blue. */
  readonly anisotropyTexture?: Texture;

  /** The cover of a thin film, as on a bubble. Default: 0. */
  readonly iridescence?: number;
  /** Red. */
  readonly iridescenceTexture?: Texture;
  /** Default: 1.3. */
  readonly iridescenceIor?: number;
  /** The least and the greatest, in nanometres. Without a texture it is the greatest. Default: 100 and 400. */
  readonly iridescenceThickness?: Vec2;
  /** Green. */
  readonly iridescenceThicknessTexture?: Texture;
}
