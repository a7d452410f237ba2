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
  /** By span: whether it is in no layer yet, the last flood to reach it, and the tread beside it in each of four ways. */
  #isLeft = new Uint8Array(0);
  #floods = new Int32Array(0);
  #neighbours = new Int32Array(0);
  /** The spans of the last flood. */
  #part = new Int32Array(0);
  #flood = 0;

  constructor(treads: Treads) {
    this.#treads = treads;
  }

  /**
   * The layers of the colliders' treads that are in the tile proper. Each is what is connected to a tread that is left
   * or, if that passes over itself, a lower part of it.
   */
  split(): Int32Array[] {
    const treads = this.#treads;
    const { side, column, steps, heights } = treads;
    const built = treads.built.subarray(0, treads.builtCount);
    this.held = withRoom(this.held, side * side).fill(NO_NEIGHBOUR);
    this.#isLeft = withRoom(this.#isLeft, column.length).fill(0);
    this.#floods = withRoom(this.#floods, column.length);
    this.#neighbours = withRoom(this.#neighbours, 4 * column.length);
    this.#part = withRoom(this.#part, built.length);
    for (let at = 0; at < built.length; at++) {
      const span = built[at];
      this.#isLeft[span] = 1;
      for (let way = 0; way < 4; way++)
        this.#neighbours[4 * span + way] = treads.stepTo(span, column[span] + steps[way]);
    }
    const layers: Int32Array[] = [];
    for (let at = 0; at < built.length; at++) {
      while (this.#isLeft[built[at]]) {
        let [seed, cut] = [built[at], Infinity];
        while (this.#spreadFrom(seed, cut) < cut) {
          cut = this.#cut;
          if (heights[seed] >= cut) seed = this.#lowest;
        }
        layers.push(this.#part.slice(0, this.#count));
        for (let index = 0; index < this.#count; index++) this.#isLeft[this.#part[index]] = 0;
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
          const column = treads.column[span] + treads.steps[way];
          if (held[column] !== NO_NEIGHBOUR || !treads.leadsOn(treads.column[span], way)) continue;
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

  /** Makes a layer what is `held`, and returns those of its spans from which a step leads out of it. */
  hold(layer: Int32Array): number[] {
    const { column, steps } = this.#treads;
    const { held } = this;
    for (let at = 0; at < layer.length; at++) held[column[layer[at]]] = layer[at];
    const edge: number[] = [];
    for (let at = 0; at < layer.length; at++) {
      for (let way = 0; way < 4; way++) {
        if (held[column[layer[at]] + steps[way]] >= 0 || this.#neighbours[4 * layer[at] + way] < 0) continue;
        edge.push(layer[at]);
        break;
      }
    }
    return edge;
  }

  #fits(span: number): boolean {
    const treads = this.#treads;
    const column = treads.column[span];
    for (let way = 0; way < 4; way++) {
      const other = this.held[column + treads.steps[way]];
      if (other >= 0 && !treads.joins(span, other) && treads.leadsOn(column, way)) return false;
    }
    return true;
  }

  #count = 0;
  #cut = 0;
  #lowest = 0;

  /**
   * Floods the treads that are left below a height. Where one lies over another, or beside one that it does not join,
   * the height falls to between the two. Returns what it has fallen to.
   */
  #spreadFrom(seed: number, ceiling: number): number {
    const { heights, column, steps } = this.#treads;
    const { held } = this;
    const [part, floods, isLeft, neighbours] = [this.#part, this.#floods, this.#isLeft, this.#neighbours];
    const flood = ++this.#flood;
    let [count, cut, lowest] = [1, ceiling, seed];
    part[0] = seed;
    floods[seed] = flood;
    for (let at = 0; at < count; at++) {
      const span = part[at];
      if (heights[span] >= cut) continue;
      if (heights[span] < heights[lowest]) lowest = span;
      for (let way = 0; way <= 4; way++) {
        const next = way < 4 ? neighbours[4 * span + way] : NO_NEIGHBOUR;
        const other = held[way < 4 ? column[span] + steps[way] : column[span]];
        if (other !== next && other !== NO_NEIGHBOUR) {
          const apart = Math.abs(heights[span] - heights[other]);
          cut = Math.min(cut, Math.max(heights[span], heights[other]) - Math.min(CUT_BELOW_METRES, apart / 2));
        }
        if (next === NO_NEIGHBOUR || floods[next] === flood || !isLeft[next] || heights[next] >= cut) continue;
        floods[next] = flood;
        part[count++] = next;
      }
      held[column[span]] = span;
    }
    for (let at = 0; at < count; at++) held[column[part[at]]] = NO_NEIGHBOUR;
    [this.#count, this.#cut, this.#lowest] = [count, cut, lowest];
    return cut;
  }
}
