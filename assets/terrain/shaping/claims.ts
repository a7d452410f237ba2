// The ground that a game has taken for water and plots of its own, which found streams and lakes leave alone.
import { compareNumbers } from '../../../engine/arrays.js';
import { fingerprintOf } from '../../cliffs/style/fingerprint.js';
import { inStandardForm, type LevelWater } from '../waters.js';
import { featureOf } from './line.js';
import type { ShapePlan } from './plans.js';
import { type GroundFeature, POINT } from './shaping.js';

export interface Claims {
  /** Each a little under its true level. */
  readonly waters: readonly Required<LevelWater>[];
  /** Only their outlines and their heights. */
  readonly plots: readonly GroundFeature[];
  /** Tells them from any others. Undefined if there are none. */
  readonly key: string | undefined;
}

/** Levels are rounded down by such steps, so that most of a tide changes nothing. Round levels lie midway between two. */
const LEVEL_STEP_METRES = 0.5;

const stepUnder = (level: number): number => (Math.floor(level / LEVEL_STEP_METRES - 0.5) + 0.5) * LEVEL_STEP_METRES;

/** The same for a plot whether it is one of the `plans` or has been `laid` already. */
export function claimsOf(
  given: readonly LevelWater[],
  plans: readonly ShapePlan[],
  laid: readonly GroundFeature[] = [],
): Claims {
  const waters = inStandardForm(given.map(({ region, level }) => ({ region, level: stepUnder(level) })));
  const outlines = [
    ...plans.flatMap((plan) =>
      plan.kind === 'plot' ? Float64Array.from(plan.points.flatMap(([x, z]) => [x, z, plan.level, 0, 0, 0, 0])) : [],
    ),
    ...laid.flatMap(({ kind, points }) =>
      kind === 'plot' ? points.map((value, at) => (at % POINT.stride <= POINT.y ? value : 0)) : [],
    ),
  ];
  const plots = outlines
    .map((points) => featureOf({ kind: 'plot', layer: null }, points, 0))
    .sort((a, b) => compareNumbers([...a.points], [...b.points]));
  const key = waters.length + plots.length > 0 ? fingerprintOf([waters, plots.map((plot) => plot.key)]) : undefined;
  return { waters, plots, key };
}

/** Whether two lists of waters make the same claims. It is cheap enough for each frame. */
export function isSameClaim(a: readonly Required<LevelWater>[], b: readonly Required<LevelWater>[]): boolean {
  const numbersOf = (waters: typeof a): number[] =>
    waters.flatMap(({ level, region }) => [stepUnder(level), region.minX, region.minZ, region.maxX, region.maxZ]);
  return a.length === b.length && compareNumbers(numbersOf(a), numbersOf(b)) === 0;
}
