import { vec3 } from 'gl-matrix';
import { OrbitCamera } from '../../components/camera-rigs.js';
import { Input } from '../../components/input.js';
import { lookAt } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { aboveGround, along, turned, turnOf, ZOOM_PER_NOTCH } from './controls.js';

export function orbit(world: World, entity: Entity, seconds: number): void {
  const input = world.resource(Input);
  const { position } = world.get(entity, Transform);
  const { target, clearance } = world.get(entity, OrbitCamera);
  const turn = turnOf(input, seconds);
  const notches = input.value('camera.zoom');
  // With no input the position is left exactly as it is, so that a still camera counts as still.
  const steered = notches !== 0 || turn.some((angle) => angle !== 0);
  const distance = vec3.distance(position, target) * ZOOM_PER_NOTCH ** notches;
  const wanted = steered ? along(target, turned(along(target, position, -1), turn), -distance) : position;
  const eye = aboveGround(world, wanted, clearance);
  world.set(entity, Transform, { position: eye, rotation: lookAt(eye, target) });
}
