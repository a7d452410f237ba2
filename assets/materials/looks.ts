import type { Vec2, Vec3 } from '../../engine/math/types.js';
import type { PaletteName, RockKind } from './kinds.js';

export interface RockLook {
  /** Linear colours of the darkest, the usual and the palest bed. */
  readonly beds: readonly [dark: Vec3, usual: Vec3, pale: Vec3];
  /** What streaks of varnish, lichen or rust multiply the colour by. */
  readonly stain: Vec3;
  /** From 0, massive, to 1, in clear and level beds. */
  readonly bedding: number;
}

export const ROCKS: Readonly<Record<RockKind, RockLook>> = {
  sandstone: {
    beds: [
      [0.22, 0.075, 0.042],
      [0.39, 0.17, 0.085],
      [0.52, 0.36, 0.22],
    ],
    stain: [0.42, 0.42, 0.5],
    bedding: 1,
  },
  granite: {
    beds: [
      [0.14, 0.138, 0.138],
      [0.215, 0.207, 0.195],
      [0.31, 0.285, 0.25],
    ],
    stain: [0.5, 0.52, 0.52],
    bedding: 0.15,
  },
  basalt: {
    beds: [
      [0.055, 0.053, 0.056],
      [0.085, 0.08, 0.08],
      [0.13, 0.115, 0.1],
    ],
    stain: [1.25, 0.95, 0.7],
    bedding: 0.6,
  },
};

/** The colours of a landscape, all linear, and where each belongs. */
export interface TerrainPalette {
  /** What steep faces are made of. */
  readonly rock: RockKind;
  /** Level ground. */
  readonly soil: Vec3;
  /** Slopes of loose rock. The colour of the beds shows through it. */
  readonly scree: Vec3;
  /** Grass where it is lush, and where it is dry. */
  readonly grass: readonly [lush: Vec3, dry: Vec3];
  /** The share of low, gentle ground that grass covers, from 0 to 1. */
  readonly grassCover: number;
  /** How far up the height range grass grows, from 0 to 1. */
  readonly grassLine: number;
  readonly shrubs: Vec3;
  /** The lowest and highest ground that the palette expects, in metres, unless the material is told otherwise. */
  readonly heightRange: Vec2;
}

/** The built-in palettes. Spread one to change a part of it. */
export const PALETTES: Readonly<Record<PaletteName, TerrainPalette>> = {
  canyon: {
    rock: 'sandstone',
    soil: [0.4, 0.245, 0.135],
    scree: [0.33, 0.19, 0.11],
    grass: [
      [0.1, 0.11, 0.04],
      [0.24, 0.2, 0.07],
    ],
    grassCover: 0.42,
    grassLine: 0.05,
    shrubs: [0.06, 0.065, 0.03],
    heightRange: [0, 380],
  },
  alpine: {
    rock: 'granite',
    soil: [0.21, 0.185, 0.145],
    scree: [0.31, 0.3, 0.275],
    grass: [
      [0.055, 0.092, 0.03],
      [0.155, 0.145, 0.062],
    ],
    grassCover: 1,
    grassLine: 0.95,
    shrubs: [0.018, 0.04, 0.016],
    heightRange: [1000, 2800],
  },
};
