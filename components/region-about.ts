import { FAR_METRES } from '../assets/terrain/waters.js';
import type { Entity } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import type { Region, Vec2 } from '../engine/math/types.js';
import { worldMatrixOf } from './pose.js';

const matrix = new Float64Array(16);

/** A rectangle centred on an entity. A side of zero has no limit. */
export function regionAbout(world: World, entity: Entity, size: Vec2): Region {
  worldMatrixOf(world, entity, matrix);
  const [[minX, maxX], [minZ, maxZ]] = size.map((side, axis) => {
    const [middle, half] = [matrix[12 + 2 * axis], Math.abs(side) / 2];
    return half > 0 ? [middle - half, middle + half] : [-FAR_METRES, FAR_METRES];
  });
  return { minX, minZ, maxX, maxZ };
}
