import { mat3, mat4, vec3 } from 'gl-matrix';
import type { MeshData } from '../../assets/geometry/mesh.js';
import { type GroundHit, meetMesh } from '../../assets/world/raycast.js';
import { GroundPart } from '../../components/ground.js';
import { raycastGround } from '../../components/ground-ray.js';
import { Mesh } from '../../components/mesh.js';
import { worldMatrixOf } from '../../components/pose.js';
import type { Entity, EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import { without } from '../../engine/ecs/query.js';
import type { World } from '../../engine/ecs/world.js';
import { pointAlong, type Ray, type RayHit } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import { type ScreenPoint, screenRay } from './projection.js';

/** What lies under a point of the picture. */
export interface Picked extends RayHit {
  /** The entity whose `Mesh` was hit, or null for the ground. */
  readonly entity: EntityHandle | null;
  readonly surface: 'mesh' | GroundHit['surface'];
}

/** What `pick` may find. */
export interface PickOptions {
  /** The ray passes through the entities for which this is false. */
  readonly filter?: (entity: Entity) => boolean;
}

const inverse = new Float64Array(16);
const linear = new Float64Array(9);

/** The nearest visible `Mesh`, or the ground, at a place in the picture, such as `Input.pointer`. */
export function pick(world: World, camera: EntityRef, at: ScreenPoint, { filter }: PickOptions = {}): Picked | null {
  const ray = { ...screenRay(world, camera, at), maxDistance: Infinity };
  const ground = raycastGround(world, ray);
  let nearest: Picked | null = ground && { ...ground, entity: null };
  const { geometry, visible, fade } = world.store(Mesh);
  const matrix = new Float64Array(16);
  for (const entity of world.query(Mesh, without(GroundPart))) {
    const mesh = geometry[entity];
    if (!mesh || !visible[entity] || fade[entity] === 0 || filter?.(entity) === false) continue;
    ray.maxDistance = nearest?.distance ?? Infinity;
    const hit = meetPlacedMesh(mesh, worldMatrixOf(world, entity, matrix), ray);
    if (hit) nearest = { ...hit, entity: world.handle(entity), surface: 'mesh' };
  }
  return nearest;
}

/** The ray is carried into the mesh's own space, where its direction is no longer of unit length but distances hold. */
function meetPlacedMesh(mesh: MeshData, matrix: Float64Array, ray: Required<Ray>): RayHit | null {
  if (!mat4.invert(inverse, matrix)) return null;
  mat3.fromMat4(linear, inverse);
  const origin = vec3.transformMat4([0, 0, 0], ray.origin, inverse) as unknown as Vec3;
  const direction = vec3.transformMat3([0, 0, 0], ray.direction, linear) as unknown as Vec3;
  const meeting = meetMesh(mesh, { origin, direction, maxDistance: ray.maxDistance });
  if (!meeting) return null;
  const normal = vec3.transformMat3([0, 0, 0], meeting.normal, mat3.transpose(linear, linear));
  const [x, y, z] = vec3.normalize(normal, normal);
  return { distance: meeting.distance, point: pointAlong(ray, meeting.distance), normal: [x, y, z] };
}
