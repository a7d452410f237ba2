// The mesh that every plant is drawn from: stems as tubes, and foliage as cards.
import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import type { MeshData } from '../geometry/mesh.js';

/** `uvs2` holds the index of a vertex's tile, and the share of the sky that it sees. Its colour's alpha says how freely it flutters. */
export type PlantMesh = MeshData & Required<Pick<MeshData, 'uvs' | 'uvs2' | 'colors'>>;

/** A generated plant's tiles. */
export const TILES = { bark: 0, leaves: 1 } as const;

/** In radians. Things that are each turned this far from the last never line up. */
export const GOLDEN_ANGLE = 2.39996;
export const UP: Vec3 = [0, 1, 0];

type Vector = Readonly<vec3> | Vec3;
const made = (): [number, number, number] => [0, 0, 0];
export const plus = (a: Vector, b: Vector, times = 1): Vec3 => vec3.scaleAndAdd(made(), a, b, times) as Vec3;
export const unit = (a: Vector): Vec3 => vec3.normalize(made(), a) as Vec3;
export const cross = (a: Vector, b: Vector): Vec3 => vec3.cross(made(), a, b) as Vec3;
export const lerp = (a: Vector, b: Vector, share: number): Vec3 => vec3.lerp(made(), a, b, share) as Vec3;
export const { distance, dot } = vec3;

/** A unit vector at a bearing and an elevation, in radians. */
export function heading(bearing: number, elevation = 0): Vec3 {
  return [Math.cos(bearing) * Math.cos(elevation), Math.sin(elevation), Math.sin(bearing) * Math.cos(elevation)];
}

/** A unit vector across `along`, which is level before it is rolled. */
export function sideOf(along: Vec3, roll = 0): Vec3 {
  const level = unit(cross(along, Math.abs(along[1]) > 0.999 ? [1, 0, 0] : UP));
  return plus(plus(made(), level, Math.cos(roll)), cross(level, along), Math.sin(roll));
}

export interface Ring {
  readonly at: Vec3;
  readonly radius: number;
}

/** A strip of foliage, with the base of its picture at the first point of its spine. */
export interface Card {
  readonly spine: readonly Vec3[];
  /** A unit vector across it. */
  readonly side: Vec3;
  readonly width: number;
  readonly color: Vec3;
  /** How far its edges hang below its spine, as a share of its width. It then has twice the triangles. */
  readonly fold?: number;
}

export class PlantBuilder {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly #uvs2: number[] = [];
  readonly #colors: number[] = [];
  readonly #indices: number[] = [];

  /** `squash` is its thickness along `facing`, as a share of its width. */
  tube(rings: readonly Ring[], sides: number, { squash = 1, facing = heading(1, 0.1) } = {}): void {
    const first = this.#positions.length / 3;
    const girth = 2 * Math.PI * Math.max(...rings.map(({ radius }) => radius));
    let across = facing;
    let v = 0;
    for (const [index, { at, radius }] of rings.entries()) {
      const [before, after] = [rings[Math.max(index - 1, 0)], rings[Math.min(index + 1, rings.length - 1)]];
      const along = unit(plus(after.at, before.at, -1));
      const taper = (before.radius - after.radius) / (distance(before.at, after.at) || 1);
      across = unit(plus(across, along, -dot(across, along)));
      const aside = cross(along, across);
      v += distance(before.at, at) / girth;
      for (let corner = 0; corner <= sides; corner++) {
        const [cos, sin] = [Math.cos((2 * Math.PI * corner) / sides), Math.sin((2 * Math.PI * corner) / sides)];
        const normal = unit(plus(plus(plus(made(), across, cos), aside, squash * sin), along, squash * taper));
        const position = plus(plus(at, across, squash * radius * cos), aside, radius * sin);
        this.#vertex(position, normal, [corner / sides, v], TILES.bark, [1, 1, 1], 0);
      }
    }
    this.#grid(first, sides + 1, rings.length);
  }

  card({ spine, side, width, color, fold }: Card): void {
    const first = this.#positions.length / 3;
    const columns = fold === undefined ? [0, 1] : [0, 0.5, 1];
    const facing = unit(cross(side, plus(spine[spine.length - 1], spine[0], -1)));
    const normal = plus(made(), facing, facing[1] < 0 ? -1 : 1);
    for (const [index, at] of spine.entries()) {
      const along = index / (spine.length - 1);
      for (const u of columns) {
        const position = plus(plus(at, side, (u - 0.5) * width), normal, -(fold ?? 0) * width * Math.abs(2 * u - 1));
        this.#vertex(position, normal, [u, 1 - along], TILES.leaves, color, 0.25 + 0.75 * along);
      }
    }
    this.#grid(first, columns.length, spine.length);
  }

  /** A closed surface, with a point for each direction from its middle. Its normals are those of its faces, averaged. */
  lump(sides: number, pointAt: (direction: Vec3) => Vec3): void {
    const first = this.#positions.length / 3;
    const rows = sides / 2 + 1;
    const step = (2 * Math.PI) / sides;
    for (let row = 0; row < rows; row++) {
      for (let corner = 0; corner <= sides; corner++) {
        const [bearing, elevation] = [-corner * step, 0.999 * (row * step - Math.PI / 2)];
        const change = (turn: number, rise: number): Vec3 =>
          plus(
            pointAt(heading(bearing - turn, elevation + rise)),
            pointAt(heading(bearing + turn, elevation - rise)),
            -1,
          );
        const at = pointAt(heading(bearing, elevation));
        const normal = unit(cross(change(0.2 * step, 0), change(0, 0.2 * step)));
        this.#vertex(at, normal, [0.4 * (at[0] + 0.7 * at[1]), 0.4 * (at[2] + 0.7 * at[1])], TILES.bark, [1, 1, 1], 0);
      }
    }
    this.#grid(first, sides + 1, rows);
  }

  /** Scaled so that `height` becomes 1. */
  finish(height: number): PlantMesh {
    return {
      positions: Float32Array.from(this.#positions, (metres) => metres / height),
      normals: new Float32Array(this.#normals),
      uvs: new Float32Array(this.#uvs),
      uvs2: new Float32Array(this.#uvs2),
      colors: new Float32Array(this.#colors),
      indices: new Uint32Array(this.#indices),
    };
  }

  #vertex(position: Vec3, normal: Vec3, uv: Vec2, tile: number, color: Vec3, flutter: number): void {
    this.#positions.push(...position);
    this.#normals.push(...normal);
    this.#uvs.push(...uv);
    this.#uvs2.push(tile, 1);
    this.#colors.push(...color, flutter);
  }

  #grid(first: number, columns: number, rows: number): void {
    for (let row = 0; row < rows - 1; row++) {
      for (let corner = first + row * columns; corner < first + (row + 1) * columns - 1; corner++) {
        this.#indices.push(corner, corner + 1, corner + columns, corner + 1, corner + columns + 1, corner + columns);
      }
    }
  }
}

/** Adds one plant to a builder, at a level of detail from 0, the finest, to 2. The same seed gives the same plant at each. */
export type Grow = (builder: PlantBuilder, seed: number, level: number) => void;

/** Every `step`th ring, and the last. */
export function thinned<Item>(items: readonly Item[], step: number): Item[] {
  return items.filter((_, at) => at % step === 0 || at === items.length - 1);
}

/** A colour near white for a bough, so that a crown is not all of one green. */
export function boughColor(random: () => number): Vec3 {
  const light = 0.8 + 0.4 * random();
  const warmth = 0.26 * (random() - 0.45);
  return [light * (1 + warmth), light, light * (1 - warmth)];
}

/** A trunk widens into its roots, and goes on below the ground so that it stands on a slope. */
export function rootFlare(radius: number, level: number): Ring[] {
  const flare: Ring[] = [
    { at: [0, -4 * radius, 0], radius: 2.1 * radius },
    { at: [0, 0.3 * radius, 0], radius: 1.5 * radius },
    { at: [0, 1.6 * radius, 0], radius: 1.13 * radius },
  ];
  return level === 0 ? flare : [{ at: flare[0].at, radius: 1.4 * radius }];
}
