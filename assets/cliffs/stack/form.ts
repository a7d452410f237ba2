import type { Vec3 } from '../../../engine/math/types.js';
import { boxAround } from '../../geometry/bounds.js';
import type { MeshData } from '../../geometry/mesh.js';
import { lineMeets, type Triangle, trianglesOf } from './triangles.js';
import { dot, type Frame, subtract, toFrame } from './vector.js';

/** What a rock is used for. */
export type Role = 'buttress' | 'block' | 'filler' | 'boulder' | 'rubble';

/** A form's front is known at this many points each way. */
const FRONT_SAMPLES = 6;
const NO_ROCK = -1;

/**
 * One way to stand a shape in a slot, whose x runs along the face, y up it and z out of it.
 * Points are in the slot's unit box, from -0.5 to 0.5.
 */
export interface RockForm {
  readonly shape: number;
  readonly roles: readonly Role[];
  /** The slot's axes in the shape's space. Each lies along one of the shape's own, so that scales carry over. */
  readonly axes: Frame;
  /** The shape's own size along the slot's axes. */
  readonly size: Vec3;
  /** The vertices that reach farthest toward each face, edge and corner of the box. */
  readonly extremes: readonly Vec3[];
  /** The z of the front and of the back, in rows from the bottom. */
  readonly front: readonly number[];
  readonly back: readonly number[];
  /** The z at the bottom and at the top of a plane fitted to the front. They differ when the rock steps back. */
  readonly foot: number;
  readonly brow: number;
  /** How much of the box's outline the rock fills, seen from the front. */
  readonly fill: number;
}

const STEPS = [-1, 0, 1];
const DIRECTIONS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z): Vec3 => [x, y, z]))).filter(
  (direction) => dot(direction, direction) > 0,
);

const sampleAt = (index: number): number => (index + 0.5) / FRONT_SAMPLES - 0.5;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** How far the rock reaches along z, or against it, at each sample. */
function reachOf(triangles: readonly Triangle[], side: 1 | -1): number[] {
  return Array.from({ length: FRONT_SAMPLES * FRONT_SAMPLES }, (_, index) => {
    const from: Vec3 = [sampleAt(index % FRONT_SAMPLES), sampleAt(Math.floor(index / FRONT_SAMPLES)), 0];
    let front = NO_ROCK;
    for (const triangle of triangles) {
      const z = lineMeets(triangle, from, [0, 0, side]);
      if (z > front) front = z;
    }
    return front;
  });
}

/** Measures a mesh whose bounding box is centred on its origin. */
export function formOf(mesh: MeshData, use: Pick<RockForm, 'shape' | 'roles' | 'axes'>): RockForm {
  const turned = trianglesOf(mesh).map((triangle) => triangle.map((point) => toFrame(use.axes, point)));
  const { min, max } = boxAround(turned.flat());
  const size = subtract(max, min);
  const toBox = ([x, y, z]: Vec3): Vec3 => [x / size[0], y / size[1], z / size[2]];
  const triangles = turned.map(([a, b, c]): Triangle => [toBox(a), toBox(b), toBox(c)]);
  const points = triangles.flat();
  const farthest = DIRECTIONS.map((direction) =>
    points.reduce((best, point) => (dot(point, direction) > dot(best, direction) ? point : best)),
  );
  const front = reachOf(triangles, 1);
  const solid = (samples: number[]) => samples.filter((z) => z > NO_ROCK);
  const lower = mean(solid(front.slice(0, front.length / 2))) || 0;
  const upper = mean(solid(front.slice(front.length / 2))) || 0;
  return {
    ...use,
    size,
    extremes: [...new Set(farthest)],
    front,
    back: reachOf(triangles, -1).map((reach) => -reach),
    foot: lower + (lower - upper) / 2,
    brow: upper - (lower - upper) / 2,
    fill: solid(front).length / front.length,
  };
}

/** Whether a point of the unit box lies between the form's front and its back. */
export function formHolds({ front, back }: RockForm, x: number, y: number, z: number): boolean {
  if (!(Math.abs(x) < 0.5 && Math.abs(y) < 0.5)) return false;
  const sample = Math.floor((y + 0.5) * FRONT_SAMPLES) * FRONT_SAMPLES + Math.floor((x + 0.5) * FRONT_SAMPLES);
  return z < front[sample] && z > back[sample];
}
