import earcut from 'earcut';
import { pastLimit } from '../../refusals.js';
import { MAX_CONCAVE_CORNERS } from '../limits.js';
import { areaVector } from './face-normals.js';
import type { Face } from './parse-obj.js';

/** Three of the face's corner numbers for each of its triangles. */
export function triangulate(face: Face, positions: readonly number[], name: string): number[] {
  const count = face.corners.length / 3;
  if (count === 3) return [0, 1, 2];
  const outline = outlineOf(face, positions);
  // Other tools split a convex face as a fan, and which diagonal a bent quad gets is part of its shape.
  if (isConvex(outline)) return outline.slice(2).flatMap((_, at) => [0, at + 1, at + 2]);
  if (count > MAX_CONCAVE_CORNERS) {
    throw pastLimit(name, `line ${face.line}: a concave face may have ${MAX_CONCAVE_CORNERS} corners. Triangulate it.`);
  }
  return earcut(outline.flat());
}

/** The face's corners as seen along the axis that shows it largest, from the side on which they turn anticlockwise. */
function outlineOf(face: Face, positions: readonly number[]): number[][] {
  const area = areaVector(face, positions);
  const sizes = area.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const axes = area[axis] > 0 ? [axis + 1, axis + 2] : [axis + 2, axis + 1];
  return Array.from({ length: face.corners.length / 3 }, (_, corner) =>
    axes.map((along) => positions[3 * face.corners[3 * corner] + (along % 3)]),
  );
}

function isConvex(outline: readonly number[][]): boolean {
  return outline.every(([x, y], at) => {
    const [next, after] = [outline[(at + 1) % outline.length], outline[(at + 2) % outline.length]];
    return (next[0] - x) * (after[1] - y) > (next[1] - y) * (after[0] - x);
  });
}
