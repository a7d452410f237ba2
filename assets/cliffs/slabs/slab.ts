import { seededRandom } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import { sinDegrees } from '../../../engine/math/trig.js';

/** A block of rock that stands out of a face. Lengths and heights are multiples of the relief's depth. */
export interface Slab {
  /** Its centre, along the cliff and down it. */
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
export type Facet = readonly [Corner, Corner, Corner];
export type Random = () => number;

/** How far a wall spreads from the face to its root. */
const BATTER = 0.08;
/** No corner of a face is lower than this. */
export const LOWEST_FACE = 0.1;
const WAVES = 6;

/** The sides of a slab's four corners, in the order that winds outward. */
const CORNER_SIDES = [
  [-1, -1],
  [-1, 1],
  [1, 1],
  [1, -1],
] as const;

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

/** A slab's face and walls. A `plain` one has no arris. */
export function facetsOf(slab: Slab, plain: boolean): Facet[] {
  const { width, length, wear } = slab;
  const random = seededRandom(slab.seed);
  const place = (across: number, down: number, height: number, spread = 0): Corner => {
    const x = (across * width) / 2 + Math.sign(across) * spread;
    const z = (down * length) / 2 + Math.sign(down) * spread;
    return [slab.x + x + slab.slant * z, height, slab.z + z + slab.tilt * x];
  };
  const onFace = (across: number, down: number, rise: number) => {
    const height = slab.height + (slab.turn * across - slab.lean * down) / 2 + rise;
    return place(across, down, clamp(height, LOWEST_FACE, 1));
  };
  const worn = () => 1 - 2 * wear * random() * random();
  const roots = CORNER_SIDES.map(([across, down]) => place(across, down, 0, BATTER));
  const [a, b, c, d] = CORNER_SIDES.map(([across, down]) =>
    onFace(across * worn(), down * worn(), -slab.arris / 2 - 0.4 * wear * random()),
  );
  const sides: Facet[] = [
    [roots[0], roots[1], b],
    [roots[0], b, a],
    [roots[2], roots[3], d],
    [roots[2], d, c],
  ];
  const middle = 0.5 * centred(random);
  const [top, foot] = [-1, 1].map((down) =>
    onFace(middle + wear * centred(random), down * mix(worn(), 1, 0.6), slab.arris / 2),
  );
  if (plain) {
    const ends: Facet[] = [
      [roots[1], roots[2], c],
      [roots[1], c, b],
      [roots[3], roots[0], a],
      [roots[3], a, d],
    ];
    return [...sides, ...ends, [a, b, c], [a, c, d]];
  }
  const ends: Facet[] = [
    [roots[1], foot, b],
    [roots[1], roots[2], foot],
    [roots[2], c, foot],
    [roots[3], top, d],
    [roots[3], roots[0], top],
    [roots[0], a, top],
  ];
  return [...sides, ...ends, [a, b, foot], [a, foot, top], [top, foot, c], [top, c, d]];
}
