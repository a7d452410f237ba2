import { mat3, mat4, vec3 } from 'gl-matrix';
import { type GroundHit, raycastInstances, raycastMesh, type SurfaceHit } from '../../assets/world/raycast.js';
import { Ground, GroundPart } from '../../components/ground.js';
import { InstancedMesh, Mesh } from '../../components/mesh.js';
import { worldMatrixOf } from '../../components/pose.js';
import { type ScreenPoint, screenRay } from '../../components/projection.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Entity, EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import { without } from '../../engine/ecs/query.js';
import type { World } from '../../engine/ecs/world.js';
import { pointAlong, type Ray, type RayHit } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import { posedMeshOf } from './posed-mesh.js';

/** What `pick` found under a point of the picture. */
export interface Picked extends RayHit {
  /** The entity whose `Mesh` or `InstancedMesh` was hit, or null for the ground. */
  readonly entity: EntityHandle | null;
  /** For an `InstancedMesh`, which of its instances was hit, from 0. */
  readonly instance?: number;
  readonly surface: 'mesh' | GroundHit['surface'];
}

/** What `pick` may find. */
export interface PickOptions {
  /** The ray passes through the entities for which this is false. */
  readonly filter?: (entity: Entity) => boolean;
}

const inverse = new Float64Array(16);
const linear = new Float64Array(9);

const OPTIONS = is.object<PickOptions>({ filter: is.function });

/** The nearest visible `Mesh` or `InstancedMesh`, or the ground, at a place in the picture, such as `Input.pointer`. */
export function pick(world: World, camera: EntityRef, at: ScreenPoint, options: PickOptions = {}): Picked | null {
  check('pick()', options, OPTIONS);
  const { filter } = options;
  const ray = { ...screenRay(world, camera, at), maxDistance: Infinity };
  const ground = world.resource(Ground).raycast(ray);
  let nearest: Picked | null = ground && { ...ground, entity: null };
  const matrix = new Float64Array(16);

  function search(
    component: typeof Mesh | typeof InstancedMesh,
    meet: (entity: Entity, ray: Required<Ray>) => SurfaceHit | null,
  ): void {
    const { visible, fade } = component === Mesh ? world.columns(Mesh) : world.columns(InstancedMesh);
    for (const entity of world.query(component, without(GroundPart))) {
      if (!visible[entity] || fade[entity] === 0 || filter?.(entity) === false) continue;
      ray.maxDistance = nearest?.distance ?? Infinity;
      const posed = component === Mesh ? posedMeshOf(world, entity) : undefined;
      const hit = raycastPlaced(worldMatrixOf(world, posed?.space ?? entity, matrix), ray, (local) => {
        if (!posed) return meet(entity, local);
        const mesh = posed.near(local);
        return mesh && raycastMesh(mesh, local);
      });
      if (hit) nearest = { ...hit, entity: world.handle(entity), surface: 'mesh' };
    }
  }

  const { geometry } = world.columns(Mesh);
  const { instances, shapes } = world.columns(InstancedMesh);
  search(Mesh, (entity, local) => geometry[entity] && raycastMesh(geometry[entity], local));
  search(InstancedMesh, (entity, local) => raycastInstances(instances[entity], shapes[entity], local));
  return nearest;
}

/** Carries the ray into an entity's own space for `meet`, and the hit back out. */
function raycastPlaced(
  matrix: Float64Array,
  ray: Required<Ray>,
  meet: (ray: Required<Ray>) => SurfaceHit | null,
): RayHit | null {
  if (!mat4.invert(inverse, matrix)) return null;
  mat3.fromMat4(linear, inverse);
  const origin = vec3.transformMat4([0, 0, 0], ray.origin, inverse) as unknown as Vec3;
  const stretched = vec3.transformMat3([0, 0, 0], ray.direction, linear);
  const unitsPerMetre = vec3.length(stretched);
  const direction = vec3.normalize(stretched, stretched) as unknown as Vec3;
  const found = meet({ origin, direction, maxDistance: ray.maxDistance * unitsPerMetre });
  if (!found) return null;
  const normal = vec3.transformMat3([0, 0, 0], found.normal, mat3.transpose(linear, linear));
  const [x, y, z] = vec3.normalize(normal, normal);
  const distance = found.distance / unitsPerMetre;
  return { ...found, distance, point: pointAlong(ray, distance), normal: [x, y, z] };
}
