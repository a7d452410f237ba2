import { type Claims, claimsOf, isSameClaim } from '../../../assets/terrain/shaping/claims.js';
import type { ShapePlan } from '../../../assets/terrain/shaping/plans.js';
import type { Shaping } from '../../../assets/terrain/shaping/shaping.js';
import type { LevelWater } from '../../../assets/terrain/waters.js';

/** Follows the waters and plots that found streams and lakes must allow for. */
export class ClaimSync {
  /** Set by the first update. */
  current!: Claims;
  readonly #given: Shaping;
  #waters: readonly Required<LevelWater>[] = [];
  #plots: readonly ShapePlan[] = [];

  /** `given` is what the terrain came with. */
  constructor(given: Shaping) {
    this.#given = given;
  }

  /** Returns whether they have changed. */
  update(waters: readonly Required<LevelWater>[], plans: readonly ShapePlan[]): boolean {
    const plots = plans.filter(({ kind }) => kind === 'plot');
    const hasSamePlots = plots.length === this.#plots.length && plots.every((plot, at) => plot === this.#plots[at]);
    if (this.current && hasSamePlots && isSameClaim(waters, this.#waters)) return false;
    const before = this.current ? this.current.key : this.#given.claims;
    this.#waters = waters;
    this.#plots = plots;
    this.current = claimsOf(waters, plots, this.#given.features);
    return this.current.key !== before;
  }
}
