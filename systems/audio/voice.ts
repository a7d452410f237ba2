import type { Vec3 } from '../../engine/math/types.js';
import { GLIDE_SECONDS, glide } from './mixer.js';

const MUFFLED = { gain: 0.4, hertz: 600 } as const;
const FADE_GLIDES = 6;

export interface VoiceState {
  readonly gain: number;
  readonly pitch: number;
  readonly loop: boolean;
  /** From the listener, along its own axes. */
  readonly direction: Vec3;
  readonly isMuffled: boolean;
}

/** One sound that is being heard. */
export class Voice {
  readonly #context: BaseAudioContext;
  readonly #source: AudioBufferSourceNode;
  readonly #gain: GainNode;
  readonly #placing: { readonly filter: BiquadFilterNode; readonly panner: PannerNode } | undefined;

  /** With no `panningModel`, it has no place. */
  constructor(into: GainNode, buffer: AudioBuffer, offset: number, panningModel: PanningModelType | undefined) {
    const { context } = into;
    this.#context = context;
    this.#source = new AudioBufferSourceNode(context, { buffer });
    this.#gain = new GainNode(context);
    let last: AudioNode = this.#source.connect(this.#gain);
    if (panningModel) {
      const filter = new BiquadFilterNode(context, { type: 'lowpass', Q: -3 });
      // Distance is in the gain already. A stereo sound is mixed to one, so that all of it comes from its place.
      const panner = new PannerNode(context, { panningModel, rolloffFactor: 0, channelCount: 1 });
      last = last.connect(filter).connect(panner);
      this.#placing = { filter, panner };
    }
    last.connect(into);
    this.#source.onended = () => last.disconnect();
    // One that begins in the middle would click.
    if (offset > 0) glide(this.#gain.gain, 0, context.currentTime);
    this.#source.start(0, offset);
  }

  set({ gain, pitch, loop, direction, isMuffled }: VoiceState): void {
    const { currentTime: now, sampleRate } = this.#context;
    this.#source.loop = loop;
    glide(this.#source.playbackRate, pitch, now);
    glide(this.#gain.gain, gain * (isMuffled ? MUFFLED.gain : 1), now);
    if (!this.#placing) return;
    const { filter, panner } = this.#placing;
    glide(filter.frequency, isMuffled ? MUFFLED.hertz : sampleRate / 2, now);
    for (const [axis, parameter] of [panner.positionX, panner.positionY, panner.positionZ].entries())
      glide(parameter, direction[axis], now);
  }

  fadeOut(): void {
    const now = this.#context.currentTime;
    glide(this.#gain.gain, 0, now);
    this.#source.stop(now + FADE_GLIDES * GLIDE_SECONDS);
  }
}
