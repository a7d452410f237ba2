import type * as gltf from '@gltf-transform/core';
import { messageOf } from '../../../../engine/errors.js';
import { badFile, quoted } from '../../refusals.js';
import { type Clip, createClip, type TrackOptions, widthOf } from '../clip.js';
import { follows, type ModelNode } from '../model.js';
import { floatsOf } from './accessors.js';

const PROPERTIES = new Map<string | null, TrackOptions['property']>([
  ['translation', 'position'],
  ['rotation', 'rotation'],
  ['scale', 'scale'],
  ['weights', 'weights'],
]);
const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;

interface ReadNodes {
  readonly nodes: readonly ModelNode[];
  readonly indices: ReadonlyMap<gltf.Node | null, number>;
}

/** A file's animations, each with a name of its own. A channel that would move nothing in the scene is left out. */
export function readClips(animations: readonly gltf.Animation[], { nodes, indices }: ReadNodes, file: string): Clip[] {
  const firstOfName = new Map(nodes.map(({ name }, index) => [name, index] as const).reverse());
  const nodeAt = (node: string | number): ModelNode => nodes[firstOfName.get(node as string) ?? (node as number)];

  function trackOf(channel: gltf.AnimationChannel): TrackOptions | [] {
    const index = indices.get(channel.getTargetNode());
    const property = PROPERTIES.get(channel.getTargetPath());
    if (index === undefined || !property || !follows(nodes[index], property)) return [];
    const { name } = nodes[index];
    const sampler = channel.getSampler() as gltf.AnimationSampler;
    return {
      // By name where that is enough, so that another model with the same names can play the clip.
      node: name !== '' && firstOfName.get(name) === index ? name : index,
      property,
      interpolation: INTERPOLATIONS[sampler.getInterpolation()],
      times: floatsOf(sampler.getInput() as gltf.Accessor),
      values: floatsOf(sampler.getOutput() as gltf.Accessor),
    };
  }

  const names = new Set<string>();
  return animations.map((animation, index) => {
    let name = animation.getName() || String(index);
    while (names.has(name)) name += ` ${index}`;
    names.add(name);
    let clip: Clip;
    try {
      clip = createClip(name, animation.listChannels().flatMap(trackOf));
    } catch (error) {
      throw badFile(file, messageOf(error));
    }
    if (clip.tracks.every((track) => widthOf(track) === nodeAt(track.node)[track.property]?.length)) return clip;
    throw badFile(file, `clip ${quoted(name)} does not give one weight for each morph target.`);
  });
}
