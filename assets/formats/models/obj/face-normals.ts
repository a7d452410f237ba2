import { cosDegrees } from '../../../../engine/math/trig.js';
import { BY_ANGLE, type Face, FLAT, type ObjFile } from './parse-obj.js';

/** Faces that meet more sharply than this have a hard edge between them, in a file that does not say. */
const CREASE_COSINE = cosDegrees(35);
/** Comparing the faces at a vertex takes quadratic time, so one with more than this many is left sharp. */
const MAX_SMOOTHED_FACES = 256;

/** Along the face's normal, with a length of twice its area. It holds for a polygon that is concave or not flat. */
export function areaVector({ corners, starts, positions }: ObjFile, face: Face, out: Float64Array): Float64Array {
  const first = 3 * corners[starts[face]];
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    let sum = 0;
    for (let at = starts[face] + 3; at + 3 < starts[face + 1]; at += 3) {
      const b = 3 * corners[at];
      const c = 3 * corners[at + 3];
      sum +=
        (positions[b + u] - positions[first + u]) * (positions[c + v] - positions[first + v]) -
        (positions[b + v] - positions[first + v]) * (positions[c + u] - positions[first + u]);
    }
    out[axis] = sum;
  }
  return out;
}

/** Makes the normals that a file leaves out. They follow positions, so they are smooth across UV seams and materials. */
export class NormalMaker {
  readonly #smoothings: readonly string[];
  /** For each face, its area vector, and the same at unit length. */
  readonly #areas: Float64Array;
  readonly #units: Float64Array;
  /** The faces at each position, one position after another, and where those of each start. */
  readonly #neighbours: Uint32Array;
  readonly #starts: Uint32Array;

  constructor(file: ObjFile) {
    const { corners, starts, smoothings, positions } = file;
    this.#smoothings = smoothings;
    this.#areas = new Float64Array(3 * smoothings.length);
    this.#units = new Float64Array(3 * smoothings.length);
    this.#neighbours = new Uint32Array(corners.length / 3);
    this.#starts = new Uint32Array(positions.length / 3 + 1);
    for (let at = 0; at < corners.length; at += 3) this.#starts[corners[at] + 1]++;
    for (let at = 1; at < this.#starts.length; at++) this.#starts[at] += this.#starts[at - 1];
    const free = this.#starts.slice();
    const area = new Float64Array(3);
    for (const faces of [...file.objects.values()].flatMap((byMaterial) => [...byMaterial.values()])) {
      for (const face of faces) {
        this.#setArea(face, areaVector(file, face, area));
        for (let at = starts[face]; at < starts[face + 1]; at += 3) this.#neighbours[free[corners[at]]++] = face;
      }
    }
  }

  /** Not of unit length. */
  normalAt(face: Face, position: number, out: Float64Array): void {
    const areas = this.#areas;
    const smoothing = this.#smoothings[face];
    const end = this.#starts[position + 1];
    const smooth = smoothing !== FLAT && end - this.#starts[position] <= MAX_SMOOTHED_FACES;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = this.#starts[position]; smooth && at < end; at++) {
      const other = this.#neighbours[at];
      if (this.#smoothings[other] !== smoothing || (smoothing === BY_ANGLE && this.#isSharp(face, other))) continue;
      x += areas[3 * other];
      y += areas[3 * other + 1];
      z += areas[3 * other + 2];
    }
    const summed = x * x + y * y + z * z > 0;
    out[0] = summed ? x : this.#units[3 * face];
    out[1] = summed ? y : this.#units[3 * face + 1];
    out[2] = summed ? z : this.#units[3 * face + 2];
  }

  #setArea(face: Face, area: Float64Array): void {
    const squared = area[0] * area[0] + area[1] * area[1] + area[2] * area[2];
    const inverse = squared > 0 ? 1 / Math.sqrt(squared) : 0;
    for (let axis = 0; axis < 3; axis++) {
      this.#areas[3 * face + axis] = area[axis];
      this.#units[3 * face + axis] = area[axis] * inverse;
    }
  }

  #isSharp(face: Face, other: Face): boolean {
    const units = this.#units;
    const a = 3 * face;
    const b = 3 * other;
    return units[a] * units[b] + units[a + 1] * units[b + 1] + units[a + 2] * units[b + 2] < CREASE_COSINE;
  }
}
