import type { Entity } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import { DirectionalLight } from './lights.js';
import { TimeOfDay } from './weather.js';

/** The `DirectionalLight` that casts shadows and that the sky follows: the one with a `TimeOfDay`, or else the first. */
export function sunOf(world: World): Entity | undefined {
  return world.query(TimeOfDay)[0] ?? world.query(DirectionalLight)[0];
}
