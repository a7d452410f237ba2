// What each quality preset spends on the shadows of lamps.
import type { Quality } from '../../../components/render-settings.js';

export interface LampBudget {
  /** Of the shadow texture, for the atlas. */
  readonly layers: number;
  /** Texels along a side of a cube's face. A spot light, which has one face, may have twice as many. */
  readonly largestFace: number;
  readonly facesPerFrame: number;
  /** For an area light: the samples that look for casters, and as many that filter. */
  readonly softSamples: number;
}

export const LAMP_BUDGETS: Readonly<Record<Quality, LampBudget>> = {
  low: { layers: 2, largestFace: 256, facesPerFrame: 18, softSamples: 4 },
  medium: { layers: 3, largestFace: 512, facesPerFrame: 36, softSamples: 6 },
  high: { layers: 4, largestFace: 1024, facesPerFrame: 72, softSamples: 12 },
};
