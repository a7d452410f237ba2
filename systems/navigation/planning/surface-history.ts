import { applyUpdate, copyOf, SurfaceFeed, type SurfaceUpdate } from '../surface/copying.js';
import type { Surface } from '../surface/surface.js';

/** A surface at one time. */
export interface Revision {
  /** The surface itself while it is unchanged, and afterwards a copy of it as it was. */
  restore(): Surface;
  /** To be called once for each `mark`. */
  release(): void;
}

interface Step {
  readonly update: SurfaceUpdate;
  holders: number;
  restored?: Surface;
}

/** Gives back a surface as it once was, for the price of one copy of it and of the edits since the oldest mark. */
export class SurfaceHistory {
  readonly #feed = new SurfaceFeed();
  readonly #steps: Step[] = [];
  /** As it was before the first of the steps. */
  #oldest: Surface | undefined;

  mark(surface: Surface): Revision {
    const steps = this.#steps;
    const update = this.#feed.next(surface);
    if (update) steps.push({ update, holders: 0 });
    const step = steps[steps.length - 1];
    step.holders++;
    while (steps[0].holders === 0) this.#oldest = applyUpdate(this.#oldest, (steps.shift() as Step).update);
    const { version } = surface;
    return {
      restore: () => (surface.version === version ? surface : this.#restore(step)),
      release: () => void step.holders--,
    };
  }

  #restore(step: Step): Surface {
    step.restored ??= this.#steps
      .slice(0, this.#steps.indexOf(step) + 1)
      .reduce((copy, { update }) => applyUpdate(copy, update), this.#oldest && copyOf(this.#oldest));
    return step.restored as Surface;
  }
}
