import type * as Rapier from '@dimforge/rapier3d-compat';
import { vec3 } from 'gl-matrix';
import type { PhysicsHit } from '../../components/physics.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { pointAlong, type Ray } from '../../engine/math/ray.js';
import type { Body } from './body.js';
import { Mover } from './mover.js';
import { type Space, vectorAt } from './space.js';

export interface RayFilter {
  readonly layers: number;
  readonly triggers: boolean;
  readonly dynamic: boolean;
  readonly ignoredEntity: EntityHandle | undefined;
  readonly ignoredBody: Body | undefined;
}

/** Stands for "no limit" in Float32. */
export const FARTHEST_METRES = 1e30;

const offset = new Float64Array(3);

/** How far along a ray to start, so as to be near a space, where Float32 is exact enough. NaN if it passes by. */
export function startNear(space: Space, ray: Required<Ray>, margin = 0): number {
  const radius = space.radius + margin;
  const along = vec3.dot(vec3.subtract(offset, space.origin, ray.origin), ray.direction);
  const aside = vec3.length(vec3.scaleAndAdd(offset, offset, ray.direction, -along));
  return aside > radius || along < -radius ? Number.NaN : Math.max(0, along - radius);
}

export function accepts(space: Space, collider: Rapier.Collider, filter: RayFilter): boolean {
  const { entity, role } = space.partOf(collider);
  if (!entity?.alive || entity === filter.ignoredEntity) return false;
  const body = collider.parent()?.userData;
  if (body === filter.ignoredBody || (body instanceof Mover && !filter.dynamic)) return false;
  return (filter.triggers || role !== 'trigger') && ((collider.collisionGroups() >>> 16) & filter.layers) !== 0;
}

/** Where a ray of unit direction first meets an entity's collider. It passes through the ground. */
export function raycastColliders(spaces: Iterable<Space>, ray: Required<Ray>, filter: RayFilter): PhysicsHit | null {
  let nearest: PhysicsHit | null = null;
  for (const space of spaces) {
    const maxDistance: number = nearest?.distance ?? ray.maxDistance;
    const start = startNear(space, ray);
    if (!(start <= maxDistance)) continue;
    const rest = { origin: pointAlong(ray, start), direction: ray.direction, maxDistance: maxDistance - start };
    const hit = raycastSpace(space, rest, filter);
    if (hit) nearest = { ...hit, distance: start + hit.distance };
  }
  return nearest;
}

function raycastSpace(space: Space, ray: Required<Ray>, filter: RayFilter): PhysicsHit | null {
  const isWanted = (collider: Rapier.Collider): boolean => accepts(space, collider, filter);
  const local = new space.rapier.Ray(space.local(ray.origin), vectorAt(ray.direction));
  let reach = Math.min(ray.maxDistance, FARTHEST_METRES);
  let nearest: PhysicsHit | null = null;
  const take = (collider: Rapier.Collider, { timeOfImpact: distance, normal }: Rapier.RayIntersection): void => {
    const { entity } = space.partOf(collider);
    nearest = { entity, distance, point: pointAlong(ray, distance), normal: [normal.x, normal.y, normal.z] };
    reach = distance;
  };

  const found = space.world.castRayAndGetNormal(
    local,
    reach,
    true,
    undefined,
    undefined,
    undefined,
    undefined,
    isWanted,
  );
  if (found) take(found.collider, found);
  for (const collider of space.unstepped) {
    const hit = isWanted(collider) && collider.castRayAndGetNormal(local, reach, true);
    if (hit) take(collider, hit);
  }
  return nearest;
}
