// The values of a model's materials, lights, cameras and nodes that a clip can move.
import type { SettingTrack } from './clip.js';
import type { ModelNode } from './model.js';

type Rule = readonly [rest: readonly number[], least: number, most: number];

const share = (rest: number): Rule => [[rest], 0, 1];
const amount = (rest: number, least = 0): Rule => [[rest], least, Infinity];
const color = (...rest: number[]): Rule => [rest, 0, Infinity];
const any = (...rest: number[]): Rule => [rest, -Infinity, Infinity];

/** By the end of a path: the value where a file gives none, and the range that a spline may not leave. */
const RULES: Readonly<Record<Exclude<SettingTrack['owner'], 'node'>, Readonly<Record<string, Rule>>>> = {
  material: {
    baseColor: color(1, 1, 1, 1),
    metallic: share(0),
    roughness: share(0.5),
    emissive: color(0, 0, 0),
    /** It is no field: it multiplies `emissive`. */
    emissiveStrength: amount(1),
    alphaCutoff: amount(0.5),
    'Texture.scale': any(1),
    'Texture.strength': any(1),
    'Texture.transform.offset': any(0, 0),
    'Texture.transform.rotation': any(0),
    'Texture.transform.scale': any(1, 1),
    'physical.anisotropy': share(0),
    'physical.anisotropyRotation': any(0),
    'physical.attenuationColor': color(1, 1, 1),
    'physical.attenuationDistance': [[1e9], 1e-9, 1e9],
    'physical.clearcoat': share(0),
    'physical.clearcoatRoughness': share(0),
    'physical.diffuseTransmission': share(0),
    'physical.diffuseTransmissionColor': color(1, 1, 1),
    'physical.dispersion': amount(0),
    'physical.ior': amount(1.5, 1),
    'physical.iridescence': share(0),
    'physical.iridescenceIor': amount(1.3, 1),
    'physical.iridescenceThickness.0': amount(100),
    'physical.iridescenceThickness.1': amount(400),
    'physical.sheenColor': color(0, 0, 0),
    'physical.sheenRoughness': share(0),
    'physical.specular': share(1),
    'physical.specularColor': color(1, 1, 1),
    'physical.thickness': amount(0),
    'physical.transmission': share(0),
  },
  light: {
    color: color(1, 1, 1),
    intensity: amount(1),
    range: amount(0),
    innerAngle: [[0], 0, 90],
    outerAngle: [[45], 0, 90],
  },
  camera: { fieldOfView: [[55], 0.01, 179], viewHeight: amount(1, 1e-6), near: amount(0), far: amount(0) },
};

export interface Setting {
  /** As the model has it. */
  readonly rest: readonly number[];
  readonly least: number;
  readonly most: number;
}

/** Undefined where there is no such value, as for the transform of a texture that the material lacks. */
export function settingOf(
  node: ModelNode,
  { owner, part = 0, path }: Pick<SettingTrack, 'owner' | 'part' | 'path'>,
): Setting | undefined {
  if (owner === 'node') return { rest: [Number(node.visibility?.[Number(path.split('.')[1])])], least: 0, most: 1 };
  const end = path.replace(/^(physical\.)?\w+(?=Texture\.)/, '');
  const keys = path.split('.');
  const holder = owner === 'material' ? node.parts[part].material : node[owner];
  const valueAt = (place: string[]): unknown =>
    place.reduce<unknown>((held, key) => Reflect.get(Object(held), key), holder);
  const holdsIt = end === path || valueAt(keys.slice(0, 1 - end.split('.').length));
  if (!(Object.hasOwn(RULES[owner], end) && holdsIt)) return undefined;
  const [rest, least, most] = RULES[owner][end];
  const own = [valueAt(keys) ?? rest].flat() as number[];
  return { rest: own.map((value) => Math.min(value, most)), least, most };
}
