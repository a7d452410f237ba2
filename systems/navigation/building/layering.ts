import { withRoom } from '../../../engine/arrays.js';
import { BORDER_CELLS } from '../surface/tiling.js';
import { NO_NEIGHBOUR, type Treads } from './treads.js';

/** A layer is cut this far below where it would pass over itself, which leaves room for its border. */
const CUT_BELOW_METRES = 1.1;
/** A border spreads by straight steps, so it takes this many to reach its depth along a diagonal. */
const BORDER_STEPS = Math.ceil(Math.SQRT2 * BORDER_CELLS);

/** Sorts a tile's treads into layers, in each of which neighbouring cells can be stepped between. */
export class Layering {
  /** By column: the span that the layer being made has there, or `NO_NEIGHBOUR`. */
  held = new Int32Array(0);
  readonly #treads: Treads;
  /** By span: the group that it is in, or 0. */
  #groups = new Int32Array(0);
  #lastGroup = 0;

  constructor(treads: Treads) {
    this.#treads = treads;
  }

  /** The layers of the colliders' treads that are in the tile proper. */
  split(): number[][] {
    const { side, built, column } = this.#treads;
    this.held = withRoom(this.held, side * side).fill(NO_NEIGHBOUR);
    this.#groups = withRoom(this.#groups, column.length).fill(0);
    this.#lastGroup = 0;
    const isInside = (place: number): boolean => place >= BORDER_CELLS && place < side - BORDER_CELLS;
    const inside = built.filter((span) => isInside(column[span] % side) && isInside(Math.floor(column[span] / side)));
    const waiting = this.#connectedParts(inside);
    const layers: number[][] = [];
    for (const part of waiting) {
      const { heights } = this.#treads;
      const cut = this.#cutOf(part);
      if (cut === Infinity) layers.push(part);
      else {
        for (const isBelow of [true, false]) {
          for (const piece of this.#connectedParts(part.filter((span) => heights[span] < cut === isBelow))) {
            waiting.push(piece);
          }
        }
      }
    }
    return layers;
  }

  /**
   * Adds to what is `held` the treads that can be reached from some of it, as far as a border goes. It leaves out any
   * that would lie next to one from which there is no step. Returns those that it has added.
   */
  spread(from: readonly number[]): number[] {
    const treads = this.#treads;
    const { held } = this;
    const added: number[] = [];
    for (let steps = 0, front = from; steps < BORDER_STEPS && front.length > 0; steps++) {
      const before = added.length;
      for (const span of front) {
        for (let way = 0; way < 4; way++) {
          const column = treads.beside(treads.column[span], way);
          if (column < 0 || held[column] !== NO_NEIGHBOUR) continue;
          const next = treads.stepTo(span, column);
          if (next === NO_NEIGHBOUR || !this.#fits(next)) continue;
          held[column] = next;
          added.push(next);
        }
      }
      front = added.slice(before);
    }
    return added;
  }

  #fits(span: number): boolean {
    const treads = this.#treads;
    for (let way = 0; way < 4; way++) {
      const column = treads.beside(treads.column[span], way);
      if (column >= 0 && this.held[column] !== NO_NEIGHBOUR && !treads.joins(span, this.held[column])) return false;
    }
    return true;
  }

  #connectedParts(spans: readonly number[]): number[][] {
    const treads = this.#treads;
    const groups = this.#groups;
    const unsorted = ++this.#lastGroup;
    for (const span of spans) groups[span] = unsorted;
    const parts: number[][] = [];
    for (const seed of spans) {
      if (groups[seed] !== unsorted) continue;
      const part = [seed];
      groups[seed] = 0;
      for (let at = 0; at < part.length; at++) {
        for (let way = 0; way < 4; way++) {
          const next = treads.stepTo(part[at], treads.column[part[at]] + treads.steps[way]);
          if (next === NO_NEIGHBOUR || groups[next] !== unsorted) continue;
          groups[next] = 0;
          part.push(next);
        }
      }
      parts.push(part);
    }
    return parts;
  }

  /** The height below which a connected part has no tread above another, or beside one that it does not join. */
  #cutOf(part: readonly number[]): number {
    const treads = this.#treads;
    const { heights, column, steps } = treads;
    const { held } = this;
    for (const span of part) {
      const other = held[column[span]];
      if (other === NO_NEIGHBOUR || heights[span] < heights[other]) held[column[span]] = span;
    }
    let cut = Infinity;
    for (const span of part) {
      for (let way = 0; way <= 4; way++) {
        const lower = held[column[span] + (way < 4 ? steps[way] : 0)];
        if (lower === NO_NEIGHBOUR || !(heights[lower] < heights[span]) || treads.joins(span, lower)) continue;
        cut = Math.min(cut, heights[span] - Math.min(CUT_BELOW_METRES, (heights[span] - heights[lower]) / 2));
      }
    }
    for (const span of part) held[column[span]] = NO_NEIGHBOUR;
    return cut;
  }
}
