// Opens Web Audio at the first gesture, as browsers demand, and holds it while the app is paused or hidden.
import { Mixer } from './mixer.js';

const GESTURES = ['pointerdown', 'pointerup', 'touchend', 'keydown'];

export class Speaker {
  mixer: Mixer | undefined;
  /** Undefined if the context is a game's, which starts and stops it itself. */
  #own: AudioContext | undefined;
  #isPaused = false;
  #wasWanted = true;
  readonly #listening = new AbortController();
  readonly #onHold: () => void;

  constructor(given: BaseAudioContext | undefined, onHold: () => void) {
    this.#onHold = onHold;
    if (given) this.mixer = new Mixer(given);
    if (given || !('AudioContext' in globalThis && 'document' in globalThis)) return;
    const options = { signal: this.#listening.signal, capture: true };
    for (const gesture of GESTURES) addEventListener(gesture, () => this.#open(), options);
    document.addEventListener('visibilitychange', () => this.follow(this.#isPaused), options);
    if (navigator.userActivation.hasBeenActive) this.#open();
  }

  get running(): boolean {
    return this.#own ? this.#wasWanted && this.#own.state === 'running' : this.mixer !== undefined;
  }

  follow(isPaused: boolean): void {
    this.#isPaused = isPaused;
    if (!this.#own) return;
    const isWanted = !(isPaused || document.hidden);
    if (isWanted === this.#wasWanted) return;
    this.#wasWanted = isWanted;
    if (!isWanted) this.#onHold();
    void (isWanted ? this.#own.resume() : this.#own.suspend());
  }

  async dispose(): Promise<void> {
    this.#listening.abort();
    this.mixer?.master.disconnect();
    await this.#own?.close();
  }

  /** Every gesture tries, since a phone call can interrupt a context that had started. */
  #open(): void {
    if (!navigator.userActivation.hasBeenActive) return;
    this.#own ??= new AudioContext();
    this.mixer ??= new Mixer(this.#own);
    this.follow(this.#isPaused);
    if (this.#wasWanted && this.#own.state !== 'running') void this.#own.resume();
  }
}
