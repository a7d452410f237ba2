import type { Vec3 } from '../../../engine/math/types.js';
import type { Chart } from '../patches/chart.js';
import { lengthOf } from '../patches/ground.js';
import type { Footing } from './footing.js';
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

/** The lowest of the relief stays this far above the ground, as a share of the depth. */
export const LIFT = 0.1;
const SKIRT_DROP = 1;
const ON_EDGE = 1e-9;
/** Positions are rounded to about this share of the depth, so that both sides of an edge get the same numbers. */
const PRECISION = 1 / 4096;
/** How much of the normal's lean across the beds is taken out of a push along them. All of it would fail on a floor. */
const ALONG_BEDS = 0.9;

/** What a vertex of the ground lies on. */
export const BORDER = { piece: 1, region: 2 } as const;

export interface SheetOptions {
  readonly depth: number;
  /** The metres in one unit of the chart. */
  readonly size: number;
  /** The chart's coordinates at the world's origin. */
  readonly phase: readonly [number, number];
  readonly origin: Vec3;
  /** The unit normal of the bedding planes, if the relief is sliced and pushed along them. */
  readonly bedding?: Vec3;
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
  readonly #here = new Float64Array(CORNER.stride);
  readonly #along = new Float64Array(3);
  readonly #down = new Float64Array(3);
  readonly #push = new Float64Array(3);
  readonly #polygon = new Uint32Array(MAX_POINTS);
  /** Bit i is set if the edge opposite corner i lies on the region's border. */
  #skirtEdges = 0;

  constructor(footing: Footing, options: SheetOptions) {
    this.#footing = footing;
    this.#options = options;
    this.#quantum = powerOfTwoBelow(options.depth * PRECISION);
  }

  /** Moves to a triangle of the ground, as one of the charts covers it. */
  moveTo(face: number, chart: number): void {
    const { positions, normals, depths, sinks, indices, chartOf, charts } = this.#footing;
    const { borders, phase, skirts } = this.#options;
    this.#setAxes(charts[chart]);
    let onBorder = 0;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[3 * face + corner];
      const at = corner * CORNER.stride;
      const own = chartOf[vertex] === chart;
      this.flat[2 * corner] = phase[0];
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
    const polygon = this.#polygon;
    for (let index = 0; index < count; index++) {
      polygon[reversed ? count - 1 - index : index] = this.#addVertex(this.surface, points, index * POINT.stride, 0);
    }
    for (let index = 2; index < count; index++)
      this.surface.addTriangle(polygon[0], polygon[index - 1], polygon[index]);
    if (this.#skirtEdges !== 0 && !reversed) this.#addSkirts(points, count);
  }

  #setAxes({ along, down, lying }: Chart): void {
    const { size, bedding } = this.#options;
    for (let axis = 0; axis < 3; axis++) {
      this.#along[axis] = along[axis] / size;
      this.#down[axis] = (bedding && !lying ? -bedding[axis] : down[axis]) / size;
    }
  }

  #addSkirts(points: Float64Array, count: number): void {
    for (let index = 0; index < count; index++) {
      const from = index * POINT.stride;
      const to = ((index + 1) % count) * POINT.stride;
      for (let corner = 0; corner < 3; corner++) {
        if (!(this.#skirtEdges & (1 << corner)) || points[from + corner] + points[to + corner] > ON_EDGE) continue;
        const top = this.#addVertex(this.skirts, points, from, 0);
        const foot = this.#addVertex(this.skirts, points, to, 1);
        this.skirts.addTriangle(top, this.#addVertex(this.skirts, points, from, 1), foot);
        this.skirts.addTriangle(top, foot, this.#addVertex(this.skirts, points, to, 0));
      }
    }
  }

  /** `buried` is 1 for the foot of a skirt, and otherwise 0. */
  #addVertex(welder: Welder, points: Float64Array, at: number, buried: number): number {
    const corners = this.#corners;
    const here = this.#here;
    for (let part = 0; part < CORNER.stride; part++) {
      here[part] =
        points[at] * corners[part] +
        points[at + 1] * corners[CORNER.stride + part] +
        points[at + 2] * corners[2 * CORNER.stride + part];
    }
    // Eased, so that two patches that overlap still have most of their relief where they cross.
    const outside = 1 - here[CORNER.own];
    const relief = (1 - outside * outside) * here[CORNER.depth];
    const raised = relief * (LIFT + points[at + POINT.height]) - outside * here[CORNER.sink];
    const offset = buried ? -SKIRT_DROP * this.#options.depth : raised;
    this.#aimPush();

    const { vertices, draft } = welder;
    const { origin } = this.#options;
    for (let axis = 0; axis < 3; axis++) {
      const position = here[CORNER.position + axis] + offset * this.#push[axis];
      vertices[draft + axis] = Math.floor(position / this.#quantum + 0.499) * this.#quantum - origin[axis];
    }
    this.#writeNormal(vertices, draft + VERTEX.normal, points, at + POINT.normal, relief);
    for (let part = 0; part < LOOK_LENGTH; part++) vertices[draft + VERTEX.uv + part] = points[at + POINT.uv + part];
    return welder.commit(here[CORNER.free] < ON_EDGE);
  }

  #aimPush(): void {
    const here = this.#here;
    const push = this.#push;
    const { bedding } = this.#options;
    for (let axis = 0; axis < 3; axis++) push[axis] = here[CORNER.normal + axis];
    if (bedding) {
      const lean = ALONG_BEDS * (push[0] * bedding[0] + push[1] * bedding[1] + push[2] * bedding[2]);
      for (let axis = 0; axis < 3; axis++) push[axis] -= lean * bedding[axis];
    }
    const length = lengthOf(push[0], push[1], push[2]) || 1;
    for (let axis = 0; axis < 3; axis++) push[axis] /= length;
  }

  /**
   * Carries the relief's own normal into the world, by the gradients of its three coordinates. Unlike a normal that
   * is made from the triangles, it keeps the art's hard and soft edges, and is the same in neighbouring regions.
   */
  #writeNormal(into: Float32Array, at: number, points: Float64Array, from: number, relief: number): void {
    const here = this.#here;
    const push = this.#push;
    const sideways = Math.max(relief, this.#options.depth * PRECISION);
    const alongShare = sideways * points[from];
    const downShare = sideways * points[from + 2];
    let x = alongShare * this.#along[0] + downShare * this.#down[0];
    let y = alongShare * this.#along[1] + downShare * this.#down[1];
    let z = alongShare * this.#along[2] + downShare * this.#down[2];
    const upright =
      here[CORNER.normal] * push[0] + here[CORNER.normal + 1] * push[1] + here[CORNER.normal + 2] * push[2];
    const outShare = (points[from + 1] - (x * push[0] + y * push[1] + z * push[2])) / upright;
    x += outShare * here[CORNER.normal];
    y += outShare * here[CORNER.normal + 1];
    z += outShare * here[CORNER.normal + 2];
    const length = lengthOf(x, y, z);
    into[at] = length > 0 ? x / length : 0;
    into[at + 1] = length > 0 ? y / length : 1;
    into[at + 2] = length > 0 ? z / length : 0;
  }
}
