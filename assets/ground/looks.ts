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
  /** How uneven it is from afar. Default: 1. */
  readonly unevenness?: number;
}

export const MAPS_LOOK = { size: 3, roughness: 0.85, drains: 0.5, unevenness: 0.6 } as const;

export const PATTERN_LOOKS: Readonly<Record<FlatPattern, LayerLook>> = {
  grass: { size: 1.7, color: [0.075, 0.125, 0.025], roughness: 0.95, drains: 1 },
  needles: { size: 2.8, color: [0.075, 0.052, 0.027], roughness: 1, drains: 1 },
  leaves: { size: 2.4, color: [0.125, 0.07, 0.028], roughness: 0.97, drains: 0.9 },
  soil: { size: 3, color: [0.17, 0.12, 0.075], roughness: 0.92, drains: 0, scales: true },
  gravel: { size: 2.6, color: [0.22, 0.205, 0.175], roughness: 0.85, drains: 0.3, scales: true, unevenness: 0.6 },
  scree: { size: 5.5, color: [0.22, 0.21, 0.19], roughness: 0.88, drains: 0.3, scales: true, unevenness: 0.75 },
  sand: { size: 3.2, color: [0.38, 0.29, 0.17], roughness: 0.92, drains: 0.7, unevenness: 0.3 },
  cracks: { size: 3, color: [0.32, 0.235, 0.15], roughness: 0.88, drains: 0, unevenness: 0.25 },
  slabs: { size: 10, color: [0.26, 0.19, 0.14], roughness: 0.85, drains: 0, scales: true },
  snow: { size: 7, color: [0.68, 0.7, 0.74], roughness: 0.7, drains: 1, scales: true },
};
