import { hashUnit } from '../../../engine/math/hash.js';
import { faceNormals, sumAtVertices } from '../../geometry/normals.js';
import type { CliffStyle } from '../style/style.js';
import { chartsOn, NO_CHART } from './chart.js';
import { type Ground, NEXT_CORNER, normalizeAll, openVertices, smoothDirections } from './ground.js';
import { normalPasses, type Patches } from './patches.js';

/** The lowest of the relief stays this far above the ground, as a share of the depth. */
export const LIFT = 0.1;
/** How much darker the lowest of the relief is than the highest, for the sky that it does not see. */
export const HOLLOW_SHADE = 0.45;
/** How deep a rim ends under open ground, and under another patch, as shares of the depth. */
export const RIM_SINK = 0.2;
const SEAM_SINK = 0.02;
/** Relief in a hollow stands out by at most this share of the hollow's radius. Past the centre it would fold. */
const SHARE_OF_RADIUS = 0.5;

/** What relief stands on, for each vertex of the ground. All patches share it, so that their seams close. */
export interface Footing extends Patches {
  readonly positions: Float64Array;
  readonly spacing: number;
  /** Smooth unit normals. */
  readonly normals: Float64Array;
  /** How far the relief stands out here, in metres. */
  readonly depths: Float64Array;
  /** How far under the ground a patch is here, in metres, if the vertex is not its own. */
  readonly sinks: Float64Array;
}

function limitByCurvature({ positions, indices }: Ground, normals: Float64Array, depth: number): Float64Array {
  const depths = new Float64Array(positions.length / 3).fill(depth);
  for (let first = 0; first < indices.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const from = indices[first + corner];
      const to = indices[first + NEXT_CORNER[corner]];
      let closing = 0;
      let squaredLength = 0;
      for (let axis = 0; axis < 3; axis++) {
        const run = positions[3 * to + axis] - positions[3 * from + axis];
        closing += run * (normals[3 * from + axis] - normals[3 * to + axis]);
        squaredLength += run * run;
      }
      if (closing <= 0) continue;
      const limit = (SHARE_OF_RADIUS * squaredLength) / closing;
      depths[from] = Math.min(depths[from], limit);
      depths[to] = Math.min(depths[to], limit);
    }
  }
  return depths;
}

export function footingOf(ground: Ground, patches: Patches, style: CliffStyle): Footing {
  const { positions, indices, spacing } = ground;
  const rough = normalizeAll(sumAtVertices(indices, faceNormals(ground), positions.length / 3));
  const normals = smoothDirections(indices, rough, normalPasses(style, spacing));
  const depths = limitByCurvature(ground, normals, style.depth);
  // Where the ground ends there is nothing to sink into, so a patch comes down to meet its edge.
  const open = openVertices(ground);
  const sinks = depths.map((depth, vertex) => {
    if (open[vertex] !== 0) return 0;
    return depth * (patches.chartOf[vertex] === NO_CHART ? RIM_SINK : SEAM_SINK);
  });
  const chartOf = patches.chartOf.map((chart, vertex) => (open[vertex] === 0 ? chart : NO_CHART));
  return { ...patches, positions, spacing, normals, depths, sinks, chartOf };
}

/** For each chart, 1 at the triangles that are its own, among those `inside`. One on a seam goes to its first chart. */
export function facesByChart(footing: Footing, inside?: Uint8Array): Uint8Array[] {
  const faces = footing.charts.map(() => new Uint8Array(footing.indices.length / 3));
  for (let face = 0; 3 * face < footing.indices.length; face++) {
    const [chart] = chartsOn(footing, face);
    if (chart !== undefined) faces[chart][face] = inside?.[face] ?? 1;
  }
  return faces;
}

/** Where the world's origin lies in a repeat of the art, along and down. */
export function phaseOf(seed: number): [number, number] {
  return [hashUnit(seed, 0), hashUnit(seed, 1)];
}
