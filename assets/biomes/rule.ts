// The rules that say where things belong in a biome, as they are written in its file.
import type { Check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';

/**
 * The values that suit. `[low, high]` has hard ends. `[none, full, full, none]` fades in and out between them. A null
 * leaves that end open.
 */
export type Band =
  | readonly [low: number | null, high: number | null]
  | readonly [none: number | null, full: number | null, full: number | null, none: number | null];

/** Patches of noise, as for clumps and clearings. */
export interface PatchRule {
  /** About how wide a patch is, in metres. */
  readonly size: number;
  /** The share of the ground that they cover, from 0 to 1. */
  readonly cover: number;
  /** The share that their edges fade over. Default: 0.15. */
  readonly edge?: number;
  /** Rules with the same size and seed share their pattern. Default: 0. */
  readonly seed?: number;
}

/** One of a biome's images: a mask, a channel of a splat image, or some classes of a land-cover image. */
export interface ImageRule {
  readonly name: string;
  /** Default: its grey, with transparency as black. */
  readonly channel?: 'red' | 'green' | 'blue' | 'alpha';
  /** Grey codes from 0 to 255, or colours as in `#006400`. The weight is 1 where a pixel is one of them. */
  readonly classes?: readonly (number | string)[];
}

/** What is known of the ground at a point. */
export interface Measures<Value> {
  /** Metres. */
  readonly height: Value;
  /** Metres above the biome's `treeLine`. */
  readonly aboveTreeLine: Value;
  /** Metres above the biome's `snowLine`. */
  readonly aboveSnowLine: Value;
  /** Metres above the `Water` there. It is infinite where there is none. */
  readonly aboveWater: Value;
  /** Degrees. */
  readonly slope: Value;
  /** The bearing that a slope faces, in degrees: 0 is north (-z), and 90 is east. A band may cross north, as in [-45, 45]. */
  readonly aspect: Value;
  /** From -1 on a ridge to 1 in a hollow. */
  readonly curvature: Value;
  /** How much water gathers from the ground uphill: 0 on a ridge, about 0.3 on an even slope, and 1 in a stream's bed. */
  readonly flow: Value;
  /** How much rock falls from steep faces uphill: 0 away from any, and up to 1 below a tall one. */
  readonly debris: Value;
  /** From 0 to 1, where trees are kept away: by a `Clearing`, by paint named `bare`, or by a road or a plot. */
  readonly clearing: Value;
}

/** Gives each point a weight from 0 to 1: the product of all that it names. An empty rule is 1 everywhere. */
export interface Rule extends Partial<Measures<Band>> {
  readonly patches?: PatchRule;
  readonly image?: ImageRule;
  /** The name of paint that a game or the sandbox puts on. */
  readonly paint?: string;
  /** The name of one of the biome's `zones`. */
  readonly zone?: string;
  /** The largest of their weights. */
  readonly any?: readonly Rule[];
  /** The product of their weights. */
  readonly all?: readonly Rule[];
  /** 1 less its weight. */
  readonly not?: Rule;
  readonly weight?: number;
}

function isRising(ends: unknown): boolean {
  if (!Array.isArray(ends) || (ends.length !== 2 && ends.length !== 4)) return false;
  const given = ends.filter((end) => end !== null);
  return given.every((end, at) => Number.isFinite(end) && !(end < given[at - 1]));
}

const band = is.where('[low, high] or [none, full, full, none]: numbers that never fall, or nulls', isRising);
const share = is.number({ min: 0, max: 1 });
const color = is.where('a colour such as "#006400"', (text) => typeof text === 'string' && /^#[\da-f]{6}$/i.test(text));

export const isRule: Check = {
  expects: 'a rule, as in { "slope": [0, 30] }',
  accepts: (value) => RULE.accepts(value),
  explain: (name, value) => RULE.explain?.(name, value),
};

const RULE: Check = is.object<Rule>({
  height: band,
  aboveTreeLine: band,
  aboveSnowLine: band,
  aboveWater: band,
  slope: band,
  aspect: band,
  curvature: band,
  flow: band,
  debris: band,
  clearing: band,
  patches: is.object<PatchRule>(
    { size: is.number({ above: 0 }), cover: share, edge: share, seed: is.integer() },
    { required: ['size', 'cover'] },
  ),
  image: is.object<ImageRule>(
    {
      name: is.string,
      channel: is.choice(['red', 'green', 'blue', 'alpha']),
      classes: is.list(is.anyOf(is.integer({ min: 0, max: 65_535 }), color)),
    },
    { required: ['name'] },
  ),
  paint: is.string,
  zone: is.string,
  any: is.list(isRule),
  all: is.list(isRule),
  not: isRule,
  weight: share,
});

/** A rule and all those inside it. */
export function rulesIn(rule: Rule): Rule[] {
  const inner = [...(rule.any ?? []), ...(rule.all ?? []), ...(rule.not ? [rule.not] : [])];
  return [rule, ...inner.flatMap(rulesIn)];
}
