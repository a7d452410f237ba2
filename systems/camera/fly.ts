import { vec3 } from 'gl-matrix';
import { FlyCamera } from '../../components/camera-rigs.js';
import { Input } from '../../components/input.js';
import { lookAt } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { aboveGround, along, turned, turnOf, ZOOM_PER_NOTCH } from './controls.js';

const BOOST = 5;
const SLOWEST_METRES_PER_SECOND = 0.1;
const FASTEST_METRES_PER_SECOND = 5000;

export function fly(world: World, entity: Entity, seconds: number): void {
  const input = world.resource(Input);
  const { position, rotation } = world.get(entity, Transform);
  const { speed, clearance } = world.get(entity, FlyCamera);
  const turn = turnOf(input, seconds);
  const forward = turned(vec3.transformQuat([0, 0, 0], [0, 0, -1], rotation) as unknown as Vec3, turn);
  const level = Math.hypot(forward[0], forward[2]);
  const distance = speed * seconds * (input.isDown('camera.boost') ? BOOST : 1);

  let moved = along(position, forward, distance * input.value('camera.forward'));
  moved = along(moved, [-forward[2] / level, 0, forward[0] / level], distance * input.value('camera.right'));
  moved = along(moved, [0, 1, 0], distance * input.value('camera.up'));
  const turning = turn.some((angle) => angle !== 0);
  world.set(entity, Transform, {
    position: aboveGround(world, moved, clearance),
    rotation: turning ? lookAt([0, 0, 0], forward) : rotation,
  });

  const notches = input.value('camera.zoom');
  if (notches === 0) return;
  world.set(entity, FlyCamera, {
    speed: clamp(speed / ZOOM_PER_NOTCH ** notches, SLOWEST_METRES_PER_SECOND, FASTEST_METRES_PER_SECOND),
  });
}
