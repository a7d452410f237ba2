// Apart from the material, so that a bundle with the `Water` component alone holds no shader.
import type { Vec3 } from '../../engine/math/types.js';

export const DEEP_WATER_COLOR: Vec3 = [0.012, 0.04, 0.035];
export const GENTLE_RIPPLES = 0.25;
export const LAKE_CLARITY_METRES = 1.5;
export const WAVE_BEARING = 70;
/** Agents keep out of deeper water than this. */
export const WADING_METRES = 0.5;
