// Each shape is centred on the origin, with normals and UVs. Make one once and share it, so that it is drawn instanced.

import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import { cosDegrees, sinDegrees } from '../../engine/math/trig.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import type { MeshData } from './mesh.js';

/** The size of a sphere. */
export interface SphereOptions {
  /** Default: 0.5. */
  readonly radius?: number;
  /** Sides round the Y axis. Default: 32. */
  readonly segments?: number;
}

/** The size of a cylinder or a capsule. */
export interface CylinderOptions extends SphereOptions {
  /** From end to end along Y, a capsule's caps included. Default: 1 for a cylinder, and 2 for a capsule. */
  readonly height?: number;
}

const MAX_SEGMENTS = 1024;
const isLength = is.number({ above: 0 });
/** A sphere takes a height too, so that a game may give one object to all the round shapes. */
const ROUND_OPTIONS = is.object<CylinderOptions>({
  radius: isLength,
  height: isLength,
  segments: is.integer({ min: 3, max: MAX_SEGMENTS }),
});

/** Each face's outward normal, and the directions of its texture's right and top edges. */
const FACES = {
  top: { normal: [0, 1, 0], right: [1, 0, 0], up: [0, 0, -1] },
  bottom: { normal: [0, -1, 0], right: [1, 0, 0], up: [0, 0, 1] },
  east: { normal: [1, 0, 0], right: [0, 0, -1], up: [0, 1, 0] },
  west: { normal: [-1, 0, 0], right: [0, 0, 1], up: [0, 1, 0] },
  south: { normal: [0, 0, 1], right: [1, 0, 0], up: [0, 1, 0] },
  north: { normal: [0, 0, -1], right: [-1, 0, 0], up: [0, 1, 0] },
} as const;
type Face = (typeof FACES)[keyof typeof FACES];
const FACE_UVS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
] as const;

/** A circle on a shape that is round about Y. `latitude` is the tilt of its normals above level, in degrees. */
interface Ring {
  readonly radius: number;
  readonly y: number;
  readonly latitude: number;
}

/** A box centred on the origin, with hard edges. */
export function boxMesh(options: { readonly size?: Vec3 } = {}): MeshData {
  check('boxMesh()', options, is.object({ size: is.vector(3, { above: 0 }) }));
  const { size = [1, 1, 1] } = options;
  return facesOfBox(Object.values(FACES), size);
}

/** A rectangle along X and Z that faces up. */
export function planeMesh(options: { readonly size?: Vec2 } = {}): MeshData {
  check('planeMesh()', options, is.object({ size: is.vector(2, { above: 0 }) }));
  const { size = [1, 1] } = options;
  return facesOfBox([FACES.top], [size[0], 0, size[1]]);
}

/** A sphere centred on the origin, with its poles on the Y axis. */
export function sphereMesh(options: SphereOptions = {}): MeshData {
  check('sphereMesh()', options, ROUND_OPTIONS);
  const { radius = 0.5, segments = 32 } = options;
  return capsuleMesh({ radius, segments, height: 2 * radius });
}

/** An upright capsule centred on the origin. Its height includes the caps. */
export function capsuleMesh(options: CylinderOptions = {}): MeshData {
  check('capsuleMesh()', options, ROUND_OPTIONS);
  const { radius = 0.5, height = 2, segments = 32 } = options;
  if (height < 2 * radius) throw new ScarpError('bad-usage', "A capsule's height must be at least twice its radius.");
  const steps = Math.ceil(segments / 4);
  const dome = (firstLatitude: number, centre: number): Ring[] =>
    Array.from({ length: steps + 1 }, (_, step) => {
      const latitude = firstLatitude - (90 * step) / steps;
      const ringRadius = Math.abs(latitude) === 90 ? 0 : radius * cosDegrees(latitude);
      return { radius: ringRadius, y: centre + radius * sinDegrees(latitude), latitude };
    });
  return revolve([...dome(90, height / 2 - radius), ...dome(0, radius - height / 2)], segments);
}

/** An upright, closed cylinder centred on the origin. */
export function cylinderMesh(options: CylinderOptions = {}): MeshData {
  check('cylinderMesh()', options, ROUND_OPTIONS);
  const { radius = 0.5, height = 1, segments = 32 } = options;
  const y = height / 2;
  const rings = [
    { radius: 0, y, latitude: 90 },
    { radius, y, latitude: 90 },
    { radius, y, latitude: 0 },
    { radius, y: -y, latitude: 0 },
    { radius, y: -y, latitude: -90 },
    { radius: 0, y: -y, latitude: -90 },
  ];
  return revolve(rings, segments);
}

function facesOfBox(faces: readonly Face[], size: Vec3): MeshData {
  const corner = ({ normal, right, up }: Face, [u, v]: Vec2): number[] =>
    size.map((length, axis) => length * (normal[axis] / 2 + (u - 0.5) * right[axis] + (0.5 - v) * up[axis]));
  return toMesh({
    positions: faces.flatMap((face) => FACE_UVS.flatMap((uv) => corner(face, uv))),
    normals: faces.flatMap((face) => FACE_UVS.flatMap(() => face.normal)),
    uvs: faces.flatMap(() => FACE_UVS.flat()),
    indices: faces.flatMap((_, face) => [0, 2, 1, 1, 2, 3].map((index) => 4 * face + index)),
  });
}

/** Joins rings, given from the top down. V runs along the outline by length. */
function revolve(rings: readonly Ring[], segments: number): MeshData {
  const gaps = rings.map((ring, at) => (at === 0 ? 0 : distance(rings[at - 1], ring)));
  const outline = gaps.reduce((sum, gap) => sum + gap);
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  let travelled = 0;
  for (const [at, { radius, y, latitude }] of rings.entries()) {
    travelled += gaps[at];
    for (let segment = 0; segment <= segments; segment++) {
      const x = sinDegrees((360 * (segment % segments)) / segments);
      const z = cosDegrees((360 * (segment % segments)) / segments);
      const below = positions.length / 3;
      const above = below - segments - 1;
      positions.push(radius * x, y, radius * z);
      normals.push(cosDegrees(latitude) * x, sinDegrees(latitude), cosDegrees(latitude) * z);
      uvs.push(segment / segments, travelled / outline);
      if (gaps[at] === 0 || segment === segments) continue;
      if (rings[at - 1].radius > 0) indices.push(above, below, above + 1);
      if (radius > 0) indices.push(above + 1, below, below + 1);
    }
  }
  return toMesh({ positions, normals, uvs, indices });
}

function toMesh(lists: Record<'positions' | 'normals' | 'uvs' | 'indices', readonly number[]>): MeshData {
  const [positions, normals, uvs] = [lists.positions, lists.normals, lists.uvs].map((list) => new Float32Array(list));
  return { positions, normals, uvs, indices: new Uint32Array(lists.indices) };
}

function distance(from: Ring, to: Ring): number {
  const across = to.radius - from.radius;
  const down = to.y - from.y;
  return Math.sqrt(across * across + down * down);
}
