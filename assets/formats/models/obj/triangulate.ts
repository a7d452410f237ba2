import earcut from 'earcut';
import { pastLimit } from '../../refusals.js';
import { MAX_CONCAVE_CORNERS } from '../limits.js';
import { areaVector } from './face-normals.js';
import type { Face, ObjFile } from './parse-obj.js';

const TRIANGLE = [0, 1, 2];
const area = new Float64Array(3);

/** Three of the face's corner numbers for each of its triangles. */
export function triangulate(file: ObjFile, face: Face, name: string): readonly number[] {
  const count = (file.starts[face + 1] - file.starts[face]) / 3;
  if (count === 3) return TRIANGLE;
  const outline = outlineOf(file, face);
  // Other tools split a convex face as a fan, and which diagonal a bent quad gets is part of its shape.
  if (isConvex(outline)) return fanOf(count);
  if (count <= MAX_CONCAVE_CORNERS) return earcut(outline);
  const line = file.lines[face];
  throw pastLimit(name, `line ${line}: a concave face may have ${MAX_CONCAVE_CORNERS} corners. Triangulate it.`);
}

function fanOf(count: number): number[] {
  const fan: number[] = [];
  for (let corner = 2; corner < count; corner++) fan.push(0, corner - 1, corner);
  return fan;
}

/** The x and y of each corner, as seen along the axis that shows the face largest, from where they turn anticlockwise. */
function outlineOf(file: ObjFile, face: Face): number[] {
  const { corners, starts, positions } = file;
  areaVector(file, face, area);
  let axis = Math.abs(area[1]) > Math.abs(area[0]) ? 1 : 0;
  if (Math.abs(area[2]) > Math.abs(area[axis])) axis = 2;
  const across = (axis + (area[axis] > 0 ? 1 : 2)) % 3;
  const up = 3 - axis - across;
  const outline: number[] = [];
  for (let at = starts[face]; at < starts[face + 1]; at += 3) {
    outline.push(positions[3 * corners[at] + across], positions[3 * corners[at] + up]);
  }
  return outline;
}

function isConvex(outline: readonly number[]): boolean {
  for (let at = 0; at < outline.length; at += 2) {
    const next = (at + 2) % outline.length;
    const after = (at + 4) % outline.length;
    const x = outline[at];
    const y = outline[at + 1];
    if (!((outline[next] - x) * (outline[after + 1] - y) > (outline[next + 1] - y) * (outline[after] - x)))
      return false;
  }
  return true;
}
