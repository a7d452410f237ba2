// Turns a material's `physical` properties into numbers, textures and WGSL.
import type { Material, Texture } from '../../../assets/geometry/material.js';
import type { PhysicalProperties } from '../../../assets/geometry/physical.js';
import { lent } from '../lent.js';
import type { Extension, MaterialMap } from '../scene/program.js';
import { PHYSICAL_SHADING_WGSL } from './shading.wgsl.js';

const { isColor, isTexture, check, is, MAPS, MOST_MAPS } = lent;

const share = is.number({ min: 0, max: 1 });
const amount = is.number({ min: 0 });

/** Each value's default and rule. In WGSL they are the members of `physical`. */
const VALUES = {
  ior: [1.5, is.anyOf(is.number({ min: 1 }), is.choice([0]))],
  specular: [1, share],
  specularColor: [[1, 1, 1], isColor],
  transmission: [0, share],
  thickness: [0, amount],
  attenuationColor: [[1, 1, 1], isColor],
  attenuationDistance: [Infinity, is.number({ above: 0, max: Infinity })],
  dispersion: [0, amount],
  diffuseTransmission: [0, share],
  diffuseTransmissionColor: [[1, 1, 1], isColor],
  clearcoat: [0, share],
  clearcoatRoughness: [0, share],
  sheenColor: [[0, 0, 0], isColor],
  sheenRoughness: [0, share],
  anisotropy: [0, share],
  anisotropyRotation: [0, is.number()],
  iridescence: [0, share],
  iridescenceIor: [1.3, is.number({ min: 1 })],
  iridescenceThickness: [[100, 400], is.vector(2, { min: 0 })],
} as const;

/** Most telling first, since the last are left out where they do not all fit. One that reads alpha shares its colour's upload. */
const TEXTURES: readonly [name: keyof PhysicalProperties, srgb: boolean, apply: string][] = [
  ['transmissionTexture', false, 'physical.transmission *= texel.r;'],
  ['specularColorTexture', true, 'physical.specularColor *= texel.rgb;'],
  ['glossinessTexture', true, 'look.roughness = 1.0 - (1.0 - look.roughness) * texel.a;'],
  ['sheenColorTexture', true, 'physical.sheenColor *= texel.rgb;'],
  ['clearcoatTexture', false, 'physical.clearcoat *= texel.r;'],
  ['anisotropyTexture', false, 'physical.anisotropy *= texel.b; grain = turnedGrain(texel.rg * 2.0 - 1.0);'],
  ['thicknessTexture', false, 'physical.thickness *= texel.g;'],
  ['diffuseTransmissionTexture', true, 'physical.diffuseTransmission *= texel.a;'],
  ['diffuseTransmissionColorTexture', true, 'physical.diffuseTransmissionColor *= texel.rgb;'],
  ['iridescenceTexture', false, 'physical.iridescence *= texel.r;'],
  [
    'iridescenceThicknessTexture',
    false,
    'filmThickness = mix(physical.iridescenceThickness.x, filmThickness, texel.g);',
  ],
  ['specularTexture', true, 'physical.specular *= texel.a;'],
  [
    'clearcoatNormalTexture',
    false,
    'coatNormal = mappedNormal(input, tangent, side, uv, texel.rgb, physical.coatScale);',
  ],
  ['clearcoatRoughnessTexture', false, 'physical.clearcoatRoughness *= texel.g;'],
  ['sheenRoughnessTexture', true, 'physical.sheenRoughness *= texel.a;'],
];

const PROPERTIES = is.object({
  ...Object.fromEntries(Object.entries(VALUES).map(([name, [, rule]]) => [name, rule])),
  ...Object.fromEntries(TEXTURES.map(([name]) => [name, isTexture])),
});

/** A shader need not handle infinity. */
const FARTHEST = 1e30;

let words = 0;
const members = [...Object.entries(VALUES), ['coatScale', [1]] as const].map(([name, [initial]]) => {
  const parts = [initial].flat().map(() => `material.extension[${words >> 2}][${words++ % 4}]`);
  const type = parts.length === 1 ? 'f32' : `vec${parts.length}f`;
  return { declared: `${name}: ${type}`, value: `${type}(${parts})` };
});

const STATE_WGSL = /* wgsl */ `
struct Physical { ${members.map(({ declared }) => declared)} }
var<private> physical: Physical;
var<private> filmThickness: f32;
var<private> coatNormal: vec3f;
// The way that highlights are stretched: among the uvs, and then in the world.
var<private> grain: vec2f;
var<private> grainAxis: vec3f;

fn turnedGrain(direction: vec2f) -> vec2f {
  let turn = vec2f(cos(physical.anisotropyRotation), sin(physical.anisotropyRotation));
  return mat2x2f(turn, vec2f(-turn.y, turn.x)) * direction;
}
`;

const BEFORE_WGSL = /* wgsl */ `
  physical = Physical(${members.map(({ value }) => value)});
  filmThickness = physical.iridescenceThickness.y;
  coatNormal = input.normal;
  grain = turnedGrain(vec2f(1.0, 0.0));
`;

const GRAIN_WGSL = 'grainAxis = mappedNormal(input, tangent, side, input.uv, vec3f(grain * 0.5 + 0.5, 0.5), 1.0);';

export function extensionOf(material: Material): Extension {
  const { physical = {}, surface, vertex, alphaMode } = material;
  check(`The physical properties of ${material.name || 'a material'}`, physical, PROPERTIES);
  const values = Object.entries(VALUES).flatMap(
    ([name, [initial]]) => physical[name as keyof typeof VALUES] ?? initial,
  );
  const features = {
    TRANSMITS: Boolean(physical.transmission),
    DISPERSES: Boolean(physical.dispersion),
    TRANSLUCENT: Boolean(physical.diffuseTransmission),
    COATED: Boolean(physical.clearcoat),
    SHEENY: Boolean(physical.sheenColor?.some(Boolean)),
    ANISOTROPIC: Boolean(physical.anisotropy),
    IRIDESCENT: Boolean(physical.iridescence),
  };
  const used =
    MAPS.filter(({ name }) => material[name]).length +
    (surface?.textures?.length ?? 0) +
    (vertex?.textures?.length ?? 0) +
    (alphaMode === 'mask' ? 2 : 0);
  const maps = TEXTURES.flatMap(([name, srgb, apply]): MaterialMap[] =>
    physical[name] ? [{ name, srgb, apply, map: physical[name] as Texture }] : [],
  );
  return {
    maps: maps.slice(0, Math.max(0, MOST_MAPS - used)),
    numbers: [...values, physical.clearcoatNormalTexture?.scale ?? 1].map((value) => Math.min(value, FARTHEST)),
    transmits: features.TRANSMITS,
    tracesRays: features.TRANSMITS || features.COATED || features.ANISOTROPIC,
    casts: !isClear(material),
    wgsl:
      STATE_WGSL +
      Object.entries({ ...features, SEE_THROUGH: alphaMode !== undefined && !['opaque', 'mask'].includes(alphaMode) })
        .map(([name, isOn]) => `const ${name} = ${isOn};`)
        .join(''),
    before: BEFORE_WGSL,
    after: features.ANISOTROPIC ? GRAIN_WGSL : '',
    shadingWgsl: PHYSICAL_SHADING_WGSL,
  };
}

/** A shadow is all or nothing. Where a texture says which parts are clear, a window's frame must keep its own. */
function isClear({ physical = {}, metallic = 0, baseColor = [1, 1, 1] }: Material): boolean {
  const { transmission = 0, thickness = 0, attenuationColor = [1, 1, 1], attenuationDistance = Infinity } = physical;
  const passed = attenuationColor.map((part, at) => baseColor[at] * part ** (thickness / attenuationDistance));
  return (
    !physical.transmissionTexture && (transmission * (1 - metallic) * (passed[0] + passed[1] + passed[2])) / 3 > 0.5
  );
}
