import type { Vec3 } from '../../../../engine/math/types.js';
import type { Box } from '../../../geometry/bounds.js';
import { buildTree, searchTree } from '../triangle-tree.js';
import { distanceToTriangle, type IndexedTriangles, type Triangle, trianglesOf } from '../triangles.js';
import { along, subtract } from '../vector.js';

/** A mesh is sampled at about this many points, or at its corners if it has more. */
const SAMPLE_BUDGET = 700;

export interface MeasuredMesh {
  readonly mesh: IndexedTriangles;
  /** Whether a point of the mesh lies inside another of its parts, where nobody sees it. */
  readonly hides?: (point: Vec3) => boolean;
}

function* samplesOf(triangles: readonly Triangle[]): Generator<Vec3> {
  const steps = Math.max(2, Math.floor(Math.sqrt((2 * SAMPLE_BUDGET) / triangles.length)));
  for (const [a, b, c] of triangles) {
    for (let first = 0; first <= steps; first++) {
      const start = along(a, subtract(b, a), first / steps);
      for (let second = 0; first + second <= steps; second++) yield along(start, subtract(c, a), second / steps);
    }
  }
}

function isWithin({ min, max }: Box, point: Vec3, distance: number): boolean {
  return point.every((value, axis) => value > min[axis] - distance && value < max[axis] + distance);
}

function farthestStray(from: MeasuredMesh, to: MeasuredMesh): number {
  const targets = trianglesOf(to.mesh);
  const tree = buildTree(targets);
  let farthest = 0;
  let nearest = 0;
  for (const point of samplesOf(trianglesOf(from.mesh))) {
    if (from.hides?.(point)) continue;
    // The search stops once this point is known to be nearer than the worst so far (Taha and Hanbury 2015).
    let least = distanceToTriangle(targets[nearest], point);
    searchTree(
      tree,
      (box) => least > farthest && isWithin(box, point, least),
      (member) => {
        const distance = distanceToTriangle(targets[member], point);
        if (distance < least) [least, nearest] = [distance, member];
      },
    );
    farthest = Math.max(farthest, least);
  }
  return farthest;
}

/** The greatest distance from either surface to the other, at sample points. */
export function levelError(full: MeasuredMesh, level: MeasuredMesh): number {
  return Math.max(farthestStray(full, level), farthestStray(level, full));
}
