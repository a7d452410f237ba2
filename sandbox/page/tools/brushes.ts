import type { GroundGrid, GroundQueries, Vec3 } from 'scarp';
import type { Layer } from '../project.js';
import { type Change, RULES } from './ground-edits.js';

/** At full strength, the middle of a brush rises by this many of its radii in a second. */
const RADII_PER_SECOND = 1.5;
/** At full strength, smoothing and flattening close the gap to their goal by a factor of e this often in a second. */
const EASINGS_PER_SECOND = 16;
/** Smoothing looks this share of the radius away as well as next door, or a large brush would do nothing to the eye. */
const SMOOTHING_REACH = 0.2;
const AROUND = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** One touch of a brush. */
export interface Dab {
  readonly ground: GroundQueries;
  readonly center: Vec3;
  readonly radius: number;
  /** Strength times seconds. */
  readonly amount: number;
  /** The height at which the stroke began. */
  readonly level: number;
  /** The name of the ground layer to lay. With none, the biome's rules decide again. */
  readonly groundLayer?: string;
}

export interface Brush {
  readonly layer: Layer;
  /** Of its ring, and of the outline of what it has painted. */
  readonly color: Vec3;
  changeFor(dab: Dab): Change;
}

/** From 1 in the middle of a dab, smoothly to 0 at its rim. */
function falloff({ center, radius }: Dab, x: number, z: number): number {
  return Math.max(0, 1 - ((x - center[0]) ** 2 + (z - center[2]) ** 2) / radius ** 2) ** 2;
}

function sculpting(shape: (dab: Dab, amount: number, ...sample: Parameters<Change>) => number): Brush {
  return {
    layer: 'heights',
    color: [1, 1, 1],
    changeFor: (dab) => (height, x, z) => {
      const amount = dab.amount * falloff(dab, x, z);
      return amount > 0 ? shape(dab, amount, height, x, z) : height;
    },
  };
}

function painting(rule: (typeof RULES)[number], color: Vec3): Brush {
  const code = RULES.indexOf(rule);
  return { layer: 'paint', color, changeFor: (dab) => (old, x, z) => (falloff(dab, x, z) > 0 ? code : old) };
}

/** From -1, where the ground is bare, through 0, where the biome decides, to 1, where it is forest. */
function planting(goal: number, color: Vec3): Brush {
  return {
    layer: 'plants',
    color,
    changeFor: (dab) => (old, x, z) => eased(old, goal, 2 * dab.amount * falloff(dab, x, z)),
  };
}

function eased(height: number, goal: number, amount: number): number {
  return goal + (height - goal) * Math.exp(-EASINGS_PER_SECOND * amount);
}

/** Voids, and what lies off the map, count as the height itself. */
function meanAround({ ground, radius }: Dab, height: number, x: number, z: number): number {
  const [cellX, cellZ] = (ground.grid as GroundGrid).cellSize;
  const far = SMOOTHING_REACH * radius;
  let rise = 0;
  for (const [east, south] of AROUND) {
    rise += ground.heightAt(x + east * cellX, z + south * cellZ) - height || 0;
    rise += ground.heightAt(x + (east + south) * far, z + (south - east) * far) - height || 0;
  }
  return height + rise / (2 * AROUND.length + 1);
}

export const BRUSHES = {
  Raise: sculpting(({ radius }, amount, height) => height + RADII_PER_SECOND * radius * amount),
  Lower: sculpting(({ radius }, amount, height) => height - RADII_PER_SECOND * radius * amount),
  Smooth: sculpting((dab, amount, height, x, z) => eased(height, meanAround(dab, height, x, z), amount)),
  Flatten: sculpting(({ level }, amount, height) => eased(height, level, amount)),
  Include: painting('always', [0.25, 1, 0.3]),
  Exclude: painting('never', [1, 0.12, 0.1]),
  // Not null, so that it also erases what the style's own masks say.
  Erase: painting('by-slope', [1, 1, 1]),
  Plant: planting(1, [0.25, 1, 0.3]),
  Clear: planting(-1, [1, 0.6, 0.1]),
  Layer: {
    layer: 'ground',
    color: [1, 0.85, 0.4],
    changeFor: (dab) => (old, x, z, name) =>
      eased(old, Number(name === dab.groundLayer), 2 * dab.amount * falloff(dab, x, z)),
  },
} satisfies Record<string, Brush>;
