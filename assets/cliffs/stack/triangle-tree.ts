import { type Box, boxAround, boxOfBoxes } from '../../geometry/bounds.js';
import type { Triangle } from './triangles.js';
import { subtract } from './vector.js';

const LEAF_TRIANGLES = 6;

/** A bounding volume hierarchy over the indices of some triangles. */
interface TriangleTree extends Box {
  readonly branches: readonly TriangleTree[];
  readonly members: readonly number[];
}

export function buildTree(triangles: readonly Triangle[], members = triangles.map((_, index) => index)): TriangleTree {
  if (members.length <= LEAF_TRIANGLES) {
    return { ...boxAround(members.flatMap((member) => triangles[member])), branches: [], members };
  }
  const { min, max } = boxAround(members.map((member) => triangles[member][0]));
  const size = subtract(max, min);
  const axis = size.indexOf(Math.max(...size));
  members.sort((first, second) => triangles[first][0][axis] - triangles[second][0][axis]);
  const half = members.length >> 1;
  const branches = [buildTree(triangles, members.slice(0, half)), buildTree(triangles, members.slice(half))];
  return { ...boxOfBoxes(branches), branches, members: [] };
}

/** Visits the triangles in every branch that `enter` accepts. */
export function searchTree(tree: TriangleTree, enter: (box: Box) => boolean, visit: (member: number) => void): void {
  if (!enter(tree)) return;
  for (const branch of tree.branches) searchTree(branch, enter, visit);
  for (const member of tree.members) visit(member);
}

export function boxesOverlap(first: Box, second: Box): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (first.min[axis] > second.max[axis] || first.max[axis] < second.min[axis]) return false;
  }
  return true;
}
