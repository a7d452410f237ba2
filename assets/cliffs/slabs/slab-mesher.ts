import { vec3 } from 'gl-matrix';
import { mix } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { HOLLOW_SHADE, LIFT, RIM_SINK } from '../patches/footing.js';
import { FacetMesh } from './facet-mesh.js';
import { type Corner, FACETS, ROOT_CORNERS, type Slab } from './slab.js';
import { newPoint, type Point, type SurfaceWalker } from './surface-walker.js';

/** Where a slab goes: the ground under its centre, and the metres in a unit of the pattern along it and down it. */
export interface Seat {
  face: number;
  readonly centre: Point;
  readonly facing: Point;
  readonly right: Point;
  readonly below: Point;
}

export interface SlabMesherOptions {
  readonly depth: number;
  /** The upward unit normal of the bedding planes, if the slabs are laid by them and pushed along them. */
  readonly bedding?: Vec3;
  /** Whether slabs go without their arrises, and are never broken to fit. */
  readonly plain: boolean;
  /** Whether slabs are closed under the ground too. */
  readonly solid: boolean;
  readonly origin: Vec3;
}

/** How far down the cliff the highest relief is moved, for its height. It levels the ledges of a face of 60 degrees. */
const LEDGE_DROOP = 0.55;
/** How much of the normal's lean across the beds is taken out of a push along them. All of it would fail on a floor. */
const ALONG_BEDS = 0.85;
/** A slab is broken in two where the ground bends under it by this share of the depth, up to so many times over. */
const MOST_BEND = 0.35;
const MOST_BREAKS = 2;
/** Each half's share of a broken slab. They overlap. */
const HALF = 0.56;
/** A corner may lie this far out of the seat's plane, for each metre along it. Past that it retreats toward the centre. */
const MOST_CLIMB = 0.7;
const RETREAT = 0.7;
const MOST_RETREATS = 2;
const MOST_RIM_RETREATS = 4;
/** A slab with every corner this far across the rim would hardly show. */
const BURIED_RIM = 0.6;
const ROOT_GREY = 0.3;
const CORNERS = 10;
const [ARRIS_TOP, ARRIS_FOOT] = [8, 9];

/** The two halves of a slab, broken across its longer side. */
function halvesOf(corners: readonly Corner[]): Corner[][] {
  const [topLeft, footLeft, , topRight] = corners;
  const wide = topRight[0] - topLeft[0] > footLeft[2] - topLeft[2];
  const end = wide ? topRight : footLeft;
  const [runX, runZ] = [end[0] - topLeft[0], end[2] - topLeft[2]];
  const axis = wide ? 0 : 2;
  return [0, 1].map((half) =>
    corners.map((corner): Corner => {
      const share = (corner[axis] - topLeft[axis]) / (end[axis] - topLeft[axis]);
      const shift = (1 - HALF) * (half - share);
      return [corner[0] + shift * runX, corner[1], corner[2] + shift * runZ];
    }),
  );
}

/** Sets slabs into the ground: maps each corner back onto it, raises the face along its normals, and buries the root. */
export class SlabMesher {
  readonly mesh = new FacetMesh();
  readonly #walker: SurfaceWalker;
  readonly #options: SlabMesherOptions;
  readonly #target = newPoint();
  readonly #push = newPoint();
  readonly #points = Array.from({ length: CORNERS }, newPoint);
  /** For each corner: how far the ground under it lies out of the seat's plane, and the depth and the rim there. */
  readonly #levels = new Float64Array(CORNERS);
  readonly #depths = new Float64Array(CORNERS);
  readonly #rims = new Float64Array(CORNERS);
  readonly #greys = new Float64Array(CORNERS);

  constructor(walker: SurfaceWalker, options: SlabMesherOptions) {
    this.#walker = walker;
    this.#options = options;
  }

  /** `prominence` multiplies the heights of the slab's face. */
  set(seat: Seat, slab: Slab, corners: readonly Corner[], prominence: number, breaks = 0): void {
    const { depth, plain } = this.#options;
    const levels = this.#levels;
    for (let index = 0; index < CORNERS; index++) this.#survey(seat, corners[index], index);
    const middle = this.#levelAt(seat, (corners[0][0] + corners[2][0]) / 2, (corners[0][2] + corners[2][2]) / 2);
    const ends = (levels[ARRIS_TOP] + levels[ARRIS_FOOT]) / 2;
    const rim = (levels[0] + levels[1] + levels[2] + levels[3]) / ROOT_CORNERS;
    const bend = Math.max(Math.abs(middle - ends), Math.abs(ends - rim));
    if (!plain && bend > MOST_BEND * depth && breaks < MOST_BREAKS) {
      for (const half of halvesOf(corners)) this.set(seat, slab, half, prominence, breaks + 1);
      return;
    }
    // The face clears a hump between its corners, and the root lies under the bottom of a hollow.
    const hump = Math.max(0, middle - (plain ? rim : ends));
    this.#raise(seat, corners, prominence, hump, Math.min(middle, ...levels));
    this.#finish(slab, corners);
  }

  /** Moves the walker to the ground under a point of the pattern, and says how far out of the seat's plane that is. */
  #levelAt(seat: Seat, x: number, z: number, retreats = 0): number {
    const { face, centre, facing, right, below } = seat;
    const target = this.#target;
    vec3.scaleAndAdd(target, vec3.scale(target, right, x), below, z);
    const reach = Math.sqrt(vec3.dot(target, target));
    this.#walker.dropOnto(face, vec3.add(target, target, centre) as Point, facing);
    const level = vec3.dot(vec3.subtract(target, this.#walker.position, centre), facing);
    // A corner that has climbed the far wall of a gully, or dropped behind a rib, would draw the slab out into a spike.
    // One that is past the rim would draw it out over level ground.
    const climbed = Math.abs(level) > MOST_CLIMB * reach && retreats < MOST_RETREATS;
    const strayed = climbed || (this.#walker.cliff === 0 && retreats < MOST_RIM_RETREATS);
    return strayed ? this.#levelAt(seat, RETREAT * x, RETREAT * z, retreats + 1) : level;
  }

  #survey(seat: Seat, corner: Corner, index: number): void {
    const { bedding } = this.#options;
    const walker = this.#walker;
    this.#levels[index] = this.#levelAt(seat, corner[0], bedding ? corner[2] : corner[2] + LEDGE_DROOP * corner[1]);
    this.#depths[index] = walker.depth;
    this.#rims[index] = 1 - walker.cliff;
    vec3.copy(this.#points[index], walker.position);
  }

  #raise({ facing }: Seat, corners: readonly Corner[], prominence: number, hump: number, bottom: number): void {
    const { depth, bedding } = this.#options;
    const push = vec3.copy(this.#push, facing);
    if (bedding) vec3.scaleAndAdd(push, push, bedding, -ALONG_BEDS * vec3.dot(push, bedding));
    vec3.scale(push, push, 1 / vec3.dot(push, facing));
    for (let index = 0; index < CORNERS; index++) {
      const point = this.#points[index];
      const height = corners[index][1];
      if (index < ROOT_CORNERS) vec3.scaleAndAdd(point, point, push, depth * height + bottom - this.#levels[index]);
      else {
        const standing = this.#depths[index] * (LIFT + Math.min(1, height * prominence)) + hump;
        vec3.scaleAndAdd(point, point, push, mix(standing, -RIM_SINK * depth, this.#rims[index] * this.#rims[index]));
      }
    }
  }

  #finish({ tone }: Slab, corners: readonly Corner[]): void {
    const { plain, solid, origin } = this.#options;
    if (Math.min(...this.#rims) > BURIED_RIM) return;
    for (let index = 0; index < CORNERS; index++) {
      const point = this.#points[index];
      const hollow = 1 - corners[index][1];
      for (let axis = 0; axis < 3; axis++) point[axis] = Math.fround(point[axis] - origin[axis]);
      this.#greys[index] = index < ROOT_CORNERS ? ROOT_GREY : Math.min(1, tone * (1 - HOLLOW_SHADE * hollow * hollow));
    }
    for (const facet of plain ? FACETS.plain : FACETS.full) this.mesh.add(facet, this.#points, this.#greys);
    if (solid) this.mesh.add(FACETS.underside, this.#points, this.#greys);
  }
}
