import { ScarpError } from '../../../engine/errors.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { type Box, boxAround } from '../../geometry/bounds.js';
import type { StackSurface } from './surface.js';
import { boxesOverlap, buildTree, searchTree } from './triangle-tree.js';
import { areaNormal, distanceToTriangle, type IndexedTriangles, lineMeets, trianglesOf } from './triangles.js';
import { along, dot, length, subtract } from './vector.js';

/** A point counts as on the surface within this share of the mesh's size. */
const TOUCH_SHARE = 1e-6;

/** Any triangle mesh in world space, open or closed, with a `CliffAt` value for each triangle. */
export function meshSurface(mesh: IndexedTriangles, cliff: ArrayLike<number>): StackSurface {
  const triangles = trianglesOf(mesh);
  if (cliff.length !== triangles.length) {
    throw new ScarpError(
      'bad-usage',
      `meshSurface got ${cliff.length} cliff values for ${triangles.length} triangles. Give one for each triangle.`,
    );
  }
  const tree = buildTree(triangles);
  const touch = TOUCH_SHARE * length(subtract(tree.max, tree.min));
  const eachIn = (box: Box, visit: (member: number) => void) =>
    searchTree(tree, (node) => boxesOverlap(node, box), visit);

  /** The nearest crossing on one side of a point: leaving the solid if positive, and entering it if negative. */
  function firstCrossing(point: Vec3, outward: Vec3, reach: number): { distance: number; facing: number } {
    const first = { distance: Infinity, facing: 0 };
    eachIn(boxAround([along(point, outward, -reach), along(point, outward, reach)]), (member) => {
      const distance = lineMeets(triangles[member], point, outward);
      if (!(Math.abs(distance) <= reach && Math.abs(distance) < Math.abs(first.distance))) return;
      first.distance = distance;
      first.facing = dot(areaNormal(triangles[member]), outward);
    });
    return first;
  }

  function nearestTriangle(point: Vec3, reach: number): number {
    let nearest = -1;
    let least = reach;
    eachIn(boxAround([point], reach), (member) => {
      const distance = distanceToTriangle(triangles[member], point);
      if (!(distance < least)) return;
      least = distance;
      nearest = member;
    });
    return nearest;
  }

  function burial(point: Vec3, outward: Vec3, reach: number): number {
    const { distance, facing } = firstCrossing(point, outward, reach);
    if (facing > 0) return distance;
    // The nearest crossing is the far side of the solid, which lies behind a buried point.
    if (facing < 0) return distance < 0 ? Infinity : -Infinity;
    const nearest = triangles[nearestTriangle(point, reach)];
    return nearest && dot(subtract(point, nearest[0]), areaNormal(nearest)) < 0 ? Infinity : -Infinity;
  }

  return {
    extent: { minX: tree.min[0], minZ: tree.min[2], maxX: tree.max[0], maxZ: tree.max[2] },
    eachTriangle: ({ minX, minZ, maxX, maxZ }, visit) =>
      eachIn({ min: [minX, -Infinity, minZ], max: [maxX, Infinity, maxZ] }, (member) => visit(triangles[member])),
    burial,
    cliffAt: (point) => cliff[nearestTriangle(point, touch)] ?? 0,
  };
}
