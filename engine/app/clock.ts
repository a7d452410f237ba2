/** How frame times become fixed steps. */
export interface ClockOptions {
  /** Seconds in a fixed step. Default: 1/60. */
  readonly fixedStep?: number;
  /** The most fixed steps in one frame. Time beyond them is dropped, so a slow frame cannot snowball. Default: 5. */
  readonly maxFixedSteps?: number;
}

/** A step that is short only by rounding still counts, so that sixty frames of 1/60 s make sixty steps. */
const ROUNDING_STEPS = 1e-6;

/** Turns frame times into fixed steps. */
export class Clock {
  readonly fixedStep: number;
  readonly maxFixedSteps: number;
  #owedSteps = 0;

  constructor({ fixedStep = 1 / 60, maxFixedSteps = 5 }: ClockOptions) {
    this.fixedStep = fixedStep;
    this.maxFixedSteps = maxFixedSteps;
  }

  get alpha(): number {
    return Math.max(0, this.#owedSteps);
  }

  /** The part of a frame's time that the game will see. */
  cap(seconds: number): number {
    return Math.min(seconds, this.maxFixedSteps * this.fixedStep);
  }

  /** Lets capped time pass, and returns how many fixed steps are due. */
  advance(seconds: number): number {
    this.#owedSteps += seconds / this.fixedStep;
    const steps = Math.floor(this.#owedSteps + ROUNDING_STEPS);
    this.#owedSteps -= steps;
    return steps;
  }
}
