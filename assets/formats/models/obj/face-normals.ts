import { vec3 } from 'gl-matrix';
import { cosDegrees } from '../../../../engine/math/trig.js';
import { allFaces, BY_ANGLE, type Face, FLAT, type ObjFile } from './parse-obj.js';

/** Faces that meet more sharply than this have a hard edge between them, in a file that does not say. */
const CREASE_COSINE = cosDegrees(35);
/** Comparing the faces at a vertex takes quadratic time, so one with more than this many is left sharp. */
const MAX_SMOOTHED_FACES = 256;

/** Along the face's normal, with a length of twice its area. It holds for a polygon that is concave or not flat. */
export function areaVector({ corners }: Face, positions: readonly number[]): number[] {
  const sum = [0, 0, 0];
  const first = 3 * corners[0];
  for (let at = 3; at + 3 < corners.length; at += 3) {
    const b = 3 * corners[at];
    const c = 3 * corners[at + 3];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      sum[axis] +=
        (positions[b + u] - positions[first + u]) * (positions[c + v] - positions[first + v]) -
        (positions[b + v] - positions[first + v]) * (positions[c + u] - positions[first + u]);
    }
  }
  return sum;
}

interface Facing {
  readonly smoothing: string;
  readonly area: number[];
  readonly unit: number[];
}

/** Makes the normals that a file leaves out. They follow positions, so they are smooth across UV seams and materials. */
export class NormalMaker {
  readonly #facings = new Map<Face, Facing>();
  readonly #facingsAt: Facing[][];

  constructor(file: ObjFile) {
    this.#facingsAt = Array.from({ length: file.positions.length / 3 }, () => []);
    for (const face of allFaces(file)) {
      const area = areaVector(face, file.positions);
      const facing = { smoothing: face.smoothing, area, unit: vec3.normalize([0, 0, 0], area) as number[] };
      this.#facings.set(face, facing);
      for (let at = 0; at < face.corners.length; at += 3) this.#facingsAt[face.corners[at]].push(facing);
    }
  }

  /** Not of unit length. */
  normalAt(face: Face, position: number): number[] {
    const own = this.#facings.get(face) as Facing;
    const neighbours = this.#facingsAt[position];
    if (own.smoothing === FLAT || neighbours.length > MAX_SMOOTHED_FACES) return own.unit;
    const sum = [0, 0, 0];
    for (const other of neighbours) {
      const sharp = own.smoothing === BY_ANGLE && vec3.dot(own.unit, other.unit) < CREASE_COSINE;
      if (other.smoothing === own.smoothing && !sharp) vec3.add(sum, sum, other.area);
    }
    return vec3.squaredLength(sum) > 0 ? sum : own.unit;
  }
}
