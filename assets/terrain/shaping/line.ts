// A curve as many points, and the cutting of one into features.
import { hash } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Region, Vec2 } from '../../../engine/math/types.js';
import { grownBy, unionOf } from '../regions.js';
import { BANK_SLOPE, reachOf } from './feature-map.js';
import { type GroundFeature, POINT } from './shaping.js';
import { hermite } from './smooth-source.js';

/** NaN where there is no ground. */
export type HeightAt = (x: number, z: number) => number;

export interface Line {
  readonly x: Float64Array;
  readonly z: Float64Array;
}

/** A line with all that `POINT` lists but the banks. */
export interface Course extends Line {
  readonly y: Float64Array;
  readonly halfWidth: Float64Array;
  readonly depth?: Float64Array;
  readonly fill?: Float64Array;
  /** The most that its banks may reach. */
  readonly mostBank?: Float64Array;
}

export type Style = Pick<GroundFeature, 'kind' | 'layer'> & { readonly found?: boolean };

/** The metres between the points of a spline. */
export const STEP_METRES = 3;
/** Banks reach this many times as far as their slope needs, for ground that goes on rising, within these metres. */
const BANK = { share: 1.8, least: 4, most: 80 };
/** The ground is looked at this far beyond the edge. */
const SIDE_METRES = 3;
const PIECE_POINTS = { least: 12, usual: 24, most: 64 };
/** Numbers are rounded, so that an edit elsewhere leaves a piece exactly as it was. */
const STEPS_PER_METRE = 512;

const distanceOf = (east: number, south: number): number => Math.sqrt(east * east + south * south);
export const rounded = (metres: number): number => Math.round(metres * STEPS_PER_METRE) / STEPS_PER_METRE;
export const keyOf = (seed: number, values: Float64Array): number =>
  [0, 1].reduce((key, half) => {
    const word = values.reduce((sum, value) => hash(sum, Math.round(value * STEPS_PER_METRE)), seed + half);
    return key * 2 ** 26 + (word >>> 6);
  }, 0);

/** From the point before. */
export function stepTo({ x, z }: Line, at: number): number {
  return distanceOf(x[at] - x[at - 1], z[at] - z[at - 1]);
}

/** The unit direction of a line at one of its points. */
export function directionAt({ x, z }: Line, at: number): Vec2 {
  const [before, after] = [Math.max(0, at - 1), Math.min(x.length - 1, at + 1)];
  const length = distanceOf(x[after] - x[before], z[after] - z[before]) || 1;
  return [(x[after] - x[before]) / length, (z[after] - z[before]) / length];
}

/** A centripetal Catmull-Rom spline, which passes through its points and makes no loops between them. */
export function splineThrough(given: readonly Vec2[], stepMetres = STEP_METRES): Line {
  const points = given.filter(([x, z], at) => at === 0 || x !== given[at - 1][0] || z !== given[at - 1][1]);
  const spans = points.slice(1).map(([x, z], at) => distanceOf(x - points[at][0], z - points[at][1]));
  const [x, z] = [0, 1].map((axis) => {
    const chordAt = (span: number): number => (points[span + 1][axis] - points[span][axis]) / Math.sqrt(spans[span]);
    const tangents = points.map((_, at) => {
      if (at === 0 || at === spans.length) return spans.length > 0 ? chordAt(Math.max(0, at - 1)) : 0;
      const [before, after] = [Math.sqrt(spans[at - 1]), Math.sqrt(spans[at])];
      return mix(chordAt(at - 1), chordAt(at), before / (before + after));
    });
    const values = spans.flatMap((metres, span) => {
      const steps = Math.ceil(metres / stepMetres);
      const [from, to] = [points[span][axis], points[span + 1][axis]];
      const [leave, arrive] = [tangents[span] * Math.sqrt(metres), tangents[span + 1] * Math.sqrt(metres)];
      return Array.from({ length: steps }, (_, step) => hermite(from, to, leave, arrive, step / steps));
    });
    return Float64Array.from([...values, ...points.slice(-1).map((point) => point[axis])]);
  });
  return { x, z };
}

/** Each pass moves every value halfway to the mean of its neighbours. The ends stay, as do those that are `pinned`. */
export function smooth(values: Float64Array, passes: number, pinned?: ArrayLike<number>): Float64Array {
  for (let pass = 0; pass < passes; pass++) {
    for (let at = 1, before = values[0]; at < values.length - 1; at++) {
      const value = values[at];
      if (!pinned?.[at]) values[at] = (before + 2 * value + values[at + 1]) / 4;
      before = value;
    }
  }
  return values;
}

/** Gives the points that have no ground the height of the nearest that has. Returns whether any has. */
export function bridgeGaps(heights: Float64Array): boolean {
  const first = heights.findIndex((height) => !Number.isNaN(height));
  if (first < 0) return false;
  heights.fill(heights[first], 0, first);
  for (let at = first; at < heights.length; at++) if (Number.isNaN(heights[at])) heights[at] = heights[at - 1];
  return true;
}

export const bankFor = (cut: number): number => Math.min(BANK.most, BANK.least + (BANK.share * cut) / BANK_SLOPE);

/** How far each point of a course lies from the ground under it and beside it. */
function cutsOf(course: Course, groundAt: HeightAt): Float64Array {
  const { x, z, y, halfWidth } = course;
  const cuts = y.map((level, at) => {
    const [east, south] = directionAt(course, at);
    const cutAt = (aside: number): number =>
      Math.abs(groundAt(x[at] - aside * south, z[at] + aside * east) - level) || 0;
    return Math.max(cutAt(-halfWidth[at] - SIDE_METRES), cutAt(halfWidth[at] + SIDE_METRES));
  });
  return smooth(cuts, 3);
}

export function featureOf({ kind, layer, found = false }: Style, exact: Float64Array, stray: number): GroundFeature {
  const points = exact.map(rounded);
  let region: Region | undefined;
  for (let at = 0; at < points.length; at += POINT.stride) {
    const [x, z] = [points[at + POINT.x], points[at + POINT.z]];
    const reach = reachOf(points[at + POINT.halfWidth], points[at + POINT.bank]);
    const around = grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, reach);
    region = unionOf(around, region ?? around);
  }
  const seed = [...`${kind} ${layer}`].reduce((sum, letter) => hash(sum, letter.charCodeAt(0)), Math.ceil(stray));
  return { kind, points, region: region as Region, stray: Math.ceil(stray), layer, found, key: keyOf(seed, points) };
}

/** Cuts the points of a course from `first` to `last` into features. It cuts by their places, which an edit elsewhere keeps. */
export function featuresAlong(
  style: Style,
  course: Course,
  groundAt: HeightAt,
  runs: readonly (readonly [first: number, last: number])[] = [[0, course.x.length - 1]],
): GroundFeature[] {
  const { x, z, y, halfWidth, depth, fill, mostBank } = course;
  const cuts = cutsOf(course, groundAt);
  const pieceOf = (first: number, last: number): GroundFeature => {
    const points = new Float64Array(POINT.stride * (last - first + 1));
    let stray = 0;
    for (let at = first; at <= last; at++) {
      const bank = Math.min(bankFor(cuts[at]), mostBank?.[at] ?? Infinity);
      const values = [x[at], z[at], y[at], halfWidth[at], bank, depth?.[at] ?? 0, fill?.[at] ?? 1];
      points.set(values, POINT.stride * (at - first));
      stray = Math.max(stray, cuts[at] + (depth?.[at] ?? 0));
    }
    return featureOf(style, points, stray);
  };
  const features: GroundFeature[] = [];
  for (const [first, last] of runs) {
    for (let start = first, at = first + 1; at <= last; at++) {
      const isMarked = hash(0, Math.round(x[at]), Math.round(z[at])) % PIECE_POINTS.usual === 0;
      if (at < last && at - start < (isMarked ? PIECE_POINTS.least : PIECE_POINTS.most)) continue;
      features.push(pieceOf(start, at));
      start = at;
    }
  }
  return features;
}
