import { type Random, seededRandom } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import { sinDegrees } from '../../../engine/math/trig.js';

/** A block of rock that stands out of a face. Lengths and heights are multiples of the relief's depth. */
export interface Slab {
  /** Its centre, along the cliff and down it, within the first period. */
  readonly x: number;
  readonly z: number;
  readonly width: number;
  readonly length: number;
  /** Of the middle of its face, from 0 to 1. */
  readonly height: number;
  /** How much higher its right side is than its left, and its top than its foot. */
  readonly turn: number;
  readonly lean: number;
  /** How far the edge down its face stands out. */
  readonly arris: number;
  /** How far its sides run along for each unit down, and its ends run down for each unit along. */
  readonly slant: number;
  readonly tilt: number;
  /** How far its corners are knocked off, as a share of its size. */
  readonly wear: number;
  /** Multiplies its colour. */
  readonly tone: number;
  readonly seed: number;
}

/** Slabs that repeat after `period` both ways. They overlap, and only what stands highest is seen. */
export interface SlabPattern {
  readonly period: number;
  readonly slabs: readonly Slab[];
}

export type Corner = readonly [x: number, height: number, z: number];

/** How far a wall spreads from the face to its root. */
const BATTER = 0.3;
const ROOT_HEIGHT = -0.4;
/** No corner of a face is lower than this. */
const LOWEST_FACE = 0.18;
const WAVES = 6;

/** The sides of a slab's four corners, in the order that winds outward. */
const CORNER_SIDES = [
  [-1, -1],
  [-1, 1],
  [1, 1],
  [1, -1],
] as const;

export const ROOT_CORNERS = 4;
const SIDE_WALLS = [
  [0, 1, 5, 4],
  [2, 3, 7, 6],
];
/** The polygons of a slab, by its corners. A plain one has no arris. */
export const FACETS = {
  full: [...SIDE_WALLS, [9, 5, 1, 2, 6], [8, 7, 3, 0, 4], [4, 5, 9, 8], [8, 9, 6, 7]],
  underside: [0, 3, 2, 1],
  plain: [...SIDE_WALLS, [1, 2, 6, 5], [3, 0, 4, 7], [4, 5, 6, 7]],
};

export const centred = (random: Random): number => 2 * random() - 1;

/** Cuts a period into spans that are mostly short, with a few long, as the spacing of real joints is. */
export function divide(period: number, middling: number, random: Random): { middle: number; size: number }[] {
  const sizes = Array.from({ length: Math.max(2, Math.round(period / middling)) }, () => {
    const draw = random();
    return 0.4 + 1.8 * draw * draw;
  });
  const scale = period / sizes.reduce((sum, size) => sum + size);
  let end = random() * period;
  return sizes.map((size) => {
    end += size * scale;
    return { middle: (end - (size * scale) / 2) % period, size: size * scale };
  });
}

/** A smooth field of about -1 to 1 that repeats with the period, with up to so many waves along it and down it. */
export function swell(period: number, along: number, down: number, random: Random): (x: number, z: number) => number {
  const waves = Array.from({ length: WAVES }, () => [
    Math.ceil(random() * along),
    Math.round(centred(random) * down),
    random(),
  ]);
  return (x, z) =>
    waves.reduce((sum, [a, b, phase]) => sum + sinDegrees(360 * ((a * x + b * z) / period + phase)), 0) /
    Math.sqrt(WAVES);
}

/** A slab's corners, from its centre: four at its root, four round its face, and the top and the foot of its arris. */
export function cornersOf(slab: Slab): Corner[] {
  const { width, length, wear } = slab;
  const random = seededRandom(slab.seed);
  const place = (x: number, z: number, height: number): Corner => [x + slab.slant * z, height, z + slab.tilt * x];
  // The root is wide enough to hold the whole of the unskewed rectangle, so that neighbours leave no ground bare.
  const rootWidth = width + Math.abs(slab.slant) * length + 2 * BATTER;
  const rootLength = length + Math.abs(slab.tilt) * width + 2 * BATTER;
  const onFace = (across: number, down: number, rise: number) => {
    const height = slab.height + (slab.turn * across - slab.lean * down) / 2 + rise;
    return place((across * width) / 2, (down * length) / 2, clamp(height, LOWEST_FACE, 1));
  };
  const worn = () => 1 - 1.5 * wear * random() * random();
  const middle = 0.3 * centred(random);
  return [
    ...CORNER_SIDES.map(([across, down]) => place((across * rootWidth) / 2, (down * rootLength) / 2, ROOT_HEIGHT)),
    ...CORNER_SIDES.map(([across, down]) =>
      onFace(across * worn(), down * worn(), -slab.arris / 2 - 0.4 * wear * random()),
    ),
    ...[-1, 1].map((down) => onFace(middle + 0.3 * wear * centred(random), down * mix(worn(), 1, 0.6), slab.arris / 2)),
  ];
}
