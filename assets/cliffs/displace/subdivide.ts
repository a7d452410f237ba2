import { HOLLOW_SHADE } from '../patches/footing.js';
import { POINT, type Sheet } from '../sheet/sheet.js';
import { type ReliefMap, reliefAt } from './relief-map.js';

/** Keeps an edge that is exactly as long as the limit from being split on one side only, by rounding. */
const NEVER_EXACT = 1.000_013_7;

/** A point of the ground's triangle, by the weights of its second and third corners. */
type Place = readonly [second: number, third: number];
const CORNERS: readonly Place[] = [
  [0, 0],
  [1, 0],
  [0, 1],
];

/**
 * Halves the longest edge until none is over a limit, and raises each vertex by the map. Whether an edge is split
 * depends on its length alone, so neighbours agree, and a tall cell of a sheer wall gets as many vertices as it needs.
 */
export class Displacer {
  readonly #map: ReliefMap;
  readonly #longestSquared: number;
  readonly #points = new Float64Array(3 * POINT.stride);

  /** `longest` is in metres. */
  constructor(map: ReliefMap, longest: number) {
    this.#map = map;
    this.#longestSquared = NEVER_EXACT * longest * longest;
  }

  cover(sheet: Sheet): void {
    this.#split(sheet, CORNERS[0], CORNERS[1], CORNERS[2]);
  }

  #split(sheet: Sheet, a: Place, b: Place, c: Place): void {
    const ab = squaredDistance(sheet.world, a, b);
    const bc = squaredDistance(sheet.world, b, c);
    const ca = squaredDistance(sheet.world, c, a);
    if (Math.max(ab, bc, ca) <= this.#longestSquared) {
      this.#raise(sheet.flat, a, 0);
      this.#raise(sheet.flat, b, POINT.stride);
      this.#raise(sheet.flat, c, 2 * POINT.stride);
      sheet.addPolygon(this.#points, 3, false);
    } else if (ab >= bc && ab >= ca) this.#halve(sheet, a, b, c);
    else if (bc >= ca) this.#halve(sheet, b, c, a);
    else this.#halve(sheet, c, a, b);
  }

  #halve(sheet: Sheet, from: Place, to: Place, apex: Place): void {
    const middle: Place = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    this.#split(sheet, from, middle, apex);
    this.#split(sheet, middle, to, apex);
  }

  #raise(flat: Float64Array, place: Place, at: number): void {
    const map = this.#map;
    const points = this.#points;
    const first = 1 - place[0] - place[1];
    const along = first * flat[0] + place[0] * flat[2] + place[1] * flat[4];
    const down = first * flat[1] + place[0] * flat[3] + place[1] * flat[5];
    const height = reliefAt(map, along, down);
    const reach = 0.5 / map.width;
    points[at + POINT.place] = first;
    points[at + POINT.place + 1] = place[0];
    points[at + POINT.place + 2] = place[1];
    points[at + POINT.height] = height;
    points[at + POINT.normal] = reliefAt(map, along - reach, down) - reliefAt(map, along + reach, down);
    points[at + POINT.normal + 1] = 2 * reach;
    points[at + POINT.normal + 2] = reliefAt(map, along, down - reach) - reliefAt(map, along, down + reach);
    points[at + POINT.uv] = along;
    points[at + POINT.uv + 1] = (down * map.width) / map.height;
    for (let channel = 0; channel < 3; channel++) points[at + POINT.color + channel] = 1 - HOLLOW_SHADE * (1 - height);
    points[at + POINT.color + 3] = 1;
  }
}

function squaredDistance(world: Float64Array, from: Place, to: Place): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    const run =
      (to[0] - from[0]) * (world[3 + axis] - world[axis]) + (to[1] - from[1]) * (world[6 + axis] - world[axis]);
    sum += run * run;
  }
  return sum;
}
