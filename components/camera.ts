import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { Entity } from '../engine/ecs/handle.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import type { World } from '../engine/ecs/world.js';
import { Transform } from './transform.js';

/** Looks along its -Z. The first active camera is the one that is drawn, and that the world streams in for. */
export const Camera = defineComponent(
  'Camera',
  {
    active: field.boolean(true),
    projection: field.choice(['perspective', 'orthographic']),
    /** A perspective camera's vertical field of view, in degrees. */
    fieldOfView: field.angle(55, { min: 0.01, max: 179 }),
    /** The metres that an orthographic camera sees from top to bottom. */
    viewHeight: field.number(100, { min: 1e-6, unit: 'm' }),
    near: field.number(0.1, { min: 0, unit: 'm' }),
    /** Only an orthographic camera has a far plane. */
    far: field.number(10_000, { min: 0, unit: 'm' }),
  },
  { requires: [Transform] },
);

/** The camera that is drawn, and that the world streams in for. */
export function activeCamera(world: World): Entity | undefined {
  const { active } = world.store(Camera);
  return world.query(Camera).find((entity) => active[entity] === 1);
}

/** The size of the picture in pixels. The renderer keeps it current; without one, a game may set it. */
export const Viewport = defineResource('Viewport', { create: () => ({ width: 1280, height: 720 }) });

/** The picture is about to jump, so nothing of earlier frames should be kept. Large jumps are noticed without it. */
export const CameraCut = defineEvent('CameraCut');
