import { withRoom } from '../../../engine/arrays.js';
import { HOLLOW_SHADE } from '../patches/footing.js';
import { POINT, type Sheet } from '../sheet/sheet.js';
import { type ReliefMap, reliefAt } from './relief-map.js';

/** Keeps an edge that is exactly as long as the limit from being split on one side only, by rounding. */
const NEVER_EXACT = 1.000_013_7;

/**
 * Halves the longest edge until none is over a limit, and raises each vertex by the map. Whether an edge is split
 * depends on its length alone, so neighbours agree, and a tall cell of a sheer wall gets as many vertices as it needs.
 */
export class Displacer {
  readonly #map: ReliefMap;
  readonly #longestSquared: number;
  /** The `POINT`s on the current triangle of the ground, the triangles that join them, and the middle of each split edge. */
  #points = new Float64Array(3 * POINT.stride);
  #pointCount = 0;
  readonly #corners: number[] = [];
  readonly #middles = new Map<number, number>();

  /** `longest` is in metres. */
  constructor(map: ReliefMap, longest: number) {
    this.#map = map;
    this.#longestSquared = NEVER_EXACT * longest * longest;
  }

  cover(sheet: Sheet): void {
    this.#pointCount = 0;
    this.#corners.length = 0;
    this.#middles.clear();
    this.#split(sheet, this.#raise(sheet, 0, 0), this.#raise(sheet, 1, 0), this.#raise(sheet, 0, 1));
    sheet.addTriangles(this.#points, this.#pointCount, this.#corners);
  }

  #split(sheet: Sheet, a: number, b: number, c: number): void {
    const ab = this.#squaredDistance(sheet, a, b);
    const bc = this.#squaredDistance(sheet, b, c);
    const ca = this.#squaredDistance(sheet, c, a);
    if (Math.max(ab, bc, ca) <= this.#longestSquared) this.#corners.push(a, b, c);
    else if (ab >= bc && ab >= ca) this.#halve(sheet, a, b, c);
    else if (bc >= ca) this.#halve(sheet, b, c, a);
    else this.#halve(sheet, c, a, b);
  }

  #halve(sheet: Sheet, from: number, to: number, apex: number): void {
    // Cantor's pairing, which is the same from either end.
    const edge = ((from + to) * (from + to + 1)) / 2 + Math.min(from, to);
    let middle = this.#middles.get(edge);
    if (middle === undefined) {
      const second = (this.#weight(from, 1) + this.#weight(to, 1)) / 2;
      middle = this.#raise(sheet, second, (this.#weight(from, 2) + this.#weight(to, 2)) / 2);
      this.#middles.set(edge, middle);
    }
    this.#split(sheet, from, middle, apex);
    this.#split(sheet, middle, to, apex);
  }

  #weight(point: number, corner: number): number {
    return this.#points[point * POINT.stride + POINT.place + corner];
  }

  #squaredDistance({ world }: Sheet, from: number, to: number): number {
    const second = this.#weight(to, 1) - this.#weight(from, 1);
    const third = this.#weight(to, 2) - this.#weight(from, 2);
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const run = second * (world[3 + axis] - world[axis]) + third * (world[6 + axis] - world[axis]);
      sum += run * run;
    }
    return sum;
  }

  /** Adds the point that has these weights of the ground's second and third corners, and gives its index. */
  #raise({ flat }: Sheet, second: number, third: number): number {
    const at = this.#pointCount * POINT.stride;
    this.#points = withRoom(this.#points, at + POINT.stride);
    const map = this.#map;
    const points = this.#points;
    const first = 1 - second - third;
    const along = first * flat[0] + second * flat[2] + third * flat[4];
    const down = first * flat[1] + second * flat[3] + third * flat[5];
    const height = reliefAt(map, along, down);
    const reach = 0.5 / map.width;
    points[at + POINT.place] = first;
    points[at + POINT.place + 1] = second;
    points[at + POINT.place + 2] = third;
    points[at + POINT.height] = height;
    points[at + POINT.normal] = reliefAt(map, along - reach, down) - reliefAt(map, along + reach, down);
    points[at + POINT.normal + 1] = 2 * reach;
    points[at + POINT.normal + 2] = reliefAt(map, along, down - reach) - reliefAt(map, along, down + reach);
    points[at + POINT.uv] = along;
    points[at + POINT.uv + 1] = (down * map.width) / map.height;
    for (let channel = 0; channel < 3; channel++) points[at + POINT.color + channel] = 1 - HOLLOW_SHADE * (1 - height);
    points[at + POINT.color + 3] = 1;
    return this.#pointCount++;
  }
}
