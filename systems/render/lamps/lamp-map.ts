import type { Vec3 } from '../../../engine/math/types.js';
import type { Frustum } from '../view.js';
import type { Tile } from './atlas.js';
import { BORDER_TEXELS, LAMP_SHADOW, LIGHT, LIGHT_KIND, NEAR_METRES, STEEP_AXIS, TILE_BITS } from './layout.js';

const CUBE_AXES: readonly Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];
/** The tangent of the widest half angle of a spot light that one face serves: a little over 60°. */
const WIDEST_SLOPE = 1.75;
const NARROWEST_SLOPE = 0.01;
/** Casters are drawn to this many times the light's range, so that a flicker or a change of exposure draws nothing. */
const SPARE_REACH = 1.25;

/** As a share of that reach. */
const FARTHEST_LAG = 0.25;

const cross = ([a, b, c]: Vec3, [x, y, z]: Vec3): Vec3 => [b * z - c * y, c * x - a * z, a * y - b * x];

/** The tangent of a spot light's outer angle, or 0 for a lamp that needs a cube. */
export function coneSlope(records: Float64Array, at: number): number {
  if (records[at + LIGHT.kind] !== LIGHT_KIND.spot) return 0;
  const slope = Math.tan(Math.acos(Math.min(-records[at + LIGHT.second] / records[at + LIGHT.first], 1)));
  return Math.abs(slope) <= WIDEST_SLOPE ? Math.max(slope, NARROWEST_SLOPE) : 0;
}

export function facesOf(slope: number): number {
  return slope > 0 ? 1 : CUBE_AXES.length;
}

/** One lamp's shadow map: a cube along the world's axes, or one face along a cone. It keeps to where the lamp was. */
export class LampMap {
  readonly tiles: readonly Tile[];
  readonly origin: Vec3;
  readonly reach: number;
  /** A bit for each face that must be drawn. */
  stale: number;
  /** Zero for a cube. */
  readonly #axis: Vec3;
  readonly #cone: number;
  /** The tangent of half the angle that a face sees. */
  readonly #slope: number;

  /** For the light at `at` in `records`. */
  constructor(records: Float64Array, at: number, tiles: readonly Tile[]) {
    this.tiles = tiles;
    this.origin = [records[at], records[at + 1], records[at + 2]];
    this.reach = SPARE_REACH * records[at + LIGHT.range];
    this.stale = 2 ** tiles.length - 1;
    this.#cone = coneSlope(records, at);
    const along = (axis: number): number => (this.#cone ? Math.fround(records[at + LIGHT.forward + axis]) : 0);
    this.#axis = [along(0), along(1), along(2)];
    this.#slope = ((this.#cone || 1) * this.side) / (this.side - 2 * BORDER_TEXELS);
  }

  get side(): number {
    return this.tiles[0].side;
  }

  /** Whether the light is still where and as it was. */
  serves(records: Float64Array, at: number): boolean {
    for (let axis = 0; axis < 3; axis++) {
      if (records[at + axis] !== this.origin[axis]) return false;
      if (this.#cone && Math.fround(records[at + LIGHT.forward + axis]) !== this.#axis[axis]) return false;
    }
    return records[at + LIGHT.range] <= this.reach && coneSlope(records, at) === this.#cone;
  }

  /** Whether the light has gone so far that this would be worse than no shadow. */
  isFarFrom(records: Float64Array, at: number): boolean {
    const [x, y, z] = this.origin;
    return Math.hypot(records[at] - x, records[at + 1] - y, records[at + 2] - z) > FARTHEST_LAG * this.reach;
  }

  frustum(face: number): Frustum {
    const { origin, reach, side } = this;
    const forward = this.#cone ? this.#axis : CUBE_AXES[face];
    const [x, y, z] = cross(forward, Math.abs(forward[1]) > STEEP_AXIS ? [0, 0, 1] : [0, 1, 0]);
    const length = Math.hypot(x, y, z) || 1;
    const right: Vec3 = [x / length, y / length, z / length];
    const projection = { perspective: true, halfHeight: this.#slope, near: NEAR_METRES, far: 0, reach };
    return { origin, forward, right, up: cross(right, forward), ...projection, width: side, height: side };
  }

  /** A bit for each face that would show a change of half size `size`, in the box at `at`: its centre, then half its size. */
  facesShowing(boxes: Float64Array, at: number, size: number): number {
    const { origin } = this;
    const x = boxes[at] - origin[0];
    const y = boxes[at + 1] - origin[1];
    const z = boxes[at + 2] - origin[2];
    const gapX = Math.max(Math.abs(x) - boxes[at + 3], 0);
    const gapY = Math.max(Math.abs(y) - boxes[at + 4], 0);
    const gapZ = Math.max(Math.abs(z) - boxes[at + 5], 0);
    if (size === 0 || gapX * gapX + gapY * gapY + gapZ * gapZ > this.reach ** 2) return 0;
    const slope = this.#slope;
    const halfTexel = slope / this.side;
    if (this.#cone) {
      const radius = Math.hypot(boxes[at + 3], boxes[at + 4], boxes[at + 5]);
      const depth = x * this.#axis[0] + y * this.#axis[1] + z * this.#axis[2];
      const sideways = Math.sqrt(Math.max(x * x + y * y + z * z - depth * depth, 0));
      return Number(sideways - radius <= slope * (depth + radius) && size >= halfTexel * (depth - radius));
    }
    const along = (centre: number, half: number, gap: number, sideways: number): number =>
      size < halfTexel * gap
        ? 0
        : Number(slope * (half + centre) > sideways) | (Number(slope * (half - centre) > sideways) << 1);
    return (
      along(x, boxes[at + 3], gapX, Math.max(gapY, gapZ)) |
      (along(y, boxes[at + 4], gapY, Math.max(gapX, gapZ)) << 2) |
      (along(z, boxes[at + 5], gapZ, Math.max(gapX, gapY)) << 4)
    );
  }

  /** Writes it as `LAMP_SHADOW` says, relative to a view. The two arrays share their memory. */
  write(floats: Float32Array, words: Uint32Array, at: number, from: ArrayLike<number>): void {
    for (let axis = 0; axis < 3; axis++) {
      floats[at + axis] = this.origin[axis] - from[axis];
      floats[at + LAMP_SHADOW.axis + axis] = this.#axis[axis];
    }
    floats[at + LAMP_SHADOW.side] = this.side;
    floats[at + LAMP_SHADOW.slope] = this.#slope;
    for (let face = 0; face < this.tiles.length; face++) {
      const { x, y, layer } = this.tiles[face];
      words[at + LAMP_SHADOW.tiles + face] = x | (y << TILE_BITS) | (layer << (2 * TILE_BITS));
    }
  }
}
