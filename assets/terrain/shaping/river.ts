// Gives a river its levels, so that it runs downhill wherever it is drawn.
import { noise2 } from '../../../engine/math/noise.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import { type FeatureMap, LEVEE } from './feature-map.js';
import {
  bridgeGaps,
  type Course,
  featuresAlong,
  type HeightAt,
  type Line,
  type Style,
  smooth,
  splineThrough,
  stepTo,
} from './line.js';
import type { RiverPlan } from './plans.js';
import type { GroundFeature } from './shaping.js';

export interface Surroundings {
  readonly groundAt: HeightAt;
  /** The level of the lake or sea at a point, and otherwise -Infinity. */
  readonly waterAt: HeightAt;
}

export type Channel = Required<Pick<Course, 'x' | 'z' | 'halfWidth' | 'depth'>>;

/** A river's width wanders by this share, over this many widths. */
const WANDER = { share: 0.55, widths: 4 };
/** A river lies this far below the water that it joins, so that the two are not drawn in one plane. */
const JOIN_METRES = 0.03;
/** It has that level for its last metres, and falls to it over so many for each of height. */
const MOUTH = { level: 6, run: 5 };
/** Banks that reached less far would be walls. */
const LEAST_BANK_METRES = 1;

/** A step is so high, and more where points are far apart. Steps form over these slopes, and a fall runs so far. */
const STEPS = {
  metres: 0.15,
  perRun: 0.2,
  slopes: [0.012, 0.035],
  flatness: 0.92,
  fallMetres: 3,
  mostPoints: 12,
} as const;

/** It runs from its higher end, and comes to the level of any river of the `others` that it ends in. */
export function layRiver(
  plan: Required<RiverPlan>,
  around: Surroundings,
  others: readonly FeatureMap[],
): GroundFeature[] {
  const { x, z } = splineThrough(plan.points);
  const ground = x.map((east, at) => around.groundAt(east, z[at]));
  if (!bridgeGaps(ground)) return [];
  if (ground[0] < ground[ground.length - 1]) for (const values of [x, z]) values.reverse();
  const channel = { x, z, halfWidth: x.map(() => plan.width / 2), depth: x.map(() => plan.depth) };
  const levels = others.map((features) => features.riverLevelAt(x[x.length - 1], z[z.length - 1]));
  return layChannel(
    channel,
    { layer: plan.layer },
    around,
    levels.find((level) => !Number.isNaN(level)),
  ).features;
}

/**
 * The channel runs from its first point. The lengths of it that lie under other water are left out, and so are those that do
 * not fit in their `room`, the metres from each point that it may shape.
 */
export function layChannel(
  channel: Channel,
  style: Omit<Style, 'kind'>,
  { groundAt, waterAt }: Surroundings,
  mouthLevel?: number,
  room?: Float64Array,
): { features: GroundFeature[]; y: Float64Array } {
  const { x, z, depth } = channel;
  const ground = x.map((east, at) => groundAt(east, z[at]));
  if (!bridgeGaps(ground)) return { features: [], y: ground };
  const joined = ground.map((height, at) => {
    const level = waterAt(x[at], z[at]);
    return level > height ? level - JOIN_METRES : -Infinity;
  });
  const runs = dryRuns(joined);
  if (mouthLevel !== undefined) joined[joined.length - 1] = mouthLevel - JOIN_METRES;
  const y = levelsOver(ground, joined);
  if (mouthLevel !== undefined) fallTo(y, channel, mouthLevel - JOIN_METRES);
  breakIntoSteps(y, channel, joined);
  const halfWidth = channel.halfWidth.map((half, at) => {
    const size = 2 * half * WANDER.widths;
    const [across, down] = [x[at] / size, z[at] / size];
    return half * (1 + WANDER.share * (noise2(1, across, down) + 0.5 * noise2(5, 2.7 * down, 2.7 * across)));
  });
  // Banks that were raised where it meets other water, or round its end, would dam it.
  const fill = y.map((_, at) => (joined[at] > -Infinity || at === y.length - 1 ? 0 : 1));
  const mostBank = room?.map((metres, at) => metres - halfWidth[at] - LEVEE.metres);
  const course = { x, z, y, halfWidth, depth, fill, mostBank };
  const shown = mostBank ? runs.flatMap((run) => runsWithBanks(run, mostBank)) : runs;
  return { features: featuresAlong({ ...style, kind: 'river' }, course, groundAt, shown), y };
}

/** The water never climbs: it cuts through what is in its way, and is backed up by what it runs into. */
function levelsOver(ground: Float64Array, joined: Float64Array): Float64Array {
  const highest = ground.map((height, at) => Math.max(height - LEVEE.height, joined[at]));
  for (let at = 1; at < highest.length; at++) highest[at] = Math.min(highest[at], highest[at - 1]);
  const levels = smooth(highest.slice(), 4).map((level, at) => Math.min(level, highest[at]));
  for (let at = levels.length - 1, floor = -Infinity; at >= 0; at--) {
    floor = Math.max(floor, joined[at]);
    levels[at] = Math.max(levels[at], floor);
  }
  return levels;
}

/**
 * Steep water falls from pool to pool. Each pool is dug down to near the level of its lip, and its first point is moved up
 * to the foot of the fall above.
 */
function breakIntoSteps(levels: Float64Array, line: Line, joined: Float64Array): void {
  const even = levels.slice();
  const runs = even.map((_, at) => at && stepTo(line, at));
  const height = STEPS.metres + (STEPS.perRun * runs.reduce((sum, run) => sum + run, 0)) / runs.length;
  const stepOf = (at: number): number => Math.floor(even[at] / height + noise2(3, even[at] / height / 2, 0.5));
  for (let at = levels.length - 2, lip = at + 1; at > 0; at--) {
    if (joined[at] > -Infinity || stepOf(at) !== stepOf(at + 1) || lip - at > STEPS.mostPoints) lip = at;
    const slope = (even[at - 1] - even[at + 1]) / (runs[at] + runs[at + 1]);
    const share = smoothstep(...STEPS.slopes, slope) || 0;
    levels[at] = Math.max(levels[at + 1], mix(even[at], even[lip], STEPS.flatness * share));
    if (lip === at || stepOf(at - 1) === stepOf(at)) continue;
    const back = share * Math.max(0, 1 - STEPS.fallMetres / runs[at]) || 0;
    for (const values of [line.x, line.z]) values[at] = mix(values[at], values[at - 1], back);
  }
}

/** A river that would hang over the one that it joins cuts down to it. */
function fallTo(levels: Float64Array, line: Line, mouthLevel: number): void {
  const excess = levels[levels.length - 1] - mouthLevel;
  for (let at = levels.length - 1, metres = 0; at > 0 && metres < MOUTH.level + MOUTH.run * excess; at--) {
    levels[at] -= excess * smoothstep(MOUTH.level + MOUTH.run * excess, MOUTH.level, metres);
    metres += stepTo(line, at);
  }
}

/** Each with the point under water at either end. */
function dryRuns(joined: Float64Array): [first: number, last: number][] {
  const runs: [number, number][] = [];
  joined.forEach((level, at) => {
    if (level > -Infinity) return;
    const [first, last] = [Math.max(0, at - 1), Math.min(joined.length - 1, at + 1)];
    const before = runs.at(-1);
    if (before && before[1] >= first) before[1] = last;
    else runs.push([first, last]);
  });
  return runs;
}

function runsWithBanks([first, last]: readonly number[], mostBank: Float64Array): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (let start = first, at = first; at <= last + 1; at++) {
    if (at <= last && mostBank[at] >= LEAST_BANK_METRES) continue;
    if (at - 1 > start) runs.push([start, at - 1]);
    start = at + 1;
  }
  return runs;
}
