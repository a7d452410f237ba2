import { clamp } from '../../../engine/math/scalar.js';
import { MAX_POINTS, POINT, type Sheet } from '../sheet/sheet.js';
import type { Tile } from './tile.js';

/**
 * A sheer wall has no area from above, so it could not be cut. Leaning the tile by a hair, in a direction that no artist
 * would model along, gives every facet some. These are widths of the tile for its whole height.
 */
const LEAN_ALONG = 1.37e-5;
const LEAN_DOWN = 0.83e-5;
const FACETS_IN_BIN = 2;
/** While a polygon is cut, each corner is its barycentric coordinates in the ground's triangle, then in the facet. */
const CUT_STRIDE = 6;
const IN_FACET = 3;
const ART_STRIDE = POINT.stride - POINT.height;

/** Cuts a convex polygon down to where one of its coordinates is positive (Sutherland and Hodgman 1974). */
function keepPositive(from: Float64Array, count: number, coordinate: number, into: Float64Array): number {
  let kept = 0;
  for (let index = 0, last = (count - 1) * CUT_STRIDE; index < count; index++) {
    const at = index * CUT_STRIDE;
    const before = from[last + coordinate];
    const now = from[at + coordinate];
    if (before * now < 0) {
      const share = before / (before - now);
      for (let part = 0; part < CUT_STRIDE; part++) {
        into[kept * CUT_STRIDE + part] = from[last + part] + share * (from[at + part] - from[last + part]);
      }
      kept++;
    }
    if (now >= 0) {
      for (let part = 0; part < CUT_STRIDE; part++) into[kept * CUT_STRIDE + part] = from[at + part];
      kept++;
    }
    last = at;
  }
  return Math.min(kept, MAX_POINTS);
}

function writeBounds(triangle: Float64Array, from: number, bounds: Float64Array, at: number): void {
  for (let axis = 0; axis < 2; axis++) {
    const first = from + axis;
    bounds[at + axis] = Math.min(triangle[first], triangle[first + 2], triangle[first + 4]);
    bounds[at + axis + 2] = Math.max(triangle[first], triangle[first + 2], triangle[first + 4]);
  }
}

/** Each vertex of the tile in the layout of a `POINT`, from its height on. */
function interleave({ positions, normals, uvs, colors, parts }: Tile): Float64Array {
  const art = new Float64Array(parts.length * ART_STRIDE);
  parts.forEach((part, vertex) => {
    const uv = uvs?.subarray(2 * vertex, 2 * vertex + 2) ?? [0, 0];
    const color = colors?.subarray(4 * vertex, 4 * vertex + 4) ?? [1, 1, 1, 1];
    const normal = normals.subarray(3 * vertex, 3 * vertex + 3);
    art.set([positions[3 * vertex + 1], ...normal, ...uv, ...color, part], vertex * ART_STRIDE);
  });
  return art;
}

/**
 * Repeats a tile over a chart and cuts it to the ground's triangles. It is the ground's triangle that is cut, by each
 * facet of the tile, so a triangle that the chart sees edge on or from behind is still covered, and the right way out.
 */
export class TileFitter {
  readonly #tile: Tile;
  readonly #art: Float64Array;
  /** For each corner of each facet: along, then down. */
  readonly #flat: Float64Array;
  /** For each facet: its least along and down, then its most. */
  readonly #bounds: Float64Array;
  readonly #groundBounds = new Float64Array(4);
  readonly #columns: number;
  readonly #rows: number;
  /** For each bin of a grid over the tile, the facets in it: the facet, then the first column and row that it is in. */
  readonly #bins: number[][];
  readonly #polygon = new Float64Array((MAX_POINTS + 2) * CUT_STRIDE);
  readonly #spare = new Float64Array((MAX_POINTS + 2) * CUT_STRIDE);
  readonly #points = new Float64Array(MAX_POINTS * POINT.stride);
  /** The ground's corners in the current repeat of the tile. */
  readonly #corners = new Float64Array(6);

  constructor(tile: Tile) {
    const { positions, indices, length } = tile;
    this.#tile = tile;
    this.#art = interleave(tile);
    this.#flat = new Float64Array(2 * indices.length);
    this.#bounds = new Float64Array((4 * indices.length) / 3);
    indices.forEach((vertex, corner) => {
      const height = positions[3 * vertex + 1];
      this.#flat[2 * corner] = positions[3 * vertex] + LEAN_ALONG * height;
      this.#flat[2 * corner + 1] = positions[3 * vertex + 2] + LEAN_DOWN * height;
    });
    this.#columns = Math.ceil(Math.sqrt(indices.length / (3 * FACETS_IN_BIN * length)));
    this.#rows = Math.ceil(this.#columns * length);
    this.#bins = Array.from({ length: this.#columns * this.#rows }, () => []);
    for (let facet = 0; 3 * facet < indices.length; facet++) {
      writeBounds(this.#flat, 6 * facet, this.#bounds, 4 * facet);
      const { left, right, top, bottom } = this.#binsUnder(this.#bounds, 4 * facet);
      for (let row = top; row <= bottom; row++) {
        for (let column = left; column <= right; column++)
          this.#bins[row * this.#columns + column].push(facet, left, top);
      }
    }
  }

  /** Gives the sheet every piece of the tile that lies on the triangle that it is at. */
  cover(sheet: Sheet): void {
    const { flat } = sheet;
    const { length, overhang } = this.#tile;
    const slack = overhang + LEAN_ALONG;
    const lastAlong = Math.floor(Math.max(flat[0], flat[2], flat[4]) + slack);
    const lastDown = Math.floor((Math.max(flat[1], flat[3], flat[5]) + slack) / length);
    for (let down = Math.floor((Math.min(flat[1], flat[3], flat[5]) - slack) / length); down <= lastDown; down++) {
      for (let along = Math.floor(Math.min(flat[0], flat[2], flat[4]) - slack); along <= lastAlong; along++) {
        for (let at = 0; at < 6; at += 2) {
          this.#corners[at] = flat[at] - along;
          this.#corners[at + 1] = flat[at + 1] - down * length;
        }
        this.#coverRepeat(sheet);
      }
    }
  }

  #binsUnder(bounds: Float64Array, at: number) {
    const columns = this.#columns;
    const rows = this.#rows;
    return {
      left: clamp(Math.floor(bounds[at] * columns), 0, columns - 1),
      top: clamp(Math.floor((bounds[at + 1] * rows) / this.#tile.length), 0, rows - 1),
      right: clamp(Math.floor(bounds[at + 2] * columns), 0, columns - 1),
      bottom: clamp(Math.floor((bounds[at + 3] * rows) / this.#tile.length), 0, rows - 1),
    };
  }

  #coverRepeat(sheet: Sheet): void {
    writeBounds(this.#corners, 0, this.#groundBounds, 0);
    const { left, right, top, bottom } = this.#binsUnder(this.#groundBounds, 0);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const bin = this.#bins[row * this.#columns + column];
        for (let at = 0; at < bin.length; at += 3) {
          // A facet that is in several of these bins is cut in the first.
          if (column === Math.max(left, bin[at + 1]) && row === Math.max(top, bin[at + 2])) this.#cut(sheet, bin[at]);
        }
      }
    }
  }

  /** Whether a facet's bounds miss the ground's triangle, as those of most that share a bin with it do. */
  #isBeside(facet: number): boolean {
    const bounds = this.#bounds;
    const ground = this.#groundBounds;
    const at = 4 * facet;
    return (
      bounds[at] > ground[2] || bounds[at + 1] > ground[3] || bounds[at + 2] < ground[0] || bounds[at + 3] < ground[1]
    );
  }

  #cut(sheet: Sheet, facet: number): void {
    if (this.#isBeside(facet)) return;
    const flat = this.#flat;
    const corners = this.#corners;
    const polygon = this.#polygon;
    const at = 6 * facet;
    const area =
      (flat[at + 2] - flat[at]) * (flat[at + 5] - flat[at + 1]) -
      (flat[at + 3] - flat[at + 1]) * (flat[at + 4] - flat[at]);
    if (area === 0) return;
    for (let side = 0; side < 3; side++) {
      const from = at + 2 * ((side + 1) % 3);
      const to = at + 2 * ((side + 2) % 3);
      const runAlong = (flat[to] - flat[from]) / area;
      const runDown = (flat[to + 1] - flat[from + 1]) / area;
      let reaches = false;
      for (let corner = 0; corner < 3; corner++) {
        const inside =
          runAlong * (corners[2 * corner + 1] - flat[from + 1]) - runDown * (corners[2 * corner] - flat[from]);
        polygon[corner * CUT_STRIDE + side] = Number(corner === side);
        polygon[corner * CUT_STRIDE + IN_FACET + side] = inside;
        reaches ||= inside > 0;
      }
      if (!reaches) return;
    }
    let count = keepPositive(polygon, 3, IN_FACET, this.#spare);
    count = keepPositive(this.#spare, count, IN_FACET + 1, polygon);
    count = keepPositive(polygon, count, IN_FACET + 2, this.#spare);
    if (count < 3) return;
    this.#interpolate(facet, count);
    // Seen from above, with z down the page, a facet that faces up winds clockwise.
    sheet.addPolygon(this.#points, count, area > 0);
  }

  #interpolate(facet: number, count: number): void {
    const { indices } = this.#tile;
    const art = this.#art;
    const cut = this.#spare;
    const points = this.#points;
    const a = indices[3 * facet] * ART_STRIDE;
    const b = indices[3 * facet + 1] * ART_STRIDE;
    const c = indices[3 * facet + 2] * ART_STRIDE;
    for (let index = 0; index < count; index++) {
      const from = index * CUT_STRIDE;
      const to = index * POINT.stride;
      for (let corner = 0; corner < 3; corner++) points[to + POINT.place + corner] = cut[from + corner];
      const first = cut[from + IN_FACET];
      const second = cut[from + IN_FACET + 1];
      const third = 1 - first - second;
      for (let part = 0; part < ART_STRIDE; part++) {
        points[to + POINT.height + part] = first * art[a + part] + second * art[b + part] + third * art[c + part];
      }
    }
  }
}
