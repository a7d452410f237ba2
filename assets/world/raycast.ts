import { quat, vec3 } from 'gl-matrix';
import { pointAlong, type Ray, type RayHit, raySpanInBox, rayToTriangle } from '../../engine/math/ray.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { type Box, boxOfInstances, boxOfTriangles, radiusOf } from '../geometry/bounds.js';
import { INSTANCE, type InstanceShape } from '../geometry/instances.js';
import type { MeshData } from '../geometry/mesh.js';
import { type LoadedChunk, solidPartsOf } from './chunk.js';

/** Where a ray met the terrain, a cliff, a rock or a game's own chunk layer. */
export interface GroundHit extends RayHit {
  readonly surface: 'terrain' | 'cliff' | 'rock' | (string & {});
  /** True on terrain whose page has not loaded, which is hit as it is drawn. */
  readonly approximate?: boolean;
}

export type SurfaceHit = Omit<RayHit, 'point'>;

/**
 * Triangles or instances that follow each other lie near each other, so a bounding volume hierarchy needs only
 * to halve their list.
 */
interface BvhNode {
  readonly from: number;
  readonly to: number;
  readonly box: Box;
  /** Gives the box of a part of it. */
  readonly measure: (from: number, to: number) => Box;
  /** Made when a ray first enters the box. */
  halves?: readonly BvhNode[];
}

const LEAF_SIZE = 24;
const meshTrees = new WeakMap<MeshData, BvhNode>();
const instanceTrees = new WeakMap<Float32Array, { shapes: readonly InstanceShape[]; node: BvhNode }>();

function nodeOf(from: number, to: number, measure: BvhNode['measure']): BvhNode {
  return { from, to, measure, box: measure(from, to), halves: undefined };
}

/** Visits the members of the nodes that a ray enters. `visit` may shorten the ray. */
function search(node: BvhNode, ray: Required<Ray>, visit: (member: number) => void): void {
  const { from, to, box, measure } = node;
  const [enter, leave] = raySpanInBox(ray, box.min, box.max);
  if (enter > leave) return;
  if (to - from <= LEAF_SIZE) {
    for (let member = from; member < to; member++) visit(member);
    return;
  }
  const middle = (from + to) >> 1;
  node.halves ??= [nodeOf(from, middle, measure), nodeOf(middle, to, measure)];
  for (const half of node.halves) search(half, ray, visit);
}

function bvhOfMesh(mesh: MeshData): BvhNode {
  const { positions, indices } = mesh;
  const node =
    meshTrees.get(mesh) ??
    nodeOf(0, indices.length / 3, (from, to) => boxOfTriangles(positions, indices.subarray(3 * from, 3 * to)));
  meshTrees.set(mesh, node);
  return node;
}

function bvhOfInstances(instances: Float32Array, shapes: readonly InstanceShape[]): BvhNode {
  const known = instanceTrees.get(instances);
  if (known?.shapes === shapes) return known.node;
  const node = nodeOf(0, instances.length / INSTANCE.stride, (from, to) =>
    boxOfInstances(instances.subarray(from * INSTANCE.stride, to * INSTANCE.stride), shapes),
  );
  instanceTrees.set(instances, { shapes, node });
  return node;
}

/** The normal that it gives is not of unit length. */
export function raycastMesh(mesh: MeshData, whole: Required<Ray>): SurfaceHit | null {
  const { positions, indices } = mesh;
  const ray = { ...whole };
  let distance = Infinity;
  let nearest = -1;
  search(bvhOfMesh(mesh), ray, (triangle) => {
    const at = 3 * triangle;
    const found = rayToTriangle(ray, positions, indices[at], indices[at + 1], indices[at + 2]);
    if (found >= distance) return;
    distance = found;
    ray.maxDistance = found;
    nearest = at;
  });
  if (nearest < 0) return null;
  const [a, b, c] = Array.from(indices.subarray(nearest, nearest + 3), (at) => positions.subarray(3 * at, 3 * at + 3));
  const normal: [number, number, number] = [0, 0, 0];
  vec3.cross(normal, vec3.subtract([0, 0, 0], b, a), vec3.subtract([0, 0, 0], c, a));
  return { distance, normal };
}

/** Whether a ray of unit direction passes within an instance's bounding sphere. */
function passesNear(
  { origin, direction, maxDistance }: Required<Ray>,
  instances: Float32Array,
  at: number,
  shape: InstanceShape,
): boolean {
  const x = instances[at + INSTANCE.position] - origin[0];
  const y = instances[at + INSTANCE.position + 1] - origin[1];
  const z = instances[at + INSTANCE.position + 2] - origin[2];
  const abreast = x * direction[0] + y * direction[1] + z * direction[2];
  const along = clamp(abreast, 0, maxDistance);
  const scale = at + INSTANCE.scale;
  const radius = radiusOf(shape) * Math.max(instances[scale], instances[scale + 1], instances[scale + 2]);
  return x * x + y * y + z * z - along * (2 * abreast - along) <= radius * radius;
}

/** The ray is carried into the shape's own space, where its direction is no longer of unit length but distances hold. */
function raycastInstance(instance: Float32Array, shape: InstanceShape, ray: Required<Ray>): SurfaceHit | null {
  const rotation = instance.subarray(INSTANCE.rotation, INSTANCE.rotation + 4);
  const scale = instance.subarray(INSTANCE.scale, INSTANCE.scale + 3);
  const inverse = quat.conjugate([0, 0, 0, 1], rotation);
  const toShape = (vector: vec3 | Vec3): Vec3 => {
    const [x, y, z] = vec3.transformQuat([0, 0, 0], vector, inverse);
    return [x / scale[0], y / scale[1], z / scale[2]];
  };
  const origin = toShape(vec3.subtract([0, 0, 0], ray.origin, instance));
  const found = raycastMesh(shape.levels[0].mesh, { ...ray, origin, direction: toShape(ray.direction) });
  if (!found) return null;
  const [x, y, z] = vec3.transformQuat([0, 0, 0], vec3.divide([0, 0, 0], found.normal, scale), rotation);
  return { distance: found.distance, normal: [x, y, z] };
}

/** The nearest of a batch of instances on a ray of unit direction, and its place in the batch. */
export function raycastInstances(
  instances: Float32Array,
  shapes: readonly InstanceShape[],
  whole: Required<Ray>,
): (SurfaceHit & { instance: number }) | null {
  const ray = { ...whole };
  let nearest: (SurfaceHit & { instance: number }) | null = null;
  search(bvhOfInstances(instances, shapes), ray, (instance) => {
    const at = instance * INSTANCE.stride;
    const shape = shapes[instances[at + INSTANCE.shape]];
    const found = passesNear(ray, instances, at, shape) && raycastInstance(instances.subarray(at), shape, ray);
    if (!found) return;
    nearest = { ...found, instance };
    ray.maxDistance = found.distance;
  });
  return nearest;
}

/** Where a ray of unit direction first meets some of the surfaces of some chunks. */
export function raycastChunks(
  chunks: Iterable<LoadedChunk>,
  whole: Required<Ray>,
  meets: (surface: string) => boolean,
): GroundHit | null {
  const ray = { ...whole };
  let nearest: GroundHit | null = null;
  for (const chunk of chunks) {
    const [enter, leave] = raySpanInBox(ray, chunk.info.box.min, chunk.info.box.max);
    if (enter > leave) continue;
    const [east, up, south] = chunk.origin;
    const origin: Vec3 = [ray.origin[0] - east, ray.origin[1] - up, ray.origin[2] - south];
    for (const part of solidPartsOf(chunk)) {
      if (!meets(part.surface)) continue;
      const local = { ...ray, origin };
      const hit = 'mesh' in part ? raycastMesh(part.mesh, local) : raycastInstances(part.instances, part.shapes, local);
      if (!hit) continue;
      const [x, y, z] = vec3.normalize([0, 0, 0], hit.normal);
      nearest = {
        point: pointAlong(ray, hit.distance),
        normal: [x, y, z],
        distance: hit.distance,
        surface: part.surface,
      };
      ray.maxDistance = hit.distance;
    }
  }
  return nearest;
}
