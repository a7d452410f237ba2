// Music is streamed by media elements, so a long piece starts at once and is never held decoded.
import { ScarpError } from '../../engine/errors.js';
import { clamp } from '../../engine/math/scalar.js';
import { glide, type Mixer } from './mixer.js';
import type { MusicOptions } from './sounds.js';

/** What is to be heard, as a save holds it. */
export interface Piece extends Required<MusicOptions> {
  readonly location: string | null;
}

interface Track {
  readonly location: string;
  readonly element: HTMLAudioElement;
  readonly node: GainNode;
  volume: number;
  /** From 0 to 1 through its fade. */
  share: number;
}

export class Music {
  piece: Piece = { location: null, fade: 0, volume: 1, loop: true };
  readonly #onFault: (fault: unknown) => void;
  #tracks: Track[] = [];

  constructor(onFault: (fault: unknown) => void) {
    this.#onFault = onFault;
  }

  update(mixer: Mixer, seconds: number): void {
    const { location, fade, volume, loop } = this.piece;
    if (!(mixer.context instanceof AudioContext)) return;
    if (location !== null && !this.#tracks.some((track) => track.location === location))
      this.#tracks.push(this.#open(location, mixer.context, mixer.inputOf('music', false)));
    const wanted = this.#tracks.find((track) => track.location === location);
    if (wanted) {
      wanted.volume = volume;
      wanted.element.loop = loop;
      if (wanted.element.ended) this.piece = { ...this.piece, location: null };
    }
    // The old piece plays on until the new one can.
    const isReady = !wanted || wanted.element.readyState >= HTMLMediaElement.HAVE_FUTURE_DATA;
    const step = isReady ? (fade > 0 ? seconds / fade : 1) : 0;
    for (const track of this.#tracks) {
      track.share = clamp(track.share + (track === wanted ? step : -step), 0, 1);
      // The powers of the two add up to the same throughout.
      glide(track.node.gain, track.volume * Math.sin((track.share * Math.PI) / 2), mixer.context.currentTime);
      // A play that a pause cuts short rejects. A file that cannot be played is reported by its element.
      if (track.element.paused && !track.element.ended && !track.element.error)
        track.element.play().catch(() => undefined);
    }
    this.#close((track) => track !== wanted && track.share === 0);
  }

  pause(): void {
    for (const { element } of this.#tracks) element.pause();
  }

  dispose(): void {
    this.#close(() => true);
  }

  #open(location: string, context: AudioContext, into: GainNode): Track {
    const element = Object.assign(new Audio(), { crossOrigin: 'anonymous', src: location });
    element.onerror = () => {
      if (this.piece.location === location) this.piece = { ...this.piece, location: null };
      this.#onFault(new ScarpError('io', `${location}: this music is missing, or this browser cannot play it.`));
    };
    const node = new GainNode(context);
    context.createMediaElementSource(element).connect(node).connect(into);
    return { location, element, node, volume: 0, share: 0 };
  }

  #close(isDone: (track: Track) => boolean): void {
    for (const { element, node } of this.#tracks.filter(isDone)) {
      element.onerror = null;
      element.removeAttribute('src');
      element.load();
      node.disconnect();
    }
    this.#tracks = this.#tracks.filter((track) => !isDone(track));
  }
}
