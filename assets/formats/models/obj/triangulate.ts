import { pastLimit } from '../../refusals.js';
import { MAX_CONCAVE_CORNERS } from '../limits.js';
import { areaVector } from './face-normals.js';
import type { Face } from './parse-obj.js';

/** Twice the area of a triangle of a face's corners: above 0 if it turns the same way as the face. */
type Turn = (a: number, b: number, c: number) => number;

/** Three of the face's corner numbers for each of its triangles. */
export function triangulate(face: Face, positions: readonly number[], name: string): number[] {
  const count = face.corners.length / 3;
  if (count === 3) return [0, 1, 2];
  const turn = turnIn(face, positions);
  const ring = Array.from({ length: count }, (_, corner) => corner);
  if (ring.every((corner) => turn(corner, (corner + 1) % count, (corner + 2) % count) > 0)) return fan(ring);
  if (count > MAX_CONCAVE_CORNERS) {
    throw pastLimit(name, `line ${face.line}: a concave face may have ${MAX_CONCAVE_CORNERS} corners. Triangulate it.`);
  }
  return clipEars(ring, turn);
}

/** Looks at the face along the axis that shows it largest. */
function turnIn(face: Face, positions: readonly number[]): Turn {
  const area = areaVector(face, positions);
  const sizes = area.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const x = (corner: number): number => positions[3 * face.corners[3 * corner] + ((axis + 1) % 3)];
  const y = (corner: number): number => positions[3 * face.corners[3 * corner] + ((axis + 2) % 3)];
  return (a, b, c) => Math.sign(area[axis]) * ((x(b) - x(a)) * (y(c) - y(a)) - (y(b) - y(a)) * (x(c) - x(a)));
}

function fan(ring: readonly number[]): number[] {
  return ring.slice(2).flatMap((corner, at) => [ring[0], ring[at + 1], corner]);
}

/** Meisters, "Polygons have ears". What is left of a face that crosses itself, and so has none, becomes a fan. */
function clipEars(ring: number[], turn: Turn): number[] {
  const triangles: number[] = [];
  for (let at = 0, misses = 0; ring.length > 3 && misses < ring.length; at = (at + 1) % ring.length) {
    const middle = (at + 1) % ring.length;
    const ear = [ring[at], ring[middle], ring[(at + 2) % ring.length]] as const;
    if (turn(...ear) > 0 && !ring.some((corner) => blocks(corner, ear, turn))) {
      triangles.push(...ear);
      ring.splice(middle, 1);
      misses = 0;
    } else misses++;
  }
  return triangles.concat(fan(ring));
}

/** Whether a point lies in or on a triangle, other than at one of its corners, where two of its edges meet. */
function blocks(point: number, [a, b, c]: readonly [number, number, number], turn: Turn): boolean {
  const first = turn(a, b, point);
  const second = turn(b, c, point);
  const third = turn(c, a, point);
  return Math.min(first, second, third) >= 0 && Math.sign(first) + Math.sign(second) + Math.sign(third) >= 2;
}
