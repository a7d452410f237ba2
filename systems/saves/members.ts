import { Saved } from '../../components/saved.js';
import { Parent } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';

/** The entities that are marked `Saved`, and their descendants. */
export function savedEntities(world: World): Entity[] {
  const parents = world.store(Parent).entity;
  const children = new Map<Entity, Entity[]>();
  for (const child of world.query(Parent)) {
    const parent = parents[child];
    if (!parent?.alive) continue;
    if (!children.has(parent.entity)) children.set(parent.entity, []);
    children.get(parent.entity)?.push(child);
  }
  const members = new Set(world.query(Saved));
  for (const entity of members) for (const child of children.get(entity) ?? []) members.add(child);
  return [...members];
}
