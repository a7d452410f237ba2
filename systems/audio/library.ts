// Decodes sounds, and keeps them.
import { readBytes } from '#platform/engine/io/read';
import type { Sound, SoundSamples } from '../../components/audio.js';
import { ScarpError } from '../../engine/errors.js';

const DECODING_RATE = 48_000;
/** Files that nothing plays are dropped, longest unused first, while all take more than this. */
const SPARE_BYTES = 64 * 2 ** 20;

interface Entry {
  readonly loaded: Promise<void>;
  buffer?: AudioBuffer;
  failed?: boolean;
  isKept?: boolean;
  lastUsed: number;
}

const isSamples = (sound: Sound): sound is SoundSamples => typeof sound === 'object' && 'channels' in sound;
const bytesOf = ({ buffer }: Entry): number => (buffer ? 4 * buffer.length * buffer.numberOfChannels : 0);

async function decode(location: string): Promise<AudioBuffer> {
  const bytes = await readBytes(location);
  // A context that plays may not be made before a gesture.
  return new OfflineAudioContext(1, 1, DECODING_RATE).decodeAudioData(bytes.slice().buffer).catch((cause) => {
    const advice = 'this browser cannot decode it as sound. Save it as MP3, AAC, Opus or WAV.';
    throw new ScarpError('bad-input', `${location}: ${advice}`, { cause });
  });
}

export class SoundLibrary {
  readonly #canDecode = 'OfflineAudioContext' in globalThis;
  readonly #files = new Map<string, Entry>();
  readonly #made = new WeakMap<SoundSamples, AudioBuffer>();
  readonly #onFault: (fault: unknown) => void;
  #frame = 0;

  constructor(onFault: (fault: unknown) => void) {
    this.#onFault = onFault;
  }

  get isLoading(): boolean {
    return [...this.#files.values()].some(({ buffer, failed }) => !(buffer || failed));
  }

  beginFrame(): void {
    this.#frame++;
  }

  /** Undefined while it loads. A file that cannot be played lasts no time. */
  secondsOf(sound: Sound): number | undefined {
    if (isSamples(sound)) return sound.channels[0].length / sound.sampleRate;
    if (!this.#canDecode) return 0;
    const entry = this.#files.get(String(sound)) ?? this.#load(String(sound), this.#onFault);
    entry.lastUsed = this.#frame;
    return entry.failed ? 0 : entry.buffer?.duration;
  }

  /** It must have loaded. */
  bufferOf(sound: Sound): AudioBuffer {
    if (!isSamples(sound)) return this.#files.get(String(sound))?.buffer as AudioBuffer;
    const known = this.#made.get(sound);
    if (known) return known;
    const { sampleRate, channels } = sound;
    const buffer = new AudioBuffer({ sampleRate, numberOfChannels: channels.length, length: channels[0].length });
    for (const [index, samples] of channels.entries())
      buffer.copyToChannel(samples as Float32Array<ArrayBuffer>, index);
    this.#made.set(sound, buffer);
    return buffer;
  }

  /** A file that has failed is tried again. */
  async preload(location: string): Promise<void> {
    if (!this.#canDecode) return;
    const known = this.#files.get(location);
    const entry = known && !known.failed ? known : this.#load(location, () => undefined);
    entry.isKept = true;
    await entry.loaded;
  }

  #load(location: string, onFault: (fault: unknown) => void): Entry {
    const loaded = decode(location).then((buffer) => {
      entry.buffer = buffer;
      this.#trim();
    });
    const entry: Entry = { loaded, lastUsed: this.#frame };
    loaded.catch((fault) => {
      entry.failed = true;
      onFault(fault);
    });
    this.#files.set(location, entry);
    return entry;
  }

  #trim(): void {
    let bytes = [...this.#files.values()].reduce((sum, entry) => sum + bytesOf(entry), 0);
    for (const [location, entry] of [...this.#files].sort(([, a], [, b]) => a.lastUsed - b.lastUsed)) {
      if (bytes <= SPARE_BYTES || entry.lastUsed === this.#frame) return;
      if (entry.isKept) continue;
      bytes -= bytesOf(entry);
      this.#files.delete(location);
    }
  }
}
