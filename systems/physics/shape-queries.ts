// Casts a shape at entities' colliders, and finds those that it overlaps.
import type * as Rapier from '@dimforge/rapier3d-compat';
import { vec3 } from 'gl-matrix';
import type { PhysicsHit } from '../../components/physics.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { pointAlong, type Ray } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { Probe } from './query-shape.js';
import { accepts, FARTHEST_METRES, type RayFilter, startNear } from './raycast.js';
import { type Space, vectorAt, ZERO } from './space.js';

const NO_FILTERS = [undefined, undefined, undefined, undefined] as const;
const listOf = ({ x, y, z }: Rapier.Vector): Vec3 => [x, y, z];

export function castAtColliders(
  spaces: Iterable<Space>,
  probe: Probe,
  ray: Required<Ray>,
  filter: RayFilter,
): PhysicsHit | null {
  let nearest: PhysicsHit | null = null;
  for (const space of spaces) {
    const start = startNear(space, ray, probe.reach);
    const reach = (): number => Math.min((nearest?.distance ?? ray.maxDistance) - start, FARTHEST_METRES);
    if (!(reach() >= 0)) continue;
    const [from, velocity, shape] = [
      space.local(pointAlong(ray, start)),
      vectorAt(ray.direction),
      probe.shapeFor(space.rapier),
    ];
    const isWanted = (collider: Rapier.Collider): boolean => accepts(space, collider, filter);
    const first = space.world.castShape(
      from,
      probe.rotation,
      velocity,
      shape,
      0,
      reach(),
      false,
      ...NO_FILTERS,
      isWanted,
    );
    for (const collider of [...(first ? [first.collider] : []), ...[...space.unstepped].filter(isWanted)]) {
      const hit = collider.castShape(ZERO, shape, from, probe.rotation, velocity, 0, reach(), false);
      if (!hit) continue;
      // Rapier gives both in the collider's own space.
      const { x, y, z, w } = collider.rotation();
      const [point, normal] = [hit.witness1, hit.normal1].map(
        (own) => vec3.transformQuat([0, 0, 0], listOf(own), [x, y, z, w]) as Vec3,
      );
      vec3.add(point as vec3, vec3.add([0, 0, 0], point, listOf(collider.translation())), space.origin);
      nearest = { entity: space.partOf(collider).entity, distance: start + hit.time_of_impact, point, normal };
    }
  }
  return nearest;
}

/** In the order of their entities. */
export function overlapColliders(
  spaces: Iterable<Space>,
  probe: Probe,
  position: Vec3,
  filter: RayFilter,
): EntityHandle[] {
  const found = new Set<EntityHandle>();
  for (const space of spaces) {
    if (vec3.distance(space.origin, position) > space.radius + probe.reach) continue;
    const [at, shape] = [space.local(position), probe.shapeFor(space.rapier)];
    const take = (collider: Rapier.Collider): boolean => {
      if (accepts(space, collider, filter)) found.add(space.partOf(collider).entity as EntityHandle);
      return true;
    };
    space.world.intersectionsWithShape(at, probe.rotation, shape, take);
    for (const collider of space.unstepped) if (collider.intersectsShape(shape, at, probe.rotation)) take(collider);
  }
  return [...found].sort((a, b) => a.entity - b.entity);
}
