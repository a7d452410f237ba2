import { type Clip, type ClipTrack, type SettingTrack, widthOf } from '../../assets/formats/models/clip.js';
import { follows, type Model } from '../../assets/formats/models/model.js';
import { type Setting, settingOf } from '../../assets/formats/models/settings.js';
import { quoted } from '../../assets/formats/refusals.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';

const MAX_LISTED_NAMES = 40;
const EVENTS = is.list(is.object({ time: is.number({ min: 0 }), name: is.string }, { required: ['time', 'name'] }));

/** A property of a node that some clip moves, and where its numbers lie in a pose. */
export interface Channel {
  readonly node: number;
  readonly property: ClipTrack['property'];
  readonly start: number;
  readonly width: number;
}

/** A value of a material, a light or a camera that some clip moves. */
export interface SettingChannel extends Pick<SettingTrack, 'owner' | 'node' | 'part' | 'path'>, Setting {
  readonly start: number;
  readonly width: number;
}

export interface BoundTrack extends Omit<ClipTrack, 'node'>, Channel {}

export interface BoundClip extends Pick<Clip, 'events'> {
  readonly duration: number;
  /** Those of its nodes, and then those of its settings, which are sampled as weights are. */
  readonly tracks: readonly BoundTrack[];
}

const REST: BoundClip = { duration: 0, tracks: [] };

/** A model's clips, tied to its nodes. Its copies share one. A pose is the numbers of every channel, in one array. */
export class Rig {
  readonly channels: readonly Channel[];
  /** Grouped by the part, light, camera or node that they belong to. */
  readonly settings: readonly (readonly SettingChannel[])[];
  readonly restPose: Float64Array;
  /** The tracks of nodes, in every clip. */
  readonly tracks: BoundTrack[] = [];
  /** For each node, the properties that have a channel. */
  readonly moved: readonly Channel['property'][][];
  readonly #settings = new Map<string, SettingChannel[]>();
  readonly #clips = new Map<string, BoundClip>();

  constructor(model: Model, extraClips: readonly Clip[]) {
    const indices = new Map<string | number, number[]>();
    for (const [index, { name }] of model.nodes.entries()) {
      indices.set(index, [index]);
      if (!indices.get(name)?.push(index)) indices.set(name, [index]);
    }
    const channels = new Map<string, Channel>();
    const rest: number[] = [];
    const bind = (clip: Clip, track: ClipTrack): BoundTrack | [] => {
      const { property, interpolation, times, values } = track;
      const named = indices.get(track.node);
      if (!named) return [];
      // Blender lets a mesh and a bone share a name.
      const node = named.find((index) => follows(model.nodes[index], property)) ?? named[0];
      const value = model.nodes[node][property] ?? [];
      if (value.length !== widthOf(track)) refuseWeights(clip, track, value.length);
      const key = `${node} ${property}`;
      const channel = channels.get(key) ?? { node, property, start: rest.length, width: value.length };
      if (!channels.has(key)) for (const number of value) rest.push(number);
      channels.set(key, channel);
      return { node, property, start: channel.start, width: channel.width, interpolation, times, values };
    };
    const settings = this.#settings;
    const bindSetting = (track: SettingTrack): BoundTrack => {
      const { owner, node, part, path, interpolation, times, values } = track;
      const group = settings.get(`${owner} ${node} ${part}`) ?? [];
      settings.set(`${owner} ${node} ${part}`, group);
      let channel = group.find((other) => other.path === path);
      if (!channel) {
        const setting = settingOf(model.nodes[node], track) as Setting;
        channel = { owner, node, part, path, ...setting, start: rest.length, width: setting.rest.length };
        group.push(channel);
        rest.push(...setting.rest);
      }
      return { node, property: 'weights', start: channel.start, width: channel.width, interpolation, times, values };
    };
    for (const clip of [...model.clips, ...extraClips]) {
      if (clip?.duration === undefined) throw new ScarpError('bad-usage', 'Make each clip with createClip().');
      if (clip.events) check(`The events of clip ${quoted(clip.name)}`, clip.events, EVENTS);
      // A clip that was made for a model with more bones plays the rest.
      const tracks = clip.tracks.flatMap((track) => bind(clip, track));
      if (tracks.length === 0 && clip.tracks.length > 0) refuseNode(model, clip, clip.tracks[0]);
      for (const track of tracks) this.tracks.push(track);
      const own = model.clips.includes(clip) ? (clip.settings ?? []).map(bindSetting) : [];
      this.#clips.set(clip.name, { duration: clip.duration, events: clip.events, tracks: [...tracks, ...own] });
    }
    this.channels = [...channels.values()];
    this.settings = [...settings.values()];
    this.moved = model.nodes.map(() => []);
    for (const { node, property } of this.channels) this.moved[node].push(property);
    this.restPose = new Float64Array(rest);
  }

  /** Those of a node's light or camera, or of the node itself. */
  settingsOf(owner: SettingChannel['owner'], node: number): readonly SettingChannel[] {
    return this.#settings.get(`${owner} ${node} ${undefined}`) ?? [];
  }

  /** Null is the rest pose. */
  clip(name: string | null): BoundClip {
    const clip = name === null ? REST : this.#clips.get(name);
    if (clip) return clip;
    const known = listed([...this.#clips.keys()]);
    throw new ScarpError('bad-usage', `The model has no clip ${quoted(String(name))}. Its clips are: ${known}.`);
  }
}

const rigs = new WeakMap<Model, WeakMap<object, Rig>>();

export function rigOf(model: Model | null, extraClips: readonly Clip[]): Rig {
  if (!model) throw new ScarpError('bad-usage', 'An Animator goes on the entity that spawnModel returns.');
  // A save gives each entity an empty list of its own.
  const key = extraClips.length > 0 ? extraClips : model;
  const known = rigs.get(model)?.get(key);
  if (known) return known;
  const rig = new Rig(model, extraClips);
  rigs.set(model, (rigs.get(model) ?? new WeakMap()).set(key, rig));
  return rig;
}

function refuseNode({ nodes }: Model, clip: Clip, { node }: ClipTrack): never {
  const known = listed(nodes.map(({ name }) => name));
  const lack = `Clip ${quoted(clip.name)} moves the node ${quoted(String(node))}, which the model lacks, and none that it has.`;
  throw new ScarpError('bad-usage', `${lack} Its nodes are: ${known}.`);
}

function refuseWeights(clip: Clip, track: ClipTrack, targets: number): never {
  const given = `Clip ${quoted(clip.name)} gives ${widthOf(track)} weights to the node ${quoted(String(track.node))}`;
  throw new ScarpError('bad-usage', `${given}, which has ${targets} morph targets.`);
}

function listed(names: readonly string[]): string {
  const more = names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : '';
  return (names.slice(0, MAX_LISTED_NAMES).map(quoted).join(', ') || 'none') + more;
}
