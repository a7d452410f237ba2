import { quat, vec3 } from 'gl-matrix';
import { pointAlong, type Ray, type RayHit, raySpanInBox, rayToTriangle } from '../../engine/math/ray.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { type Box, boxOfTriangles, radiusOf } from '../geometry/bounds.js';
import { INSTANCE, type InstanceShape } from '../geometry/instances.js';
import type { MeshData } from '../geometry/mesh.js';
import type { Chunk, LoadedContent } from './chunk.js';

/** Where a ray met terrain, a cliff or a rock. */
export interface GroundHit extends RayHit {
  readonly surface: 'terrain' | 'cliff' | 'rock';
}

export type Meeting = Omit<RayHit, 'point'>;

/** Triangles that follow each other lie near each other, so boxes round ever shorter runs of them spare most tests. */
interface Run {
  /** Places in the mesh's indices. */
  readonly from: number;
  readonly to: number;
  readonly box: Box;
  /** Made when a ray first enters the box. */
  halves?: readonly Run[];
}

const SHORTEST_RUN_INDICES = 3 * 24;
const wholeRuns = new WeakMap<MeshData, Run>();

function runOf({ positions, indices }: MeshData, from: number, to: number): Run {
  return { from, to, box: boxOfTriangles(positions, indices.subarray(from, to)), halves: undefined };
}

/** The normal that it gives is not of unit length. */
export function meetMesh(mesh: MeshData, ray: Required<Ray>): Meeting | null {
  const { positions, indices } = mesh;
  let distance = Infinity;
  let nearest = -1;
  function search(run: Run): void {
    const { from, to, box } = run;
    const [enter, leave] = raySpanInBox(ray, box.min, box.max);
    if (enter > leave || enter > distance) return;
    if (to - from > SHORTEST_RUN_INDICES) {
      const middle = 3 * Math.floor((from + to) / 6);
      run.halves ??= [runOf(mesh, from, middle), runOf(mesh, middle, to)];
      for (const half of run.halves) search(half);
      return;
    }
    for (let at = from; at < to; at += 3) {
      const found = rayToTriangle(ray, positions, indices[at], indices[at + 1], indices[at + 2]);
      if (found >= distance) continue;
      distance = found;
      nearest = at;
    }
  }
  if (!wholeRuns.has(mesh)) wholeRuns.set(mesh, runOf(mesh, 0, indices.length));
  search(wholeRuns.get(mesh) as Run);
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
function meetInstance(instance: Float32Array, shape: InstanceShape, ray: Required<Ray>): Meeting | null {
  const rotation = instance.subarray(INSTANCE.rotation, INSTANCE.rotation + 4);
  const scale = instance.subarray(INSTANCE.scale, INSTANCE.scale + 3);
  const inverse = quat.conjugate([0, 0, 0, 1], rotation);
  const toShape = (vector: vec3 | Vec3): Vec3 => {
    const [x, y, z] = vec3.transformQuat([0, 0, 0], vector, inverse);
    return [x / scale[0], y / scale[1], z / scale[2]];
  };
  const origin = toShape(vec3.subtract([0, 0, 0], ray.origin, instance));
  const meeting = meetMesh(shape.levels[0].mesh, { ...ray, origin, direction: toShape(ray.direction) });
  if (!meeting) return null;
  const [x, y, z] = vec3.transformQuat([0, 0, 0], vec3.divide([0, 0, 0], meeting.normal, scale), rotation);
  return { distance: meeting.distance, normal: [x, y, z] };
}

/** The nearest of a batch of instances on a ray of unit direction, and its place in the batch. */
export function meetInstances(
  instances: Float32Array,
  shapes: readonly InstanceShape[],
  ray: Required<Ray>,
): (Meeting & { instance: number }) | null {
  let nearest: (Meeting & { instance: number }) | null = null;
  for (let at = 0; at < instances.length; at += INSTANCE.stride) {
    const shape = shapes[instances[at + INSTANCE.shape]];
    if (!passesNear(ray, instances, at, shape)) continue;
    const maxDistance: number = nearest?.distance ?? ray.maxDistance;
    const meeting = meetInstance(instances.subarray(at), shape, { ...ray, maxDistance });
    if (meeting) nearest = { ...meeting, instance: at / INSTANCE.stride };
  }
  return nearest;
}

interface Surfaces {
  readonly terrain: boolean;
  /** Cliffs and rocks. */
  readonly dressing: boolean;
}

/** Where a ray of unit direction first meets some of the surfaces of some chunks. */
export function raycastChunks(
  chunks: readonly Chunk<LoadedContent>[],
  ray: Required<Ray>,
  surfaces: Surfaces,
): GroundHit | null {
  return chunks.reduce<GroundHit | null>((nearest, { info, content }) => {
    const shortened = { ...ray, maxDistance: nearest?.distance ?? ray.maxDistance };
    const [enter, leave] = raySpanInBox(shortened, info.box.min, info.box.max);
    return (enter <= leave ? raycastChunk(content, shortened, surfaces) : null) ?? nearest;
  }, null);
}

function raycastChunk(content: LoadedContent, ray: Required<Ray>, surfaces: Surfaces): GroundHit | null {
  const { origin, terrain, cliffs, rocks, art } = content;
  const start: Vec3 = [ray.origin[0] - origin[0], ray.origin[1] - origin[1], ray.origin[2] - origin[2]];
  const local = { ...ray, origin: start };
  let hit: GroundHit | null = null;
  const take = (meeting: Meeting | null, surface: GroundHit['surface']): void => {
    if (!meeting) return;
    const [x, y, z] = vec3.normalize([0, 0, 0], meeting.normal);
    hit = { point: pointAlong(ray, meeting.distance), normal: [x, y, z], distance: meeting.distance, surface };
    local.maxDistance = meeting.distance;
  };
  if (surfaces.terrain) take(meetMesh(terrain, local), 'terrain');
  if (!surfaces.dressing) return hit;
  for (const { mesh } of cliffs) take(meetMesh(mesh, local), 'cliff');
  for (const { instances, art: name } of rocks) take(meetInstances(instances, art[name].shapes, local), 'rock');
  return hit;
}
