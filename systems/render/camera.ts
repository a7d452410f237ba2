import { vec3 } from 'gl-matrix';
import { Camera } from '../../components/camera.js';
import { WorldMatrices } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import type { Frustum } from './view.js';

const NEAREST_METRES = 1e-4;
/** A camera that turns or travels this much in one frame has cut. */
const CUT = { cosine: Math.cos(30 * RADIANS_PER_DEGREE), metres: 50 };

/** The entity's scale is ignored. */
export function cameraFrustum(world: World, entity: Entity, width: number, height: number): Frustum {
  const { projection, fieldOfView, viewHeight, near, far } = world.get(entity, Camera);
  const { matrices } = world.resource(WorldMatrices);
  const column = (index: number): vec3 => matrices.slice(16 * entity + 4 * index, 16 * entity + 4 * index + 3);
  const forward = vec3.normalize([0, 0, 0], vec3.negate([0, 0, 0], column(2)));
  const right = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], forward, column(1)));
  const perspective = projection === 'perspective';
  return {
    origin: column(3),
    right,
    up: vec3.cross([0, 0, 0], right, forward),
    forward,
    perspective,
    halfHeight: perspective ? Math.tan((fieldOfView * RADIANS_PER_DEGREE) / 2) : viewHeight / 2,
    near: Math.max(near, NEAREST_METRES),
    far: Math.max(far, near + 2 * NEAREST_METRES),
    width,
    height,
  };
}

/** Whether a frame through one frustum is of any use to a frame through the other. */
export function follows(frustum: Frustum, before: Frustum): boolean {
  return (
    frustum.width === before.width &&
    frustum.height === before.height &&
    frustum.perspective === before.perspective &&
    vec3.dot(frustum.forward, before.forward) > CUT.cosine &&
    vec3.distance(frustum.origin, before.origin) < CUT.metres
  );
}
