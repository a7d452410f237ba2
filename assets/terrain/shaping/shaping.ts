// What shapes the ground without changing its source. The shaped ground is a function of the two, on a finer grid.
import type { Region } from '../../../engine/math/types.js';
import type { HeightField } from '../height-field.js';
import { overlaps } from '../regions.js';
import type { ErosionSettings, LakeSettings, StreamSettings } from './plans.js';

/** A short length of a road or a river, or a whole plot, with its heights worked out. */
export interface GroundFeature {
  readonly kind: 'road' | 'river' | 'plot';
  /**
   * Seven numbers each: x, z, the height of the deck or the water, half the width, the reach of the banks, the depth,
   * and from 0 to 1 whether it may raise the ground.
   */
  readonly points: Float64Array;
  /** It changes nothing beyond this. */
  readonly region: Region;
  /** About how many metres it moves the ground at most. */
  readonly stray: number;
  /** The ground layer that it paints. */
  readonly layer: string | null;
  /** Whether it is a stream that was found from the drainage. */
  readonly found: boolean;
  /** A hash of all the rest. */
  readonly key: number;
}

export const POINT = { x: 0, z: 1, y: 2, halfWidth: 3, bank: 4, depth: 5, fill: 6, stride: 7 } as const;

/** Still water in a hollow. */
export interface Lake {
  readonly level: number;
  /** Rectangles that cover it and its shores, each as its least x and z and its greatest. */
  readonly strips: Float64Array;
  readonly region: Region;
  readonly key: number;
}

/**
 * All that shapes a terrain, as plain data.
 * @experimental
 */
export interface Shaping {
  /** Null on a map that is fine enough without it. */
  readonly erosion: (Required<ErosionSettings> & { readonly seed: number }) | null;
  /** What its streams and lakes were found by. */
  readonly drainage: {
    readonly streams: Required<StreamSettings> | null;
    readonly lakes: Required<LakeSettings> | null;
    /** No water lies above this height. */
    readonly highest: number;
  } | null;
  readonly features: readonly GroundFeature[];
  readonly lakes: readonly Lake[];
  /** A digest of the game's waters and plots that its streams and lakes allow for, if there are any. */
  readonly claims?: string;
}

export type Land = Pick<Shaping, 'erosion' | 'drainage'>;
export type Grid = Pick<HeightField, 'width' | 'height' | 'cellSize'>;

/** Maps with wider cells than this are eroded. */
const COARSE_METRES = 10;
/** The shaped ground's cells are at most this wide, so that a track spans a few. */
const FINE_METRES = 1.6;

export const isCoarse = ({ cellSize }: Pick<Grid, 'cellSize'>): boolean => Math.max(...cellSize) > COARSE_METRES;

/** How often a grid's cells are halved to be at most so many metres wide. */
export function halvingsOf({ cellSize }: Pick<Grid, 'cellSize'>, metres = FINE_METRES): number {
  let halvings = 0;
  while (Math.max(cellSize[0], cellSize[1]) > metres * 2 ** halvings) halvings++;
  return halvings;
}

/** Its triangles lie within those of the grid that it divides. */
export function halved({ width, height, cellSize }: Grid, halvings: number): Grid {
  const parts = 2 ** halvings;
  return {
    width: (width - 1) * parts + 1,
    height: (height - 1) * parts + 1,
    cellSize: [cellSize[0] / parts, cellSize[1] / parts],
  };
}

/** Undefined if it neither shapes the ground nor would after an edit. */
export function unlessEmpty(shaping: Shaping): Shaping | undefined {
  return shaping.erosion || shaping.drainage || shaping.features.length > 0 ? shaping : undefined;
}

/** The part of a shaping that matters in a region. */
export function shapingIn(shaping: Shaping | undefined, region: Region): Shaping | undefined {
  const isNear = (part: { region: Region }): boolean => overlaps(part.region, region);
  return shaping && { ...shaping, features: shaping.features.filter(isNear), lakes: shaping.lakes.filter(isNear) };
}

/** Whether the ground differs from its source anywhere in a region. */
export function shapes(shaping: Shaping | undefined, region: Region): boolean {
  if (!shaping) return false;
  return shaping.erosion !== null || shaping.features.some((feature) => overlaps(feature.region, region));
}

export function isSameErosion(a: Shaping | undefined, b: Shaping | undefined): boolean {
  const textOf = (erosion: Shaping['erosion'] | undefined): string =>
    String(erosion ? [erosion.seed, erosion.gullies, erosion.crags, erosion.terraces, erosion.hummocks] : '');
  return textOf(a?.erosion) === textOf(b?.erosion);
}

/** The regions of the features and lakes that only one of two shapings has. */
export function changesBetween(a: Shaping | undefined, b: Shaping | undefined): Region[] {
  const [before, after] = [a, b].map((shaping) => [...(shaping?.features ?? []), ...(shaping?.lakes ?? [])]);
  const onlyIn = (parts: typeof before, others: typeof before): Region[] => {
    const keys = new Set(others.map(({ key }) => key));
    return parts.filter(({ key }) => !keys.has(key)).map(({ region }) => region);
  };
  return [...onlyIn(before, after), ...onlyIn(after, before)];
}
