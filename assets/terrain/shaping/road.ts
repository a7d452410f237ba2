// Lays roads and plots over the ground.
import { clamp, smoothstep } from '../../../engine/math/scalar.js';
import { tanDegrees } from '../../../engine/math/trig.js';
import { type FeatureMap, LEVEE } from './feature-map.js';
import {
  bankFor,
  bridgeGaps,
  featureOf,
  featuresAlong,
  type HeightAt,
  type Line,
  STEP_METRES,
  smooth,
  splineThrough,
  stepTo,
} from './line.js';
import type { PlotPlan, RoadPlan } from './plans.js';
import { type GroundFeature, POINT } from './shaping.js';

/** These smooth a road's heights over about 15 m, and then round what the limits and the crossings leave. */
const PASSES = { first: 48, last: 16 };
/** A road comes to the height of a ford or a junction over this many metres for each that it lacks, and at least the second. */
const APPROACH = { run: 10, metres: 18 };

/** `crossed` has the rivers and the earlier roads, whose heights it takes where it meets them. */
export function layRoad(plan: Required<RoadPlan>, groundAt: HeightAt, crossed: readonly FeatureMap[]): GroundFeature[] {
  const line = splineThrough(plan.points);
  const ground = line.x.map((x, at) => groundAt(x, line.z[at]));
  if (!bridgeGaps(ground)) return [];
  const smoothed = smooth(ground.slice(), PASSES.first);
  const y = graded(smoothed, line, tanDegrees(plan.maxSlope)).map((height, at) => {
    const room = plan.maxCut * smoothstep(0, APPROACH.metres + APPROACH.run * plan.maxCut, metresToEnd(line, at));
    return clamp(height, smoothed[at] - room, smoothed[at] + room);
  });
  const pins = line.x.map((x, at) => crossingAt(crossed, x, line.z[at]));
  meetPins(y, pins);
  smooth(
    y,
    PASSES.last,
    pins.map((pin) => (Number.isNaN(pin) ? 0 : 1)),
  );
  const halfWidth = y.map(() => plan.width / 2);
  return featuresAlong({ kind: 'road', layer: plan.layer }, { ...line, y, halfWidth }, groundAt);
}

const metresToEnd = ({ x }: Line, at: number): number => STEP_METRES * Math.min(at, x.length - 1 - at);

/** Halfway between the highest line under the heights and the lowest over them, of those that are nowhere steeper than `grade`. */
function graded(heights: Float64Array, line: Line, grade: number): Float64Array {
  const [under, over] = [heights.slice(), heights.slice()];
  const limit = (at: number, from: number): void => {
    const rise = grade * stepTo(line, Math.max(at, from));
    under[at] = Math.min(under[at], under[from] + rise);
    over[at] = Math.max(over[at], over[from] - rise);
  };
  for (let at = 1; at < heights.length; at++) limit(at, at - 1);
  for (let at = heights.length - 2; at >= 0; at--) limit(at, at + 1);
  return under.map((low, at) => (low + over[at]) / 2);
}

function crossingAt(crossed: readonly FeatureMap[], x: number, z: number): number {
  for (const features of crossed) {
    const nearest = features.nearest(x, z);
    if (!nearest || nearest.beyond > STEP_METRES / 2) continue;
    return nearest.read(POINT.y) + (nearest.feature.kind === 'river' ? LEVEE.height : 0);
  }
  return Number.NaN;
}

function meetPins(heights: Float64Array, pins: Float64Array): void {
  const [shifts, weights, strongest] = [0, 1, 2].map(() => new Float64Array(heights.length));
  pins.forEach((pin, centre) => {
    if (Number.isNaN(pin)) return;
    const lack = pin - heights[centre];
    const reach = Math.ceil((APPROACH.metres + APPROACH.run * Math.abs(lack)) / STEP_METRES);
    for (let at = Math.max(0, centre - reach + 1); at < Math.min(heights.length, centre + reach); at++) {
      const share = smoothstep(reach, 0, Math.abs(at - centre));
      const weight = share / (1 + (at - centre) * (at - centre));
      shifts[at] += weight * lack;
      weights[at] += weight;
      strongest[at] = Math.max(strongest[at], share);
    }
  });
  pins.forEach((pin, at) => {
    if (!Number.isNaN(pin)) heights[at] = pin;
    else if (weights[at] > 0) heights[at] += (strongest[at] * shifts[at]) / weights[at];
  });
}

/** How many places along each side of a plot its banks are sized by. */
const SIDE_PROBES = 4;

export function layPlot({ points, level, layer }: Required<PlotPlan>, groundAt: HeightAt): GroundFeature[] {
  let cut = 0;
  points.forEach(([x, z], at) => {
    const [nextX, nextZ] = points[(at + 1) % points.length];
    for (let share = 0; share < 1; share += 1 / SIDE_PROBES) {
      cut = Math.max(cut, Math.abs(groundAt(x + share * (nextX - x), z + share * (nextZ - z)) - level) || 0);
    }
  });
  const corners = points.flatMap(([x, z]) => [x, z, level, 0, bankFor(cut), 0, 1]);
  return [featureOf({ kind: 'plot', layer }, Float64Array.from(corners), cut)];
}
