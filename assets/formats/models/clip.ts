import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { quoted } from '../refusals.js';

/** What a clip's track can move. */
export const TRACK_PROPERTIES = ['position', 'rotation', 'scale', 'weights'] as const;
/** How a track goes from one key to the next. */
export const TRACK_INTERPOLATIONS = ['step', 'linear', 'cubic'] as const;
/** A value of `weights` has one number for each morph target. */
const NUMBERS_PER_VALUE = { position: 3, rotation: 4, scale: 3, weights: undefined } as const;

/** How one property of one node changes. Values are relative to the node's parent, as in its `Transform`. */
export interface ClipTrack {
  /** The node's name, or its index in the model. */
  readonly node: string | number;
  readonly property: (typeof TRACK_PROPERTIES)[number];
  readonly interpolation: (typeof TRACK_INTERPOLATIONS)[number];
  /** Of the keys, in seconds. They never fall. */
  readonly times: Float32Array;
  /** The numbers of each key's value in turn. A cubic key has three values: its slope in, itself and its slope out. */
  readonly values: Float32Array;
}

/** How one value of a model's material, light or camera, or a node's visibility, changes. Only that model can play it. */
export interface SettingTrack extends Pick<ClipTrack, 'interpolation' | 'times' | 'values'> {
  readonly owner: 'material' | 'light' | 'camera' | 'node';
  /** The index of the node that has it, and for a material, of the node's part. */
  readonly node: number;
  readonly part?: number;
  /** Within the `Material`, the component or the node, as in `baseColorTexture.transform.offset`. */
  readonly path: string;
}

/** A movement of a model's nodes. Any number of models may play one clip, so never change it in place. */
export interface Clip {
  readonly name: string;
  /** The time of its last key, in seconds. */
  readonly duration: number;
  readonly tracks: readonly ClipTrack[];
  /** Moments, in seconds, at which it sends `ClipEventReached`. */
  readonly events?: readonly { readonly time: number; readonly name: string }[];
  /** From glTF's `KHR_animation_pointer`. */
  readonly settings?: readonly SettingTrack[];
}

/** A track as `createClip` takes it. */
export interface TrackOptions extends Pick<ClipTrack, 'node' | 'property'> {
  /** Default: linear. */
  readonly interpolation?: ClipTrack['interpolation'];
  readonly times: ArrayLike<number>;
  /** In one run of numbers, or as a list for each value. */
  readonly values: ArrayLike<number> | readonly (readonly number[])[];
}

// The numbers themselves are checked once they are in Float32.
const keys = is.where('a list of numbers', (value) => Array.isArray(value) || ArrayBuffer.isView(value));
const TRACKS = is.list(
  is.object<TrackOptions>(
    {
      node: is.anyOf(is.string, is.integer({ min: 0 })),
      property: is.choice(TRACK_PROPERTIES),
      interpolation: is.choice(TRACK_INTERPOLATIONS),
      times: keys,
      values: keys,
    },
    { required: ['node', 'property', 'times', 'values'] },
  ),
);

/** Checks plain data, and makes a clip of it. Float32Arrays are kept as they are, and anything else is copied. */
export function createClip(name: string, tracks: readonly TrackOptions[]): Clip {
  check('createClip(): name', name, is.string);
  check('createClip(): tracks', tracks, TRACKS, 'bad-input');
  const checked = tracks.map((track) => checkedTrack(name, track));
  const duration = checked.reduce((latest, { times }) => Math.max(latest, times[times.length - 1]), 0);
  return { name, duration, tracks: checked };
}

/** How many numbers make one of a track's values. */
export function widthOf({ times, values, interpolation }: Omit<ClipTrack, 'node' | 'property'>): number {
  return values.length / times.length / (interpolation === 'cubic' ? 3 : 1);
}

function checkedTrack(clip: string, options: TrackOptions): ClipTrack {
  const { node, property, interpolation = 'linear' } = options;
  const refuse = (cause: string): never => {
    const owner = `the ${property} track of node ${quoted(String(node))} in clip ${quoted(clip)}`;
    throw new ScarpError('bad-input', `In ${owner}, ${cause}.`);
  };
  const times = toFloats(options.times);
  const values = toFloats(options.values);
  if (times.length === 0) refuse('there are no keys');
  if (!times.every((time, key) => time >= (times[key - 1] ?? 0) && time < Infinity)) {
    refuse('the times must be finite, start at 0 or later, and never fall');
  }
  if (!values.every(Number.isFinite)) refuse('the values must be finite');
  const track = { node, property, interpolation, times, values };
  const width = widthOf(track);
  const wanted = NUMBERS_PER_VALUE[property];
  if (wanted ? width !== wanted : !(Number.isInteger(width) && width > 0)) {
    const each = `${interpolation === 'cubic' ? 'three values' : 'a value'} of ${wanted ?? 'equally many'} numbers`;
    refuse(`${times.length} keys have ${values.length} numbers, but each needs ${each}`);
  }
  return track;
}

function toFloats(numbers: TrackOptions['values']): Float32Array {
  if (numbers instanceof Float32Array) return numbers;
  return new Float32Array(Array.isArray(numbers) ? numbers.flat() : (numbers as ArrayLike<number>));
}
