// Writes what a clip does to materials, lights, cameras and the visibility of nodes.
import type { Material } from '../../assets/geometry/material.js';
import { Camera } from '../../components/camera.js';
import { DirectionalLight, PointLight, SpotLight } from '../../components/lights.js';
import { InstancedMesh, Mesh } from '../../components/mesh.js';
import { spawnedParts } from '../../components/model.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Player } from './player.js';
import type { SettingChannel } from './rig.js';

const HOLDERS: Readonly<Record<Exclude<SettingChannel['owner'], 'node'>, readonly ComponentType[]>> = {
  material: [Mesh, InstancedMesh],
  light: [DirectionalLight, PointLight, SpotLight],
  camera: [Camera],
};

/** A copy of a material, or of a part of one, with a value at a path. */
function withValue(holder: unknown, [key, ...deeper]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const copy = Array.isArray(holder) ? [...holder] : { ...(holder as object) };
  return Object.assign(copy, { [key]: withValue(Reflect.get(copy, key), deeper, value) });
}

/**
 * Sets what differs from the last pose that was written, so a game's own value stays until a clip changes it. A material is
 * never changed in place: its parts are given a new one, which they share.
 */
export function writeSettings(world: World, player: Player): void {
  const { rig, pose, written, model } = player;
  const differs = ({ start, width }: SettingChannel): boolean =>
    pose.subarray(start, start + width).some((value, at) => value !== written[start + at]);
  const sampled = ({ start, width, least, most }: SettingChannel): number | number[] => {
    const values = Array.from(pose.subarray(start, start + width), (value) => clamp(value, least, most));
    return width === 1 ? values[0] : values;
  };
  const made = new Map<Material, Material>();
  const changed = (material: Material, channels: readonly SettingChannel[]): Material => {
    const [strength] = channels.filter(({ path }) => path === 'emissiveStrength').map(sampled);
    return channels.reduce((result, channel) => {
      if (channel.path === 'emissiveStrength') return result;
      const value = sampled(channel);
      const scaled =
        channel.path === 'emissive' ? (value as number[]).map((part) => part * Number(strength ?? 1)) : value;
      return withValue(result, channel.path.split('.'), scaled) as Material;
    }, material);
  };
  let parts: Map<object, EntityHandle>[] | undefined;
  const set = (entity: EntityHandle | null, owner: keyof typeof HOLDERS, values: object): void => {
    const component = HOLDERS[owner].find((one) => entity?.alive && world.has(entity, one));
    if (entity && component) world.set(entity, component, values);
  };
  const channelAt = (owner: SettingChannel['owner'], node: number, path: string): SettingChannel | undefined =>
    rig.settingsOf(owner, node).find((channel) => channel.path === path);
  const isVisible = (node: number): boolean =>
    (model.nodes[node].visibility ?? []).every((flag, place) => {
      const channel = channelAt('node', node, `visibility.${place}`);
      return channel ? pose[channel.start] >= 0.5 : flag;
    });
  for (const channels of rig.settings) {
    if (!channels.some(differs)) continue;
    const { owner, node, part = 0 } = channels[0];
    if (owner === 'node') {
      parts ??= partsByNode(world, player);
      const [visible, moving] = [isVisible(node), channelAt('light', node, 'intensity')];
      for (const entity of parts[node].values()) set(entity, 'material', { visible });
      const intensity = moving ? sampled(moving) : model.nodes[node].light?.intensity;
      if (intensity !== undefined) set(player.nodes[node], 'light', { intensity: visible ? intensity : 0 });
      continue;
    }
    if (owner === 'material') parts ??= partsByNode(world, player);
    const entity = owner === 'material' ? parts?.[node].get(model.nodes[node].parts[part]) : player.nodes[node];
    const component = HOLDERS[owner].find((one) => entity?.alive && world.has(entity, one));
    if (!(entity && component)) continue;
    if (owner === 'material') {
      const before = world.get(entity, component).material as Material;
      const material = made.get(before) ?? changed(before, channels);
      made.set(before, material);
      world.set(entity, component, { material });
    } else {
      const known = channels.filter((channel) => channel.path in component.schema && differs(channel));
      world.set(entity, component, Object.fromEntries(known.map((channel) => [channel.path, sampled(channel)])));
      if (owner === 'light' && !isVisible(node)) world.set(entity, component, { intensity: 0 });
    }
  }
  written.set(pose);
}

function partsByNode(world: World, { root, model }: Player): Map<object, EntityHandle>[] {
  const parts = model.nodes.map(() => new Map<object, EntityHandle>());
  for (const { entity, node, part } of spawnedParts(world, root)) parts[node].set(part, entity);
  return parts;
}
