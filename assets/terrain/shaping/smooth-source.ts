// The source's samples as a surface: their own triangles, or a bicubic patch through them.
import { clamp, mix } from '../../../engine/math/scalar.js';
import type { Grid } from './shaping.js';

/** NaN in a void and off the map. */
export type SourceAt = (column: number, row: number) => number;

/** Of each corner of a cell. Rises are for one cell. */
const CORNER = { height: 0, riseX: 1, riseZ: 2, twist: 3, freedom: 4, relief: 5, bulge: 6, stride: 7 } as const;
const NEIGHBOURS = 8;
/** The cells beyond a point's own that it depends on. */
export const SMOOTH_REACH_CELLS = 1;

export function hermite(from: number, to: number, fromRise: number, toRise: number, t: number): number {
  const change = to - from;
  return from + t * (fromRise + t * (3 * change - 2 * fromRise - toRise + t * (fromRise + toRise - 2 * change)));
}

/** Go to a point, and then read what is wanted there. Points that follow each other in one cell cost least. */
export class SmoothSource {
  readonly #grid: Grid;
  readonly #sourceAt: SourceAt;
  /** The cell's samples, with one more on each side. */
  readonly #samples = new Float64Array(16);
  readonly #corners = new Float64Array(4 * CORNER.stride);
  #column = -1;
  #row = -1;
  #u = 0;
  #v = 0;

  constructor(grid: Grid, sourceAt: SourceAt) {
    this.#grid = grid;
    this.#sourceAt = sourceAt;
  }

  /** The point is in cells, and on the map. */
  moveTo(across: number, down: number): void {
    const column = clamp(Math.floor(across), 0, this.#grid.width - 2);
    const row = clamp(Math.floor(down), 0, this.#grid.height - 2);
    if (column !== this.#column || row !== this.#row) this.#readCell(column, row);
    this.#u = across - column;
    this.#v = down - row;
  }

  /** The height of the source's triangles. A corner with no weight may be a void, so that the rim of one stays. */
  get linear(): number {
    const samples = this.#samples;
    const u = this.#u;
    const v = this.#v;
    const far = u + v > 1;
    const corner = far ? u + v - 1 : 1 - u - v;
    const east = far ? 1 - v : u;
    const south = far ? 1 - u : v;
    return (corner && corner * samples[far ? 10 : 5]) + (east && east * samples[6]) + (south && south * samples[9]);
  }

  /** From 0, at the map's edge, beside a void and on level water, where the source must stay as it is, to 1. */
  get freedom(): number {
    const share = this.#blend(CORNER.freedom);
    return share * share * (3 - 2 * share);
  }

  /** A Catmull-Rom patch. Like the slopes, it is only for where there is some `freedom`. */
  get height(): number {
    const north = this.#along(0, CORNER.height, CORNER.riseX);
    const south = this.#along(2, CORNER.height, CORNER.riseX);
    const northRise = this.#along(0, CORNER.riseZ, CORNER.twist);
    return hermite(north, south, northRise, this.#along(2, CORNER.riseZ, CORNER.twist), this.#v);
  }

  get slopeX(): number {
    return this.#blend(CORNER.riseX) / this.#grid.cellSize[0];
  }

  get slopeZ(): number {
    return this.#blend(CORNER.riseZ) / this.#grid.cellSize[1];
  }

  /** The mean metres between a sample and its neighbours. Unlike the slope, it is large on a crest too. */
  get relief(): number {
    return this.#blend(CORNER.relief);
  }

  /** How many metres a sample stands above the mean of its neighbours. */
  get bulge(): number {
    return this.#blend(CORNER.bulge);
  }

  /** The lowest and the highest of the samples that the point depends on. */
  get range(): [low: number, high: number] {
    let [low, high] = [Infinity, -Infinity];
    for (const height of this.#samples) {
      if (height < low) low = height;
      if (height > high) high = height;
    }
    return [low, high];
  }

  #along(corner: number, value: number, rise: number): number {
    const corners = this.#corners;
    const west = corner * CORNER.stride;
    const east = west + CORNER.stride;
    return hermite(corners[west + value], corners[east + value], corners[west + rise], corners[east + rise], this.#u);
  }

  #blend(value: number): number {
    const corners = this.#corners;
    const north = mix(corners[value], corners[CORNER.stride + value], this.#u);
    return mix(north, mix(corners[2 * CORNER.stride + value], corners[3 * CORNER.stride + value], this.#u), this.#v);
  }

  #readCell(column: number, row: number): void {
    const samples = this.#samples;
    this.#column = column;
    this.#row = row;
    for (let at = 0; at < samples.length; at++)
      samples[at] = this.#sourceAt(column - 1 + (at & 3), row - 1 + (at >> 2));
    for (let corner = 0; corner < 4; corner++) {
      const at = 5 + (corner & 1) + 4 * (corner >> 1);
      const height = samples[at];
      let relief = 0;
      let bulge = 0;
      for (let line = at - 4; line <= at + 4; line += 4) {
        for (let near = line - 1; near <= line + 1; near++) {
          relief += Math.abs(samples[near] - height);
          bulge += height - samples[near];
        }
      }
      const first = corner * CORNER.stride;
      this.#corners[first + CORNER.height] = height;
      this.#corners[first + CORNER.riseX] = (samples[at + 1] - samples[at - 1]) / 2 || 0;
      this.#corners[first + CORNER.riseZ] = (samples[at + 4] - samples[at - 4]) / 2 || 0;
      this.#corners[first + CORNER.twist] =
        (samples[at + 5] - samples[at + 3] - samples[at - 3] + samples[at - 5]) / 4 || 0;
      this.#corners[first + CORNER.freedom] = relief > 0 ? 1 : 0;
      this.#corners[first + CORNER.relief] = relief / NEIGHBOURS || 0;
      this.#corners[first + CORNER.bulge] = bulge / NEIGHBOURS || 0;
    }
  }
}
