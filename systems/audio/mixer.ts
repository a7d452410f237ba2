// The nodes that all sound passes through: buses, reverbs and the master volume.
import { hashUnit } from '../../engine/math/hash.js';

/** A change is about two thirds done after this long, which is soon enough not to lag, and late enough not to click. */
export const GLIDE_SECONDS = 0.02;
const LN_60_DB = 6.91;
const PRE_DELAY_SECONDS = 0.012;

const asked = new WeakMap<AudioParam, number>();

/** The first value is taken at once. */
export function glide(parameter: AudioParam, value: number, now: number): void {
  const before = asked.get(parameter);
  if (before === value) return;
  asked.set(parameter, value);
  if (before === undefined) parameter.value = value;
  else parameter.setTargetAtTime(value, now, GLIDE_SECONDS);
}

/** Noise that dies away, and loses its treble first. Each side has an energy of 1. */
function impulseOf({ sampleRate }: BaseAudioContext, seconds: number): AudioBuffer {
  const length = Math.ceil(seconds * sampleRate);
  const impulse = new AudioBuffer({ length, sampleRate, numberOfChannels: 2 });
  for (const side of [0, 1]) {
    const samples = impulse.getChannelData(side);
    let [smoothed, energy] = [0, 0];
    for (let at = Math.floor(PRE_DELAY_SECONDS * sampleRate); at < length; at++) {
      smoothed += (2 * hashUnit(side, at) - 1 - smoothed) * (0.6 - (0.5 * at) / length);
      samples[at] = smoothed * Math.exp((-LN_60_DB * at) / length);
      energy += samples[at] ** 2;
    }
    for (let at = 0; at < length; at++) samples[at] /= Math.sqrt(energy);
  }
  return impulse;
}

interface Reverb {
  readonly send: GainNode;
  readonly convolver: ConvolverNode;
  /** When it was last fed. */
  heardAt: number;
}

export class Mixer {
  readonly context: BaseAudioContext;
  readonly master: GainNode;
  /** All that has a place in the world. */
  readonly #placed: GainNode;
  readonly #buses = new Map<string, { readonly plain: GainNode; readonly placed: GainNode }>();
  /** By their seconds. */
  readonly #reverbs = new Map<number, Reverb>();

  constructor(context: BaseAudioContext) {
    this.context = context;
    this.master = this.#gainInto(context.destination);
    this.#placed = this.#gainInto(this.master);
  }

  /** Its volume must have been set. */
  inputOf(bus: string, isPlaced: boolean): GainNode {
    return this.#buses.get(bus)?.[isPlaced ? 'placed' : 'plain'] as GainNode;
  }

  setVolumes({ master, ...volumes }: Readonly<Record<string, number>>): void {
    const now = this.context.currentTime;
    glide(this.master.gain, master, now);
    for (const [name, volume] of Object.entries(volumes)) {
      const bus = this.#buses.get(name) ?? { plain: this.#gainInto(this.master), placed: this.#gainInto(this.#placed) };
      this.#buses.set(name, bus);
      for (const { gain } of [bus.plain, bus.placed]) glide(gain, volume, now);
    }
  }

  /** Takes the mix of each length of echo. One that is left out rings on, and is then dropped. */
  setReverbs(mixes: ReadonlyMap<number, number>): void {
    const { context } = this;
    const now = context.currentTime;
    for (const seconds of mixes.keys()) {
      if (this.#reverbs.has(seconds)) continue;
      const convolver = new ConvolverNode(context, { disableNormalization: true, buffer: impulseOf(context, seconds) });
      const send = this.#gainInto(convolver);
      convolver.connect(this.master);
      this.#placed.connect(send);
      this.#reverbs.set(seconds, { send, convolver, heardAt: now });
    }
    for (const [seconds, reverb] of this.#reverbs) {
      glide(reverb.send.gain, mixes.get(seconds) ?? 0, now);
      if (mixes.has(seconds)) reverb.heardAt = now;
      if (now - reverb.heardAt <= seconds) continue;
      this.#placed.disconnect(reverb.send);
      reverb.convolver.disconnect();
      this.#reverbs.delete(seconds);
    }
  }

  #gainInto(destination: AudioNode): GainNode {
    const node = new GainNode(this.context);
    node.connect(destination);
    return node;
  }
}
