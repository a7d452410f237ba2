// Level water as plain data, as plants and rivers need to know it.
import { compareNumbers } from '../../engine/arrays.js';
import { is } from '../../engine/check/is.js';
import type { Region } from '../../engine/math/types.js';
import { holds } from './regions.js';

/** Where a `Water` lies. */
export interface LevelWater {
  /** Default: it has no limit. */
  readonly region?: Region;
  readonly level: number;
}

/** Stands for "no limit" in a region that must survive JSON. */
export const FAR_METRES = 1e9;
const WHOLE: Region = { minX: -FAR_METRES, minZ: -FAR_METRES, maxX: FAR_METRES, maxZ: FAR_METRES };

const side = is.number();
const isRegion = is.object<Region>(
  { minX: side, minZ: side, maxX: side, maxZ: side },
  { required: ['minX', 'minZ', 'maxX', 'maxZ'] },
);
export const isWaters = is.list(is.object<LevelWater>({ region: isRegion, level: side }, { required: ['level'] }));

const numbersOf = ({ level, region }: Required<LevelWater>): number[] => [
  level,
  region.minX,
  region.minZ,
  region.maxX,
  region.maxZ,
];

/** With their regions, and in an order that depends only on what they are. */
export function inStandardForm(waters: readonly LevelWater[]): Required<LevelWater>[] {
  return waters
    .map(({ region: { minX, minZ, maxX, maxZ } = WHOLE, level }) => ({ region: { minX, minZ, maxX, maxZ }, level }))
    .sort((a, b) => compareNumbers(numbersOf(a), numbersOf(b)));
}

/** The highest over a point, or -Infinity. */
export function levelAt(waters: readonly Required<LevelWater>[], x: number, z: number): number {
  return waters.reduce((most, { region, level }) => (holds(region, x, z) ? Math.max(most, level) : most), -Infinity);
}

/** The regions of those that are in only one of two lists. */
export function changedWaters(
  before: readonly Required<LevelWater>[],
  after: readonly Required<LevelWater>[],
): Region[] {
  const missing = (list: typeof before, others: typeof before): Region[] =>
    list.flatMap((water) =>
      others.some((other) => !compareNumbers(numbersOf(water), numbersOf(other))) ? [] : water.region,
    );
  const isSame =
    before.length === after.length &&
    before.every((water, at) => !compareNumbers(numbersOf(water), numbersOf(after[at])));
  return isSame ? [] : [...missing(before, after), ...missing(after, before)];
}
