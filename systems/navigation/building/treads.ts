import { withRoom } from '../../../engine/arrays.js';
import { tanDegrees } from '../../../engine/math/trig.js';
import { BORDER_CELLS } from '../surface/tiling.js';
import { type Columns, NO_SPAN, NO_TREAD, ROUNDING_METRES } from './columns.js';

export const NO_NEIGHBOUR = -1;
/** A collider that rises no more than this out of the terrain is part of it. */
export const FLUSH_METRES = 0.02;

/** What agents can get over and under. */
export interface BodyRule {
  readonly maxSlope: number;
  readonly stepHeight: number;
  readonly headroom: number;
}

/** The terrain under a square of columns. */
export interface TerrainSquare {
  /** NaN where there is none. */
  readonly heights: Float32Array;
  /** 0 where it cannot be walked. */
  readonly cells: Uint8Array;
}

const isInside = (place: number, side: number): boolean => place >= BORDER_CELLS && place < side - BORDER_CELLS;

/** The tops of spans on which an agent can stand, and the steps between them. */
export class Treads {
  side = 0;
  /** Those on colliders, in the tile proper. */
  built = new Int32Array(0);
  builtCount = 0;
  /** By span. */
  column = new Int32Array(0);
  heights = new Float32Array(0);
  /** By column: the span that is open terrain, or `NO_NEIGHBOUR`. */
  terrain = new Int32Array(0);
  /** The differences between the indices of neighbouring columns. */
  steps: readonly number[] = [];
  readonly #columns: Columns;
  #rule: BodyRule = { maxSlope: 0, stepHeight: 0, headroom: 0 };
  #highestStep = 0;

  constructor(columns: Columns) {
    this.#columns = columns;
  }

  /** Adds the terrain to columns that hold the colliders. It is a thin sheet, so there can be caves under it. */
  find(ground: TerrainSquare, rule: BodyRule, cellSize: number, hasCave: () => boolean): void {
    const columns = this.#columns;
    const { side } = columns;
    this.side = side;
    this.steps = [1, side, -1, -side];
    this.#rule = rule;
    this.#highestStep = Math.max(rule.stepHeight, cellSize * tanDegrees(Math.min(80, rule.maxSlope))) + ROUNDING_METRES;
    this.built = withRoom(this.built, columns.count);
    this.builtCount = 0;
    this.terrain = withRoom(this.terrain, side * side);
    this.column = withRoom(this.column, columns.count + side * side);
    this.heights = withRoom(this.heights, columns.count + side * side);
    const { terrain, heights, column: columnOf } = this;
    for (let column = 0; column < side * side; column++) {
      const height = ground.heights[column];
      if (columns.first[column] === NO_SPAN && ground.cells[column] !== 0 && !Number.isNaN(height)) {
        terrain[column] = columns.addFirst(column);
        columnOf[terrain[column]] = column;
        heights[terrain[column]] = height;
        continue;
      }
      let onTerrain = NO_NEIGHBOUR;
      if (!Number.isNaN(height)) {
        columns.bottom = height;
        columns.top = height;
        columns.tread = NO_TREAD;
        const span = columns.add(column);
        if (columns.first[column] !== span && !hasCave()) columns.first[column] = span;
        if (columns.treads[span] <= height + (ground.cells[column] === 0 ? -FLUSH_METRES : FLUSH_METRES)) {
          columns.treads[span] = ground.cells[column] === 0 ? NO_TREAD : height;
          onTerrain = span;
        }
      }
      terrain[column] = NO_NEIGHBOUR;
      for (let span = columns.first[column]; span !== NO_SPAN; span = columns.next[span]) {
        const isOpen = columns.tops[span] - columns.treads[span] <= rule.stepHeight + ROUNDING_METRES;
        columnOf[span] = column;
        heights[span] = isOpen ? columns.treads[span] : Number.NaN;
        if (isOpen && span === onTerrain) terrain[column] = span;
        else if (isOpen && isInside(column % side, side) && isInside((column / side) | 0, side))
          this.built[this.builtCount++] = span;
      }
    }
  }

  /** Whether a step from a column stays within the square. */
  leadsOn(column: number, way: number): boolean {
    const next = column + this.steps[way];
    if (way & 1) return next >= 0 && next < this.side * this.side;
    return (way === 0 ? next : column) % this.side !== 0;
  }

  /** The tread in a neighbouring column that an agent can step on to. */
  stepTo(from: number, column: number): number {
    const { first, next } = this.#columns;
    for (let span = first[column]; span !== NO_SPAN; span = next[span]) if (this.joins(from, span)) return span;
    return NO_NEIGHBOUR;
  }

  /** Of treads in neighbouring columns. */
  joins(one: number, other: number): boolean {
    const { next, bottoms } = this.#columns;
    const { heights } = this;
    if (!(Math.abs(heights[one] - heights[other]) <= this.#highestStep)) return false;
    const lowestCeiling = this.#rule.headroom - ROUNDING_METRES;
    if (next[one] !== NO_SPAN && bottoms[next[one]] - heights[other] < lowestCeiling) return false;
    return next[other] === NO_SPAN || bottoms[next[other]] - heights[one] >= lowestCeiling;
  }
}
