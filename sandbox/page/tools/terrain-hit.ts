import type { GroundQueries, Ray, RayHit } from 'scarp';
import { raycastField } from 'scarp/terrain';

/** Where a ray of unit direction meets the terrain, through any cliffs and rocks. */
export function terrainHit({ field, pages, detail }: GroundQueries, ray: Ray): RayHit | null {
  if (detail) return detail.raycast({ maxDistance: Infinity, ...ray });
  return field ? raycastField(field, ray) : (pages?.raycast({ maxDistance: Infinity, ...ray }) ?? null);
}
