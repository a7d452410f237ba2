import type { Entity } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import type { Region, Vec2 } from '../engine/math/types.js';
import { worldMatrixOf } from './pose.js';

/** Stands for "no limit" in a region that must survive JSON. */
const FAR_METRES = 1e9;
const matrix = new Float64Array(16);

/** A rectangle centred on an entity. A side of zero has no limit. */
export function regionAbout(world: World, entity: Entity, size: Vec2): Region {
  worldMatrixOf(world, entity, matrix);
  const [halfX, halfZ] = size.map((side) => Math.abs(side) / 2 || FAR_METRES);
  return { minX: matrix[12] - halfX, minZ: matrix[14] - halfZ, maxX: matrix[12] + halfX, maxZ: matrix[14] + halfZ };
}
