import type { AudioSource, Sound } from '../../components/audio.js';
import type { Values } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { defineResource } from '../../engine/ecs/keys.js';
import type { Vec3 } from '../../engine/math/types.js';

/** What `Sounds.play` takes: the fields of an `AudioSource`, and a place if it has one. */
export interface PlayOptions extends Partial<Omit<Values<typeof AudioSource.schema>, 'sound'>> {
  readonly position?: Vec3;
}

/** What `Sounds.playMusic` takes. */
export interface MusicOptions {
  /** The seconds of the cross-fade. Default: 2. */
  readonly fade?: number;
  /** Default: 1. */
  readonly volume?: number;
  /** Default: true. */
  readonly loop?: boolean;
}

/** What the `Sounds` resource holds. */
export interface SoundsState {
  /** Each bus's volume, which `master` multiplies. Add a name to have another bus. */
  readonly volumes: Record<string, number>;
  /** Whether sound is coming out: there has been a gesture, and the app is neither paused nor hidden. */
  readonly running: boolean;
  /** What all sound goes through, for a game's own nodes. Null until the first gesture. */
  readonly output: GainNode | null;
  /** Spawns an entity that plays a sound, and goes when it has ended. */
  play(sound: Sound, options?: PlayOptions): Entity;
  /** Decodes a file now and keeps it, so that it will start at once. */
  preload(location: string | URL): Promise<void>;
  /** Streams a file on the bus `music`, fading out what was playing. Null leaves silence. */
  playMusic(location: string | URL | null, options?: MusicOptions): void;
}

/** Plays sounds and music, and holds the volumes. */
export const Sounds = defineResource<SoundsState>('Sounds', { providedBy: 'the audio() plugin' });
