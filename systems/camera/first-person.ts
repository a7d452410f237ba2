import { FirstPersonCamera } from '../../components/camera-rigs.js';
import { Input } from '../../components/input.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp, RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import { aimOf, drawnPositionOf } from './aim.js';
import { along, turnOf } from './controls.js';

const STEEPEST_DEGREES = 89;

export function firstPerson(world: World, entity: Entity, seconds: number, alpha: number): void {
  const rig = world.get(entity, FirstPersonCamera);
  const [right, down] = turnOf(world.resource(Input), seconds).map(
    (radians) => (rig.sensitivity * radians) / RADIANS_PER_DEGREE,
  );
  const heading = (rig.heading + right) % 360;
  const pitch = clamp(rig.pitch + down, -STEEPEST_DEGREES, STEEPEST_DEGREES);
  const target = drawnPositionOf(world, rig.target, alpha);
  world.set(entity, FirstPersonCamera, { heading, pitch });
  world.set(entity, Transform, {
    rotation: aimOf(heading, pitch).rotation,
    ...(target && { position: along(target, rig.offset, 1) }),
  });
}
