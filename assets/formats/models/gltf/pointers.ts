// KHR_animation_pointer: channels that name what they move by a JSON pointer.
import type { GLTF } from '@gltf-transform/core';
import { RADIANS_PER_DEGREE } from '../../../../engine/math/scalar.js';
import type { SettingTrack } from '../clip.js';
import { propertyOf } from './physical.js';

export const POINTER = 'KHR_animation_pointer';

export function pointerOf({ target }: GLTF.IAnimationChannel): string | undefined {
  return target.path === ('pointer' as string)
    ? (target.extensions?.[POINTER] as { pointer: string })?.pointer
    : undefined;
}

/** What a pointer names, unless it is a node's pose or weights. */
export interface PointerTarget extends Pick<SettingTrack, 'owner' | 'path'> {
  /** Among the file's materials, lights, cameras or nodes. */
  readonly index: number;
  /** Turns one of the file's numbers into Scarp's. */
  readonly convert: (value: number) => number[];
}

const same = (value: number): number[] => [value];
const degrees = (radians: number): number[] => [radians / RADIANS_PER_DEGREE];

const LIGHT_PATHS: Readonly<Record<string, [string, PointerTarget['convert']]>> = {
  color: ['color', same],
  intensity: ['intensity', same],
  range: ['range', same],
  'spot/innerConeAngle': ['innerAngle', degrees],
  'spot/outerConeAngle': ['outerAngle', degrees],
};

const CAMERA_PATHS: typeof LIGHT_PATHS = {
  'perspective/yfov': ['fieldOfView', degrees],
  'perspective/znear': ['near', same],
  'orthographic/ymag': ['viewHeight', (half) => [2 * Math.abs(half)]],
  'orthographic/znear': ['near', same],
  'orthographic/zfar': ['far', same],
};

const STRENGTH = 'extensions/KHR_materials_emissive_strength/emissiveStrength';

/** Undefined for what Scarp has no value for. `all` holds the pointers of the same clip. */
export function targetOf(
  pointer: string,
  json: GLTF.IGLTF,
  all: readonly (string | undefined)[],
): PointerTarget | undefined {
  const [, node] = /^\/nodes\/(\d+)\/extensions\/KHR_node_visibility\/visible$/.exec(pointer) ?? [];
  if (node) return { owner: 'node', index: Number(node), path: 'visibility', convert: (byte) => [Number(byte !== 0)] };
  const [, list, place, rest] =
    /^\/(materials|cameras|extensions\/KHR_lights_punctual\/lights)\/(\d+)\/(.+)$/.exec(pointer) ?? [];
  if (!list) return undefined;
  const index = Number(place);
  if (list !== 'materials') {
    const [owner, paths] = list === 'cameras' ? (['camera', CAMERA_PATHS] as const) : (['light', LIGHT_PATHS] as const);
    return Object.hasOwn(paths, rest) ? { owner, index, path: paths[rest][0], convert: paths[rest][1] } : undefined;
  }
  const target = (path: string, convert = same): PointerTarget => ({ owner: 'material', index, path, convert });
  // Scarp has one emissive colour, where glTF has a colour and a strength.
  const { emissiveFactor = [0, 0, 0], extensions } = json.materials?.[index] ?? {};
  const { emissiveStrength = 1 } = (extensions?.KHR_materials_emissive_strength ?? {}) as { emissiveStrength?: number };
  const bothMove = ['emissiveFactor', STRENGTH].every((end) => all.includes(`/materials/${place}/${end}`));
  if (rest === 'emissiveFactor') return target('emissive', (part) => [bothMove ? part : part * emissiveStrength]);
  if (rest === STRENGTH) {
    return bothMove
      ? target('emissiveStrength')
      : target('emissive', (strength) => emissiveFactor.map((part) => part * strength));
  }
  const [, older] = /^extensions\/KHR_materials_pbrSpecularGlossiness\/(.+)$/.exec(rest) ?? [];
  const path = (older?.replace(/^diffuse/, 'baseColor').replace('specularFactor', 'physical/specularColor') ?? rest)
    .replace('pbrMetallicRoughness/', '')
    .replace('extensions/KHR_texture_transform', 'transform')
    .replace(/^extensions\/KHR_materials_\w+/, 'physical')
    .replace(/iridescenceThickness(Minimum|Maximum)$/, (_, end) => `iridescenceThickness/${Number(end === 'Maximum')}`);
  return target(propertyOf(path).replaceAll('/', '.'));
}

/** The materials whose extensions some clip moves. */
export function materialsWithMovingExtensions({ animations = [] }: GLTF.IGLTF): Set<number> {
  const pointers = animations.flatMap(({ channels = [] }) => channels.map(pointerOf));
  const found = pointers.map((pointer) =>
    /^\/materials\/(\d+)\/extensions\/KHR_materials_(?!emissive)/.exec(pointer ?? ''),
  );
  return new Set(found.flatMap((match) => (match ? Number(match[1]) : [])));
}
