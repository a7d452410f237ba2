import { parentOf } from '../../../components/pose.js';
import type { ComponentType } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';

/** The nearest entity, at or above a model's root, that has one of some components. */
export function carrierOf(world: World, root: Entity, components: readonly ComponentType[]): Entity | undefined {
  for (let entity: Entity | undefined = root; entity !== undefined; entity = parentOf(world, entity)) {
    for (const component of components) if (world.has(entity, component)) return entity;
  }
  return undefined;
}
