import type * as gltf from '@gltf-transform/core';
import { messageOf } from '../../../../engine/errors.js';
import { badFile, quoted, quotedUpTo } from '../../refusals.js';
import { type Clip, createClip, type SettingTrack, type TrackOptions, widthOf } from '../clip.js';
import { follows, type ModelNode } from '../model.js';
import type { ModelSource } from '../model-source.js';
import { settingOf } from '../settings.js';
import { floatsOf } from './accessors.js';
import { type PointerTarget, pointerOf, targetOf } from './pointers.js';

const PROPERTIES = new Map<string | null, TrackOptions['property']>([
  ['translation', 'position'],
  ['rotation', 'rotation'],
  ['scale', 'scale'],
  ['weights', 'weights'],
]);
const NODE_POINTER = /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)$/;
/** In a message. What a pointer names is at its end. */
const MAX_POINTER_CHARACTERS = 160;
const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;

interface ReadNodes {
  readonly nodes: readonly ModelNode[];
  readonly indices: ReadonlyMap<gltf.Node | null, number>;
  readonly users: ReadonlyMap<gltf.Material | null, readonly { node: number; part: number }[]>;
  readonly flags: ReadonlyMap<gltf.Node, readonly { node: number; path: string }[]>;
}

/** A file's animations, each with a name of its own. A channel that would move nothing in the scene is left out. */
export function readClips(
  { document, json }: { document: gltf.Document; json: gltf.GLTF.IGLTF },
  { nodes, indices, users, flags }: ReadNodes,
  source: ModelSource,
): Clip[] {
  const root = document.getRoot();
  const file = source.name;
  const fileNodes = root.listNodes();
  const firstOfName = new Map(nodes.map(({ name }, index) => [name, index] as const).reverse());
  const nodeAt = (node: string | number): ModelNode => nodes[firstOfName.get(node as string) ?? (node as number)];

  function trackOf(channel: gltf.AnimationChannel, pointer = ''): TrackOptions | [] {
    const [, place, path = channel.getTargetPath()] = NODE_POINTER.exec(pointer) ?? [];
    const index = indices.get(place ? fileNodes[Number(place)] : channel.getTargetNode());
    const property = PROPERTIES.get(path);
    if (index === undefined || !property || !follows(nodes[index], property)) return [];
    const { name } = nodes[index];
    return {
      // By name where that is enough, so that another model with the same names can play the clip.
      node: name !== '' && firstOfName.get(name) === index ? name : index,
      property,
      ...keysOf(channel),
    };
  }

  function holdersOf({ owner, index }: PointerTarget): readonly { node: number; part?: number; path?: string }[] {
    if (owner === 'node') return flags.get(fileNodes[index]) ?? [];
    if (owner === 'material') return users.get(root.listMaterials()[index]) ?? [];
    const lightOf = (at: number): unknown =>
      (json.nodes?.[at].extensions?.KHR_lights_punctual as { light?: number })?.light;
    const holds = (at: number): boolean => (owner === 'camera' ? json.nodes?.[at].camera : lightOf(at)) === index;
    return fileNodes.flatMap((node, at) =>
      holds(at) && indices.has(node) ? { node: indices.get(node) as number } : [],
    );
  }

  function settingsOf(
    channel: gltf.AnimationChannel,
    pointer: string | undefined,
    all: readonly (string | undefined)[],
  ): SettingTrack[] {
    if (pointer === undefined || NODE_POINTER.test(pointer)) return [];
    const shown = quotedUpTo(pointer, MAX_POINTER_CHARACTERS);
    const target = targetOf(pointer, json, all);
    const holders = target ? holdersOf(target) : [];
    const setting = target && holders.length > 0 && settingOf(nodes[holders[0].node], { ...target, ...holders[0] });
    if (setting === undefined) source.warn(`a channel that moves ${shown} was left out.`);
    if (!(target && setting)) return [];
    const keys = keysOf(channel);
    const values = Float32Array.from([...keys.values].flatMap(target.convert));
    // Keys are checked as those of morph weights are, which may be of any width.
    const [checked] = createClip('', [{ node: pointer, property: 'weights', ...keys, values }]).tracks;
    if (widthOf(checked) !== setting.rest.length)
      throw new Error(`a channel has the wrong size of value for ${shown}.`);
    return holders.map((holder) => ({ owner: target.owner, path: target.path, ...holder, ...keys, values }));
  }

  const names = new Set<string>();
  return root.listAnimations().map((animation, index) => {
    let name = animation.getName() || String(index);
    while (names.has(name)) name += ` ${index}`;
    names.add(name);
    let clip: Clip;
    try {
      const channels = animation.listChannels();
      const pointers = (json.animations?.[index].channels ?? []).map(pointerOf);
      clip = createClip(
        name,
        channels.flatMap((channel, at) => trackOf(channel, pointers[at])),
      );
      const settings = channels.flatMap((channel, at) => settingsOf(channel, pointers[at], pointers));
      const duration = settings.reduce((latest, { times }) => Math.max(latest, times[times.length - 1]), clip.duration);
      if (settings.length > 0) clip = { ...clip, duration, settings };
    } catch (error) {
      throw badFile(file, messageOf(error));
    }
    if (clip.tracks.every((track) => widthOf(track) === nodeAt(track.node)[track.property]?.length)) return clip;
    throw badFile(file, `clip ${quoted(name)} does not give one weight for each morph target.`);
  });
}

function keysOf(channel: gltf.AnimationChannel): Pick<SettingTrack, 'interpolation' | 'times' | 'values'> {
  const sampler = channel.getSampler() as gltf.AnimationSampler;
  return {
    interpolation: INTERPOLATIONS[sampler.getInterpolation()],
    times: floatsOf(sampler.getInput() as gltf.Accessor),
    values: floatsOf(sampler.getOutput() as gltf.Accessor),
  };
}
