import type { Vec3 } from '../../engine/math/types.js';
import type { FlatPattern } from './patterns.js';

/** What a layer that does not say takes from its pattern or its maps. */
export interface LayerLook {
  /** The metres of one repeat. */
  readonly size: number;
  readonly color: Vec3;
  readonly roughness: number;
  /** The share of it that holds no film of water, and no puddle. */
  readonly drains: number;
  /** Whether it still looks right at several times its size, as stones do and leaves do not. */
  readonly scales?: boolean;
}

export const MAPS_LOOK = { size: 3, roughness: 0.85, drains: 0.5 } as const;

export const PATTERN_LOOKS: Readonly<Record<FlatPattern, LayerLook>> = {
  grass: { size: 1.7, color: [0.075, 0.125, 0.025], roughness: 0.95, drains: 1 },
  needles: { size: 2.8, color: [0.085, 0.055, 0.028], roughness: 0.95, drains: 1 },
  leaves: { size: 2.4, color: [0.125, 0.07, 0.028], roughness: 0.85, drains: 0.9 },
  soil: { size: 3, color: [0.17, 0.12, 0.075], roughness: 0.92, drains: 0, scales: true },
  gravel: { size: 2.6, color: [0.26, 0.245, 0.215], roughness: 0.85, drains: 0.3, scales: true },
  scree: { size: 5.5, color: [0.28, 0.27, 0.25], roughness: 0.88, drains: 0.3, scales: true },
  sand: { size: 3.2, color: [0.48, 0.37, 0.22], roughness: 0.92, drains: 0.7 },
  cracks: { size: 3, color: [0.4, 0.3, 0.2], roughness: 0.88, drains: 0 },
  slabs: { size: 18, color: [0.26, 0.19, 0.14], roughness: 0.85, drains: 0, scales: true },
  snow: { size: 7, color: [0.78, 0.8, 0.84], roughness: 0.7, drains: 1, scales: true },
};
