import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';

/**
 * How a patch is flattened. A point's place in the chart is its dot product with each axis, in metres along the
 * surface. So the phase comes from world position, and a level bed stays level.
 */
export interface Chart {
  /** To the right, for someone who faces the cliff. */
  readonly along: Vec3;
  /** Down the cliff. */
  readonly down: Vec3;
  /** Whether the patch is a floor or a ceiling, which has no level line to follow. */
  readonly lying: boolean;
}

/** What a chart is fitted to: sums over the unit normals of a patch's vertices. */
export interface PatchSums {
  count: number;
  x: number;
  y: number;
  z: number;
  /** Of the sines of their slopes. */
  steepness: number;
}

/** Charts come from a short list, so that patches of one face in neighbouring blocks agree and have no seam. */
const BEARINGS = 16;
const WIDENING_STEP = 1.1;
const LENGTHENING_STEP = 1.04;
const LEAST_FLANK_COSINE = 0.75;
const MAX_SCALE = 1.8;
/** The sine of the slope that continuous beds are sized for. It is as far from that of 40 degrees as from 90. */
const SHARED_STEEPNESS = 0.8;

const OUTWARD = Array.from({ length: BEARINGS }, (_, index) => {
  const degrees = (360 * index) / BEARINGS;
  return [sinDegrees(degrees), cosDegrees(degrees)] as const;
});

export const FLOOR: Chart = { along: [1, 0, 0], down: [0, 0, 1], lying: true };
export const CEILING: Chart = { along: [1, 0, 0], down: [0, 0, -1], lying: true };

/** The scale from the list that best undoes a foreshortening, and so turns projected length into arc length. */
function undo(foreshortening: number, step: number): number {
  let scale = 1;
  while (scale < MAX_SCALE && scale * foreshortening * Math.sqrt(step) < 1) scale *= step;
  return scale;
}

/** The chart of a patch that faces sideways. With `continuous`, every such chart has the same vertical scale. */
export function fitChart({ count, x, z, steepness }: PatchSums, continuous: boolean): Chart {
  const agreement = OUTWARD.map(([outX, outZ]) => outX * x + outZ * z);
  const best = Math.max(...agreement);
  const [outX, outZ] = OUTWARD[agreement.indexOf(best)];
  // The flanks of a curved patch are foreshortened far more than its mean, so the chart is widened to suit them.
  const squared = (best / steepness) * (best / steepness);
  const widen = undo(Math.max(LEAST_FLANK_COSINE, squared * squared), WIDENING_STEP);
  const lengthen = continuous ? 1 / SHARED_STEEPNESS : undo(steepness / count, LENGTHENING_STEP);
  return { along: [outZ * widen, 0, -outX * widen], down: [0, -lengthen, 0], lying: false };
}

export const NO_CHART = -1;

/** Triangles whose vertices have been given charts. */
export interface Charted {
  readonly indices: Uint32Array;
  readonly charts: readonly Chart[];
  /** For each vertex, an index into `charts`, or `NO_CHART`. */
  readonly chartOf: Int32Array;
}

const NO_CHARTS: readonly number[] = [];

/** The charts that cover a triangle: those of its corners, each once. */
export function chartsOn({ indices, chartOf }: Charted, face: number): readonly number[] {
  const a = chartOf[indices[3 * face]];
  const b = chartOf[indices[3 * face + 1]];
  const c = chartOf[indices[3 * face + 2]];
  if (a === b && b === c) return a === NO_CHART ? NO_CHARTS : [a];
  return [...new Set([a, b, c])].filter((chart) => chart !== NO_CHART);
}
