import type { Random } from '../../../../engine/math/hash.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import { boxAround } from '../../../geometry/bounds.js';
import type { InstanceShape } from '../../../geometry/instances.js';
import type { MeshData } from '../../../geometry/mesh.js';
import type { Role } from '../form.js';
import { along, between, subtract, unit } from '../vector.js';
import { blockAround } from './block.js';
import { chipOff, cornersOf, facetsOf, heightOver, type Plane, planeThrough, type Solid } from './convex.js';
import { levelError, type MeasuredMesh } from './level-error.js';

/** A convex part of a rock. */
export interface Piece extends Solid {
  /** Small breaks, which only the finest level has. */
  readonly chips: readonly Plane[];
}

/** A rock as overlapping pieces, with its front toward +z. */
export interface Carving {
  readonly roles: readonly Role[];
  readonly pieces: readonly Piece[];
  /** Set when the pieces lie apart, the largest first. */
  readonly loose?: boolean;
}

/** How much darker a piece is at its bottom than at its top, where less sky reaches and water stains it. */
const FOOT_DARKENING = 0.16;
const WEAR = 0.16;
const HIDDEN_DEPTH = 1e-5;

export const within = (random: Random, low: number, high: number): number => low + (high - low) * random();

/** The six sides of a box, each tilted at random by up to its axis's `skew`: left, right, bottom, top, back, front. */
export function skewedBox(random: Random, min: Vec3, max: Vec3, skew: Vec3): Plane[] {
  const centre = between(min, max, 0.5);
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) => {
      const point = (index: number) => (index === axis ? (side < 0 ? min : max)[axis] : centre[index]);
      const tilt = (index: number) => (index === axis ? side : within(random, -skew[axis], skew[axis]));
      return planeThrough([point(0), point(1), point(2)], [tilt(0), tilt(1), tilt(2)]);
    }),
  );
}

export interface Chip {
  readonly toward: Vec3;
  readonly depth: number;
}

export function chipped(planes: readonly Plane[], chips: readonly Chip[], shade: number): Piece {
  return { planes, chips: chips.map(({ toward, depth }) => chipOff(planes, toward, depth)), shade };
}

/** Cuts a row of `count` unequal parts from `low` to `high`, and returns the edges. */
export function unevenEdges(random: Random, count: number, low: number, high: number): number[] {
  const edge = (index: number) => (index > 0 && index < count ? index + within(random, -0.33, 0.33) : index);
  return Array.from({ length: count + 1 }, (_, index) => low + ((high - low) * edge(index)) / count);
}

const encloses = ({ planes }: Solid, point: Vec3) => planes.every((plane) => heightOver(plane, point) < -HIDDEN_DEPTH);

/** A face's normal at one of its corners, bent toward the faces that meet there. Edges stay hard, but look worn. */
function wornNormal(planes: readonly Plane[], normal: Vec3, corner: Vec3): Vec3 {
  const meeting = planes.filter((plane) => heightOver(plane, corner) > -HIDDEN_DEPTH);
  return unit(meeting.reduce((sum, plane) => along(sum, plane.normal, WEAR), normal));
}

function meshOf(solids: readonly Solid[], centre: Vec3): MeasuredMesh & { mesh: MeshData } {
  const positions: number[] = [];
  const normals: number[] = [];
  const colors: number[] = [];
  const indices: number[] = [];
  for (const { planes, shade } of solids) {
    const facets = facetsOf(planes);
    const { min, max } = boxAround(facets.flatMap(({ corners }) => corners));
    for (const { normal, corners } of facets) {
      const first = positions.length / 3;
      for (const [index, corner] of corners.entries()) {
        const light = shade * (1 - (FOOT_DARKENING * (max[1] - corner[1])) / (max[1] - min[1]));
        positions.push(...subtract(corner, centre));
        normals.push(...wornNormal(planes, normal, corner));
        colors.push(light, light, light, 1);
        if (index >= 2) indices.push(first, first + index - 1, first + index);
      }
    }
  }
  return {
    mesh: {
      positions: new Float32Array(positions),
      normals: new Float32Array(normals),
      colors: new Float32Array(colors),
      indices: new Uint32Array(indices),
    },
    hides: ([x, y, z]) => solids.some((solid) => encloses(solid, [x + centre[0], y + centre[1], z + centre[2]])),
  };
}

/** Three levels: the pieces with their chips, the pieces alone, and a single block. */
export function carve({ pieces, loose }: Carving): InstanceShape {
  const whole = pieces.map(({ planes, chips, shade }) => ({ planes: [...planes, ...chips], shade }));
  const { min, max } = boxAround(whole.flatMap(({ planes }) => cornersOf(planes)));
  const [full, ...coarser] = [whole, pieces, loose ? pieces.slice(0, 1) : [blockAround(whole)]].map((solids) =>
    meshOf(solids, between(min, max, 0.5)),
  );
  const levels = [{ mesh: full.mesh, error: 0 }];
  for (const level of coarser) {
    const finer = levels[levels.length - 1];
    if (level.mesh.indices.length >= finer.mesh.indices.length) continue;
    levels.push({ mesh: level.mesh, error: Math.max(finer.error, levelError(full, level)) });
  }
  return { levels };
}
