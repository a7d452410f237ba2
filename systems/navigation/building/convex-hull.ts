import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../engine/math/types.js';

/** A point this near to a face, as a share of the whole's size, lies in it. */
const FLAT_SHARE = 1e-7;

interface Face {
  readonly corners: readonly [number, number, number];
  readonly normal: vec3;
  readonly offset: number;
}

/** The triangles of the hull of some points, found by adding one at a time. Null if they have no volume. */
export function convexHull(positions: ArrayLike<number>): Uint32Array | null {
  const points = Array.from({ length: positions.length / 3 }, (_, at): Vec3 => {
    return [positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]];
  });
  const furthest = (measure: (point: Vec3) => number): number =>
    points.reduce((best, point, at) => (measure(point) > measure(points[best]) ? at : best), 0);
  const run = (from: Vec3, to: Vec3): vec3 => vec3.subtract([0, 0, 0], to, from);
  const heightOver = ({ normal, offset }: Face, point: Vec3): number => vec3.dot(normal, point) - offset;

  function faceOf(a: number, b: number, c: number): Face {
    const normal = vec3.cross([0, 0, 0], run(points[a], points[b]), run(points[a], points[c]));
    vec3.normalize(normal, normal);
    return { corners: [a, b, c], normal, offset: vec3.dot(normal, points[a]) };
  }

  const second = furthest((point) => vec3.squaredDistance(point, points[0]));
  const axis = run(points[0], points[second]);
  const third = furthest((point) => vec3.squaredLength(vec3.cross([0, 0, 0], axis, run(points[0], point))));
  let faces = [faceOf(0, second, third), faceOf(0, third, second)];
  const flat = FLAT_SHARE * Math.sqrt(vec3.squaredLength(axis));
  const fourth = furthest((point) => Math.abs(heightOver(faces[0], point)));
  if (!(Math.abs(heightOver(faces[0], points[fourth])) > flat)) return null;

  for (const added of [fourth, ...points.keys()]) {
    const seen = new Set(faces.filter((face) => heightOver(face, points[added]) > flat));
    if (seen.size === 0) continue;
    const edges = [...seen].flatMap(({ corners }) => corners.map((from, at) => [from, corners[(at + 1) % 3]]));
    const keys = new Set(edges.map(([from, to]) => from * points.length + to));
    faces = faces.filter((face) => !seen.has(face));
    for (const [from, to] of edges) if (!keys.has(to * points.length + from)) faces.push(faceOf(from, to, added));
  }
  return Uint32Array.from(faces.flatMap(({ corners }) => corners));
}
