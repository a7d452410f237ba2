import { AudioSource } from '../../components/audio.js';
import { SavedStates } from '../../components/saved.js';
import { Transform } from '../../components/transform.js';
import type { Plugin } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { isLocation } from '../../engine/io/checks.js';
import { SoundLibrary } from './library.js';
import { Listener } from './listener.js';
import { Music, type Piece } from './music.js';
import { type MusicOptions, Sounds } from './sounds.js';
import { Sources } from './sources.js';
import { Speaker } from './speaker.js';

/** What the `audio` plugin takes. */
export interface AudioOptions {
  /** The most sources that are heard at once. Default: 32. */
  readonly maxVoices?: number;
  /** `HRTF` also tells above from below and ahead from behind, on headphones. Default: `equalpower`. */
  readonly panning?: 'equalpower' | 'HRTF';
  /** A game's own context, such as an offline one, which it starts and stops itself. */
  readonly context?: BaseAudioContext;
}

const OPTIONS = is.object<AudioOptions>({
  maxVoices: is.integer({ min: 1, max: 1024 }),
  panning: is.choice(['equalpower', 'HRTF']),
  context: is.where('an AudioContext', (given) => (given as BaseAudioContext | null)?.destination !== undefined),
});
const isVolume = is.number({ min: 0, max: 100 });
const MUSIC = is.object<MusicOptions>({ fade: is.number({ min: 0 }), volume: isVolume, loop: is.boolean });
const VOLUMES = is.record(isVolume);

/** Plays each `AudioSource`, and provides `Sounds`. Where there is no Web Audio, sources only keep time. */
export function audio(options: AudioOptions = {}): Plugin {
  check('audio()', options, OPTIONS);
  const { maxVoices = 32, panning = 'equalpower', context } = options;
  return {
    name: 'audio',
    setup(app) {
      const { world, profiler } = app;
      const faults: unknown[] = [];
      const library = new SoundLibrary((fault) => faults.push(fault));
      const music = new Music((fault) => faults.push(fault));
      const speaker = new Speaker(context, () => music.pause());
      const sources = new Sources(world, library);
      const volumes = { master: 1, effects: 1, music: 1, ambience: 1 };

      world.setResource(Sounds, {
        volumes,
        get running() {
          return speaker.running;
        },
        get output() {
          return speaker.mixer?.master ?? null;
        },
        play: (sound, { position, ...values } = {}) =>
          world.spawn(
            AudioSource({ despawns: true, ...values, sound }),
            ...(position ? [Transform({ position })] : []),
          ),
        async preload(location) {
          check('preload(): location', location, isLocation);
          await library.preload(String(location));
        },
        playMusic(location, given = {}) {
          check('playMusic(): location', location, is.anyOf(isLocation, is.null));
          check('playMusic()', given, MUSIC);
          const { fade = 2, volume = 1, loop = true } = given;
          music.piece = { location: location && String(location), fade, volume, loop };
        },
      });
      world.resource(SavedStates).add<Piece>('music', {
        save: () => (music.piece.location === null ? undefined : music.piece),
        load(piece, { recorded }) {
          if (recorded) music.piece = piece ?? { ...music.piece, location: null };
        },
      });

      app.addSystem('render', 'audio', ({ dt, realDt, frame }) => {
        if (faults.length > 0) throw faults.shift();
        check('Sounds.volumes', volumes, VOLUMES);
        speaker.follow(app.paused);
        library.beginFrame();
        const stage = { listener: new Listener(world), volumes, dt, frame };
        const audible = sources.advance(stage);
        if (speaker.mixer && speaker.running) {
          speaker.mixer.setVolumes(volumes);
          speaker.mixer.setReverbs(stage.listener.reverbs());
          sources.voice(audible, speaker.mixer, stage, maxVoices, panning);
          music.update(speaker.mixer, realDt);
        }
        profiler.gauge('voices', sources.voices);
      });
      app.addBackgroundWork('audio', () => library.isLoading || faults.length > 0);
      app.onDispose(() => {
        music.dispose();
        return speaker.dispose();
      });
    },
  };
}
