import type { Vec3 } from '../../engine/math/types.js';
import { INSTANCE, type InstanceShape } from './instances.js';

/** A box along the axes, by its lowest and highest corner. */
export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

type Corner = [number, number, number];

function emptyBox(): { min: Corner; max: Corner } {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

export function boxAround(points: Iterable<Vec3>, margin = 0): Box {
  const { min, max } = emptyBox();
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], point[axis] - margin);
      max[axis] = Math.max(max[axis], point[axis] + margin);
    }
  }
  return { min, max };
}

export function boxOfBoxes(boxes: readonly Box[]): Box {
  const { min, max } = emptyBox();
  for (const box of boxes) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], box.min[axis]);
      max[axis] = Math.max(max[axis], box.max[axis]);
    }
  }
  return { min, max };
}

export function boxOfPositions(positions: ArrayLike<number>): Box {
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    // Few points move a bound, and comparing costs less than Math.min, which deals with NaN and -0.
    if (!(x > minX)) minX = Math.min(minX, x);
    if (!(y > minY)) minY = Math.min(minY, y);
    if (!(z > minZ)) minZ = Math.min(minZ, z);
    if (!(x < maxX)) maxX = Math.max(maxX, x);
    if (!(y < maxY)) maxY = Math.max(maxY, y);
    if (!(z < maxZ)) maxZ = Math.max(maxZ, z);
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

export function movedBy({ min, max }: Box, [x, y, z]: Vec3): Box {
  return { min: [min[0] + x, min[1] + y, min[2] + z], max: [max[0] + x, max[1] + y, max[2] + z] };
}

export function boxOfTriangles(positions: Float32Array, indices: Uint32Array): Box {
  const { min, max } = emptyBox();
  for (let at = 0; at < indices.length; at++) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[3 * indices[at] + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

const radii = new WeakMap<InstanceShape, number>();

/** The farthest that a shape reaches from its own origin. */
export function radiusOf(shape: InstanceShape): number {
  const known = radii.get(shape);
  if (known !== undefined) return known;
  const { positions } = shape.levels[0].mesh;
  let squared = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const [x, y, z] = positions.subarray(at, at + 3);
    squared = Math.max(squared, x * x + y * y + z * z);
  }
  radii.set(shape, Math.sqrt(squared));
  return Math.sqrt(squared);
}

export function boxOfInstances(instances: Float32Array, shapes: readonly InstanceShape[]): Box {
  const { min, max } = emptyBox();
  for (let at = 0; at < instances.length; at += INSTANCE.stride) {
    const scale = at + INSTANCE.scale;
    const largest = Math.max(instances[scale], instances[scale + 1], instances[scale + 2]);
    const radius = largest * radiusOf(shapes[instances[at + INSTANCE.shape]]);
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], instances[at + INSTANCE.position + axis] - radius);
      max[axis] = Math.max(max[axis], instances[at + INSTANCE.position + axis] + radius);
    }
  }
  return { min, max };
}
