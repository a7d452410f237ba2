import type { Entity } from '../../../engine/ecs/handle.js';

const NUMBERS = 11;
const TRIPS_IN_A_PAGE = 1024;

/**
 * The fractions of a `Trip` and its `Route` that each steering reads, side by side in a page that many trips share. As
 * fields, each would be an object of its own on the heap, and a large crowd would spend its time waiting for them.
 */
export class TripNumbers {
  readonly #page: Float64Array;
  readonly #at: number;

  constructor(entity: Entity, pages: (Float64Array | undefined)[]) {
    const index = Math.floor(entity / TRIPS_IN_A_PAGE);
    pages[index] ??= new Float64Array(NUMBERS * TRIPS_IN_A_PAGE);
    this.#page = pages[index];
    this.#at = NUMBERS * (entity % TRIPS_IN_A_PAGE);
    this.#page.fill(0, this.#at, this.#at + NUMBERS);
    this.goalKey = Number.NaN;
    this.leastToGo = Infinity;
    this.girth = 1;
  }

  /** The place that the route ends at, to the metre: agents with the same one share a goal. */
  get goalKey(): number {
    return this.#page[this.#at];
  }
  set goalKey(value: number) {
    this.#page[this.#at] = value;
  }

  /** The least that has been left of the route, and the seconds since that last fell. */
  get leastToGo(): number {
    return this.#page[this.#at + 1];
  }
  set leastToGo(value: number) {
    this.#page[this.#at + 1] = value;
  }
  get stalledSeconds(): number {
    return this.#page[this.#at + 2];
  }
  set stalledSeconds(value: number) {
    this.#page[this.#at + 2] = value;
  }

  /** Seconds of being held up, which fade slowly. It makes an agent push, and at last squeeze past. */
  get impatience(): number {
    return this.#page[this.#at + 3];
  }
  set impatience(value: number) {
    this.#page[this.#at + 3] = value;
  }

  /** The share of its radius that it keeps from walls: 1, unless it has turned sideways to pass another. */
  get girth(): number {
    return this.#page[this.#at + 4];
  }
  set girth(value: number) {
    this.#page[this.#at + 4] = value;
  }

  /** The corner that the agent is heading for, and the length from there on. */
  get nextX(): number {
    return this.#page[this.#at + 5];
  }
  set nextX(value: number) {
    this.#page[this.#at + 5] = value;
  }
  get nextZ(): number {
    return this.#page[this.#at + 6];
  }
  set nextZ(value: number) {
    this.#page[this.#at + 6] = value;
  }
  get lengthBeyond(): number {
    return this.#page[this.#at + 7];
  }
  set lengthBeyond(value: number) {
    this.#page[this.#at + 7] = value;
  }

  /** How sharp the turn there is: 0 for straight on, 1 for a right angle, and 2 for back again. */
  get sharpness(): number {
    return this.#page[this.#at + 8];
  }
  set sharpness(value: number) {
    this.#page[this.#at + 8] = value;
  }

  /** Metres between the route's end and a goal that could not be reached, but is in range. */
  get shortfall(): number {
    return this.#page[this.#at + 9];
  }
  set shortfall(value: number) {
    this.#page[this.#at + 9] = value;
  }

  /** The squared radius that it adds to the crowd at its goal, once it has arrived. */
  get gatheredArea(): number {
    return this.#page[this.#at + 10];
  }
  set gatheredArea(value: number) {
    this.#page[this.#at + 10] = value;
  }
}
