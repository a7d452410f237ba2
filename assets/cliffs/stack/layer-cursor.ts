import type { Geology, Layer } from './geology.js';

/**
 * A place among the layers of one rank, in order of height. Neighbouring triangles lie at much the same height, and most
 * cross the middle of no layer, so moving on from the last costs a comparison or two.
 */
export class LayerCursor {
  /** Those whose middles lie from `#low` up to `#high`. */
  layers: readonly Layer[] = [];
  middles: readonly number[] = [];
  readonly #geology: Geology;
  readonly #rank: number;
  #low = Infinity;
  #high = -Infinity;
  #at = 0;

  constructor(geology: Geology, rank: number) {
    this.#geology = geology;
    this.#rank = rank;
  }

  /** The index of the first layer whose middle is at least `low`. The list then runs past `high`. */
  seek(low: number, high: number): number {
    if (low < this.#low || high > this.#high) this.#widen(low, high);
    const { middles } = this;
    let at = this.#at;
    while (at > 0 && middles[at - 1] >= low) at--;
    while (middles[at] < low) at++;
    this.#at = at;
    return at;
  }

  /** By more than is needed, so that a long slope does this seldom. */
  #widen(low: number, high: number): void {
    const [least, most] = [Math.min(low, this.#low), Math.max(high, this.#high)];
    this.#low = least - (most - least) / 2;
    this.#high = most + (most - least) / 2;
    this.layers = this.#geology.layersBetween(this.#rank, this.#low, this.#high);
    this.middles = [...this.layers.map((layer) => (layer.low + layer.high) / 2), Infinity];
    this.#at = 0;
  }
}
