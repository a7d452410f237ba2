import { withRoom } from '../../../engine/arrays.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Chart } from '../patches/chart.js';
import { type Footing, LIFT } from '../patches/footing.js';
import { NEXT_CORNER } from '../patches/ground.js';
import { VERTEX, Welder } from './welder.js';

/** Where each part of a point of relief lies among its numbers. */
export const POINT = {
  /** Its three barycentric coordinates in the ground's triangle. */
  place: 0,
  /** From 0 at the lowest of the relief to 1 at the highest. */
  height: 3,
  /** Along, out and down, for relief that is one unit wide and one unit deep. Of any length. */
  normal: 4,
  /** UV, colour and part, as in `VERTEX`. */
  uv: 7,
  color: 9,
  stride: 14,
} as const;
const LOOK_LENGTH = POINT.stride - POINT.uv;
/** A triangle that is cut by three lines has no more corners than this. */
export const MAX_POINTS = 6;

const SKIRT_DROP = 1;
const ON_EDGE = 1e-9;
/** Positions are rounded to about this share of the depth, so that both sides of an edge get the same numbers. */
const PRECISION = 1 / 4096;
/** Round numbers often fall exactly half way, where the last bit would decide. */
const NEARLY_HALF = 0.499;

/** What a vertex of the ground lies on. */
export const BORDER = { piece: 1, region: 2 } as const;

interface SheetOptions {
  readonly depth: number;
  /** The metres in one unit of the chart. */
  readonly size: number;
  /** The chart's coordinates at the world's origin. */
  readonly phase: readonly [number, number];
  readonly origin: Vec3;
  /** For each vertex of the ground, its `BORDER` flags. */
  readonly borders: Uint8Array;
  readonly skirts: boolean;
}

/** Where each value of one of the ground's corners lies. All are interpolated across its triangle. */
const CORNER = { position: 0, normal: 3, depth: 6, own: 7, sink: 8, free: 9, stride: 10 } as const;

function powerOfTwoBelow(value: number): number {
  let power = 1024;
  while (power > value) power /= 2;
  return power;
}

/** Lays relief on the ground, one triangle of one patch at a time: raises it along the normals, and sinks its rim. */
export class Sheet {
  readonly surface = new Welder();
  readonly skirts = new Welder();
  /** The current triangle's corners in the chart: along, then down, for each. */
  readonly flat = new Float64Array(6);
  /** The current triangle's corners in the world. */
  readonly world = new Float64Array(9);
  readonly #footing: Footing;
  readonly #options: SheetOptions;
  readonly #quantum: number;
  readonly #corners = new Float64Array(3 * CORNER.stride);
  readonly #origin: Float64Array;
  readonly #place = new Float64Array(3);
  readonly #normal = new Float64Array(3);
  readonly #along = new Float64Array(3);
  readonly #down = new Float64Array(3);
  /** The vertex that each of the current points became. */
  #vertices = new Uint32Array(MAX_POINTS);
  /** Bit i is set if the edge opposite corner i lies on the region's border. */
  #skirtEdges = 0;

  constructor(footing: Footing, options: SheetOptions) {
    this.#footing = footing;
    this.#options = options;
    this.#origin = new Float64Array(options.origin);
    this.#quantum = powerOfTwoBelow(options.depth * PRECISION);
  }

  /** Moves to a triangle of the ground, as one of the charts covers it. */
  moveTo(face: number, chart: number): void {
    const { positions, normals, depths, sinks, indices, chartOf, charts, slide } = this.#footing;
    const { borders, phase, size, skirts } = this.#options;
    this.#setAxes(charts[chart]);
    let onBorder = 0;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[3 * face + corner];
      const at = corner * CORNER.stride;
      const own = chartOf[vertex] === chart;
      this.flat[2 * corner] = phase[0] + slide(vertex, chart) / size;
      this.flat[2 * corner + 1] = phase[1];
      for (let axis = 0; axis < 3; axis++) {
        const position = positions[3 * vertex + axis];
        this.world[3 * corner + axis] = position;
        this.#corners[at + CORNER.position + axis] = position;
        this.#corners[at + CORNER.normal + axis] = normals[3 * vertex + axis];
        this.flat[2 * corner] += position * this.#along[axis];
        this.flat[2 * corner + 1] += position * this.#down[axis];
      }
      this.#corners[at + CORNER.depth] = depths[vertex];
      this.#corners[at + CORNER.own] = Number(own);
      this.#corners[at + CORNER.sink] = own ? 0 : sinks[vertex];
      this.#corners[at + CORNER.free] = Number(borders[vertex] === 0);
      if (skirts && borders[vertex] & BORDER.region) onBorder |= 1 << corner;
    }
    this.#skirtEdges = 0;
    for (let corner = 0; corner < 3; corner++) {
      if ((onBorder | (1 << corner)) === 0b111) this.#skirtEdges |= 1 << corner;
    }
  }

  /** Adds a convex polygon of `POINT`s that winds as the ground does. The underside of an overhang is `reversed`. */
  addPolygon(points: Float64Array, count: number, reversed: boolean): void {
    const polygon = this.#vertices;
    for (let index = 0; index < count; index++) {
      polygon[reversed ? count - 1 - index : index] = this.#addVertex(this.surface, points, index * POINT.stride);
    }
    for (let index = 2; index < count; index++)
      this.surface.addTriangle(polygon[0], polygon[index - 1], polygon[index]);
    if (this.#skirtEdges === 0 || reversed) return;
    for (let index = 0; index < count; index++) this.#addSkirt(points, index, (index + 1) % count);
  }

  /** Adds triangles that share `count` points, and wind as the ground does. */
  addTriangles(points: Float64Array, count: number, corners: readonly number[]): void {
    this.#vertices = withRoom(this.#vertices, count);
    const vertices = this.#vertices;
    for (let index = 0; index < count; index++)
      vertices[index] = this.#addVertex(this.surface, points, index * POINT.stride);
    for (let first = 0; first < corners.length; first += 3) {
      this.surface.addTriangle(vertices[corners[first]], vertices[corners[first + 1]], vertices[corners[first + 2]]);
      if (this.#skirtEdges === 0) continue;
      for (let corner = 0; corner < 3; corner++) {
        this.#addSkirt(points, corners[first + corner], corners[first + NEXT_CORNER[corner]]);
      }
    }
  }

  #setAxes({ along, down }: Chart): void {
    for (let axis = 0; axis < 3; axis++) {
      this.#along[axis] = along[axis] / this.#options.size;
      this.#down[axis] = down[axis] / this.#options.size;
    }
  }

  /** Hangs a skirt between two points, if both lie on the region's border. */
  #addSkirt(points: Float64Array, start: number, end: number): void {
    const from = start * POINT.stride;
    const to = end * POINT.stride;
    for (let corner = 0; corner < 3; corner++) {
      if (!(this.#skirtEdges & (1 << corner)) || points[from + corner] + points[to + corner] > ON_EDGE) continue;
      const top = this.#addVertex(this.skirts, points, from);
      const foot = this.#addVertex(this.skirts, points, to, true);
      this.skirts.addTriangle(top, this.#addVertex(this.skirts, points, from, true), foot);
      this.skirts.addTriangle(top, foot, this.#addVertex(this.skirts, points, to));
    }
  }

  /** A value of the ground's corners, blended at the current point. */
  #blend(part: number): number {
    const corners = this.#corners;
    const place = this.#place;
    return (
      place[0] * corners[part] + place[1] * corners[CORNER.stride + part] + place[2] * corners[2 * CORNER.stride + part]
    );
  }

  #addVertex(welder: Welder, points: Float64Array, at: number, buried = false): number {
    const { vertices, draft } = welder;
    this.#place[0] = points[at];
    this.#place[1] = points[at + 1];
    this.#place[2] = points[at + 2];
    this.#aim();
    // Eased, so that two patches that overlap still have most of their relief where they cross.
    const outside = 1 - this.#blend(CORNER.own);
    const relief = (1 - outside * outside) * this.#blend(CORNER.depth);
    const raised = relief * (LIFT + points[at + POINT.height]) - outside * this.#blend(CORNER.sink);
    const offset = buried ? -SKIRT_DROP * this.#options.depth : raised;
    for (let axis = 0; axis < 3; axis++) {
      const position = this.#blend(CORNER.position + axis) + offset * this.#normal[axis];
      vertices[draft + axis] = Math.floor(position / this.#quantum + NEARLY_HALF) * this.#quantum - this.#origin[axis];
    }
    this.#writeNormal(vertices, draft + VERTEX.normal, points, at + POINT.normal, Math.max(relief, this.#quantum));
    for (let part = 0; part < LOOK_LENGTH; part++) vertices[draft + VERTEX.uv + part] = points[at + POINT.uv + part];
    return welder.commit(this.#blend(CORNER.free) < ON_EDGE);
  }

  /** Finds the ground's normal at the current point. */
  #aim(): void {
    const x = this.#blend(CORNER.normal);
    const y = this.#blend(CORNER.normal + 1);
    const z = this.#blend(CORNER.normal + 2);
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    this.#normal[0] = x * scale;
    this.#normal[1] = y * scale;
    this.#normal[2] = z * scale;
  }

  /**
   * Carries the relief's own normal into the world, by the gradients of its three coordinates. Unlike a normal that
   * is made from the triangles, it keeps the art's hard and soft edges, and is the same in neighbouring regions.
   */
  #writeNormal(into: Float32Array, at: number, points: Float64Array, from: number, relief: number): void {
    const normal = this.#normal;
    const along = relief * points[from];
    const down = relief * points[from + 2];
    let x = along * this.#along[0] + down * this.#down[0];
    let y = along * this.#along[1] + down * this.#down[1];
    let z = along * this.#along[2] + down * this.#down[2];
    const out = points[from + 1] - (x * normal[0] + y * normal[1] + z * normal[2]);
    x += out * normal[0];
    y += out * normal[1];
    z += out * normal[2];
    const length = Math.sqrt(x * x + y * y + z * z);
    into[at] = length > 0 ? x / length : 0;
    into[at + 1] = length > 0 ? y / length : 1;
    into[at + 2] = length > 0 ? z / length : 0;
  }
}
