import { NavAgent } from '../../../components/navigation.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { Parent, Transform } from '../../../components/transform.js';
import type { World } from '../../../engine/ecs/world.js';

/** Calls `visit` with where each agent is in the world, and with its target, or its own place again if it has none. */
export type Trips = (visit: (x: number, z: number, goalX: number, goalZ: number) => void) => void;

const matrix = new Float64Array(16);

export function tripsIn(world: World): Trips {
  return (visit) => {
    const { position } = world.columns(Transform);
    const { target } = world.columns(NavAgent);
    const parents = world.columns(Parent).entity;
    for (const entity of world.query(NavAgent)) {
      const x = parents[entity] ? worldMatrixOf(world, entity, matrix)[12] : position[3 * entity];
      const z = parents[entity] ? matrix[14] : position[3 * entity + 2];
      if (!Number.isFinite(x + z)) continue;
      const hasTarget = Number.isFinite(target[3 * entity] + target[3 * entity + 2]);
      visit(x, z, hasTarget ? target[3 * entity] : x, hasTarget ? target[3 * entity + 2] : z);
    }
  };
}
