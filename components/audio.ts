import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityHandle } from '../engine/ecs/handle.js';
import { defineEvent } from '../engine/ecs/keys.js';
import { isLocation } from '../engine/io/checks.js';
import { Transform } from './transform.js';

/** A sound that a game has made itself. */
export interface SoundSamples {
  readonly sampleRate: number;
  /** One for mono, or two of one length for stereo, from -1 to 1. */
  readonly channels: readonly Float32Array[];
}

/** The path or URL of a file that the browser can decode, or samples. */
export type Sound = string | URL | SoundSamples;

const isChannel = is.where('a Float32Array with samples', (given) => given instanceof Float32Array && given.length > 0);

const isSound = is.anyOf(
  isLocation,
  is.object<SoundSamples>(
    { sampleRate: is.number({ min: 8000, max: 96_000 }), channels: is.list(isChannel, { min: 1, max: 2 }) },
    { required: ['sampleRate', 'channels'] },
  ),
);

/** Plays a sound: from where its entity is, or with no `Transform`, from nowhere. */
export const AudioSource = defineComponent(
  'AudioSource',
  {
    sound: field.asset<Sound | null>(null, 'sound', isSound),
    /** It turns false when a sound that does not loop has ended. */
    playing: field.boolean(true),
    loop: field.boolean(false),
    volume: field.number(1, { min: 0, max: 100 }),
    /** Multiplies its speed. */
    pitch: field.number(1, { above: 0, max: 16 }),
    /** A name in `Sounds.volumes`. */
    bus: field.text('effects'),
    /** It is at full volume within this, and half as loud with each doubling beyond. */
    distance: field.number(2, { above: 0, unit: 'm' }),
    /** It has faded to nothing by this far. */
    range: field.number(200, { above: 0, unit: 'm' }),
    /** When there are too few voices, the higher are heard, and then the louder. */
    priority: field.integer(0),
    /** The place in the sound. Set it to seek. */
    time: field.number(0, { min: 0, unit: 's' }),
    /** Whether its entity is despawned when it ends. */
    despawns: field.boolean(false),
  },
  { plugin: 'audio' },
);

/** Sounds are heard from its entity, with +X to the right. Without one, they are heard from the camera. */
export const AudioListener = defineComponent('AudioListener', {}, { requires: [Transform] });

/** While the listener is in its box, sounds that have a place ring on. */
export const ReverbZone = defineComponent(
  'ReverbZone',
  {
    /** Of the box, which is centred on the entity, and turns and scales with it. */
    size: field.vec3([10, 10, 10], { min: 0, unit: 'm' }),
    /** It fades out over this far beyond the box. */
    blend: field.number(2, { min: 0, unit: 'm' }),
    /** The time in which an echo falls by 60 dB: about 0.5 in a room, and 4 in a cave. */
    seconds: field.number(1.5, { min: 0.1, max: 10, unit: 's' }),
    /** How loud the echo is beside the sound itself. */
    mix: field.number(0.5, { min: 0, max: 2 }),
  },
  { requires: [Transform] },
);

/** An `AudioSource` that does not loop has played to its end. */
export const SoundEnded = defineEvent<{ readonly source: EntityHandle }>('SoundEnded');
