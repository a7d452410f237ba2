import type { Vec3 } from '../../../engine/math/types.js';
import { CORNER, REQUEST } from '../planning/route-batch.js';
import type { RouteSolver } from '../planning/route-solver.js';
import { searchRadius } from '../routing/reach.js';
import { PATH_STATUSES } from '../search/path-buffer.js';
import { surfaceOfKind } from '../surface/kinds.js';
import type { FieldData } from './flow-field.js';
import { Wavefront } from './wavefront.js';

/** Besides the nearest agent, this many are tried, in case that one is shut in. */
const SCOUTS = 3;

/** What a field is made for. */
export interface FieldRequest {
  /** Laid out by `REQUEST`. Its start is ignored. */
  readonly request: Float64Array;
  /** The x, y and z of each agent. */
  readonly starts: Float64Array;
}

/** A search for one of the agents says where the ways end, so that they end just where the agents' own would. */
export function solveField(solver: RouteSolver, { request, starts }: FieldRequest): FieldData | null {
  let best: { end: Vec3; partial: boolean; shortfall: number; miss: number } | undefined;
  for (const at of scoutsAmong(starts, request)) {
    const asked = request.slice();
    asked.set(starts.subarray(at, at + 3), REQUEST.startX);
    const { statuses, ends, shortfalls, corners } = solver.solve(asked);
    const outcome = PATH_STATUSES[statuses[0]];
    if (outcome !== 'found' && outcome !== 'partial') continue;
    const last = ends[0] - CORNER.size;
    const end: Vec3 = [corners[last + CORNER.x], corners[last + CORNER.y], corners[last + CORNER.z]];
    const miss = outcome === 'found' ? 0 : squaredToGoal(end, 0, request);
    if (!best || miss < best.miss) best = { end, partial: outcome === 'partial', shortfall: shortfalls[0], miss };
    if (outcome === 'found') break;
  }
  if (!best) return null;
  const { end, partial, shortfall } = best;
  const surface = surfaceOfKind(solver.surface, request[REQUEST.kind]);
  const goal: Vec3 = [end[0], Number.isNaN(end[1]) ? surface.terrainHeightAt(end[0], end[2], end[1]) : end[1], end[2]];
  return {
    end,
    partial,
    shortfall,
    sheets: new Wavefront(surface, searchRadius(surface, request[REQUEST.radius])).spread(goal, starts),
  };
}

function scoutsAmong(starts: Float64Array, request: Float64Array): number[] {
  let [nearest, least] = [0, Infinity];
  for (let at = 0; at < starts.length; at += 3) {
    const squared = squaredToGoal(starts, at, request);
    if (squared < least) [nearest, least] = [at, squared];
  }
  return [nearest, ...Array.from({ length: SCOUTS }, (_, i) => 3 * Math.floor((i * starts.length) / (3 * SCOUTS)))];
}

function squaredToGoal(points: ArrayLike<number>, at: number, request: Float64Array): number {
  const runX = points[at] - request[REQUEST.goalX];
  const runZ = points[at + 2] - request[REQUEST.goalZ];
  return runX * runX + runZ * runZ;
}
