// What each quality preset spends on the sun's shadows, beyond the cascades.
import type { Quality } from '../../../components/render-settings.js';

export interface SunBudget {
  /** The metres from the camera that each horizon map reaches. */
  readonly horizons: readonly number[];
  /** The samples that look for casters, and as many that filter a penumbra. With 0, edges are hard and there are no contact shadows. */
  readonly softSamples: number;
  /** The radius of the widest penumbra, but for the finest cascades. */
  readonly penumbraTexels: number;
  readonly contactSteps: number;
}

export const SUN_BUDGETS: Readonly<Record<Quality, SunBudget>> = {
  low: { horizons: [24_000], softSamples: 0, penumbraTexels: 0, contactSteps: 0 },
  medium: { horizons: [16_000, 96_000], softSamples: 5, penumbraTexels: 7, contactSteps: 4 },
  high: { horizons: [16_000, 96_000], softSamples: 12, penumbraTexels: 14, contactSteps: 8 },
};
