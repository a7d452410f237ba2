// The KHR_materials extensions that become a material's `physical` properties, read from the file's own JSON.
import type { GLTF } from '@gltf-transform/core';
import * as v from 'valibot';
import { clamp } from '../../../../engine/math/scalar.js';
import type { Material } from '../../../geometry/material.js';
import type { PhysicalProperties } from '../../../geometry/physical.js';
import { finite, numbers, some } from './schemas.js';

const share = v.pipe(
  finite,
  v.transform((value) => clamp(value, 0, 1)),
);
const amount = v.pipe(
  finite,
  v.transform((value) => Math.max(value, 0)),
);
const color = v.pipe(
  numbers(3),
  v.transform((parts) => parts.map((part) => Math.max(part, 0))),
);
const ior = v.pipe(
  finite,
  v.transform((value) => Math.max(value, 1)),
);

const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness';

/** Each extension's factors, and then its textures. Exporters write factors out of range, which other viewers clamp too. */
const EXTENSIONS: Readonly<Record<string, readonly [v.ObjectEntries, ...string[]]>> = {
  KHR_materials_anisotropy: [{ anisotropyStrength: share, anisotropyRotation: finite }, 'anisotropyTexture'],
  KHR_materials_clearcoat: [
    { clearcoatFactor: share, clearcoatRoughnessFactor: share },
    'clearcoatTexture',
    'clearcoatRoughnessTexture',
    'clearcoatNormalTexture',
  ],
  KHR_materials_diffuse_transmission: [
    { diffuseTransmissionFactor: share, diffuseTransmissionColorFactor: color },
    'diffuseTransmissionTexture',
    'diffuseTransmissionColorTexture',
  ],
  KHR_materials_dispersion: [{ dispersion: amount }],
  KHR_materials_ior: [{ ior: v.union([v.literal(0), ior]) }],
  KHR_materials_iridescence: [
    {
      iridescenceFactor: share,
      iridescenceIor: ior,
      iridescenceThicknessMinimum: amount,
      iridescenceThicknessMaximum: amount,
    },
    'iridescenceTexture',
    'iridescenceThicknessTexture',
  ],
  KHR_materials_sheen: [
    { sheenColorFactor: color, sheenRoughnessFactor: share },
    'sheenColorTexture',
    'sheenRoughnessTexture',
  ],
  KHR_materials_specular: [
    { specularFactor: share, specularColorFactor: color },
    'specularTexture',
    'specularColorTexture',
  ],
  KHR_materials_transmission: [{ transmissionFactor: share }, 'transmissionTexture'],
  KHR_materials_volume: [
    {
      thicknessFactor: amount,
      attenuationColor: color,
      attenuationDistance: v.pipe(
        finite,
        v.transform((value) => (value > 0 ? value : Infinity)),
      ),
    },
    'thicknessTexture',
  ],
  [SPECULAR_GLOSSINESS]: [
    { diffuseFactor: numbers(4), specularFactor: color, glossinessFactor: share },
    'diffuseTexture',
    'specularGlossinessTexture',
  ],
};

export const PHYSICAL_EXTENSIONS = Object.keys(EXTENSIONS);

/** For a material's `extensions`, given the schema of a reference to a texture. */
export function physicalSchemas(texture: v.GenericSchema): v.ObjectEntries {
  const schemas = Object.entries(EXTENSIONS).map(([name, [factors, ...textures]]) => [
    name,
    some({ ...factors, ...Object.fromEntries(textures.map((slot) => [slot, texture])) }),
  ]);
  return Object.fromEntries(schemas);
}

type Slots = Record<string, GLTF.ITextureInfo | undefined>;

/** Where a material's extensions may refer to textures. */
export function physicalTextureSlots({ extensions = {} }: GLTF.IMaterial): [owner: Slots, slot: string][] {
  return Object.entries(EXTENSIONS).flatMap(([name, [, ...textures]]) =>
    extensions[name] ? textures.map((slot): [Slots, string] => [extensions[name] as Slots, slot]) : [],
  );
}

/** The name in `PhysicalProperties` of a factor that has this name in a file. */
export const propertyOf = (factor: string): string => factor.replace(/(Factor|Strength)$/, '');

export interface PhysicalPart {
  /** What takes the place of the material's metal-rough values. */
  readonly core: Material;
  readonly factors: PhysicalProperties;
  /** By their names in `PhysicalProperties`, or in `Material`. */
  readonly textures: Slots;
}

/** Undefined if its extensions change nothing, as where an exporter wrote them with their defaults, and no clip moves them. */
export function physicalPartOf(material: GLTF.IMaterial, moves: boolean): PhysicalPart | undefined {
  const factorsIn = (name: string): Record<string, unknown> =>
    v.parse(some(EXTENSIONS[name][0]), material.extensions?.[name] ?? {});
  const textures = Object.fromEntries(physicalTextureSlots(material).map(([owner, slot]) => [slot, owner[slot]]));
  if (material.extensions?.[SPECULAR_GLOSSINESS]) {
    const {
      diffuseFactor = [1, 1, 1, 1],
      specularFactor = [1, 1, 1],
      glossinessFactor = 1,
    } = factorsIn(SPECULAR_GLOSSINESS);
    const [r, g, b, alpha] = (diffuseFactor as number[]).map((part) => Math.max(part, 0));
    const { diffuseTexture: baseColorTexture, specularGlossinessTexture: both } = textures;
    return {
      core: { baseColor: [r, g, b, alpha], metallic: 0, roughness: 1 - (glossinessFactor as number) },
      factors: { ior: 0, specularColor: specularFactor } as PhysicalProperties,
      textures: {
        baseColorTexture,
        metallicRoughnessTexture: undefined,
        specularColorTexture: both,
        glossinessTexture: both,
      },
    };
  }
  const given = PHYSICAL_EXTENSIONS.flatMap((name) => Object.entries(factorsIn(name)));
  const {
    iridescenceThicknessMinimum: least = 100,
    iridescenceThicknessMaximum: most = 400,
    ...rest
  } = Object.fromEntries(given.map(([name, value]) => [propertyOf(name), value]));
  const factors = {
    ...rest,
    ...((moves || 'iridescence' in rest) && { iridescenceThickness: [least, most] }),
  } as PhysicalProperties;
  const { ior = 1.5, specular = 1, specularColor = [1, 1, 1], sheenColor = [0, 0, 0] } = factors;
  const changes = [
    ...[ior !== 1.5, specular !== 1, specularColor.some((part) => part !== 1), sheenColor.some(Boolean)],
    ...[textures.specularTexture, textures.specularColorTexture, factors.transmission, factors.diffuseTransmission],
    ...[factors.clearcoat, factors.anisotropy, factors.iridescence],
  ];
  return moves || changes.some(Boolean) ? { core: {}, factors, textures } : undefined;
}
