import { raycastField } from '../assets/terrain/raycast.js';
import type { GroundHit } from '../assets/world/raycast.js';
import type { World } from '../engine/ecs/world.js';
import type { Ray } from '../engine/math/ray.js';
import { Ground, GroundDetail } from './ground.js';

/** Where a ray first meets the terrain, a cliff or a rock. Without streaming, there are only the heights in `Ground`. */
export function raycastGround(world: World, ray: Ray): GroundHit | null {
  const { source } = world.resource(GroundDetail);
  if (source) return source.raycast(ray);
  const { field } = world.resource(Ground);
  const hit = field && raycastField(field, ray);
  return hit && { ...hit, surface: 'terrain' };
}
