import { vec3 } from 'gl-matrix';
import { Ground } from '../../components/ground.js';
import type { Binding, InputState } from '../../components/input.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp, RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';

const RADIANS_PER_PIXEL = 0.2 * RADIANS_PER_DEGREE;
const STICK_RADIANS_PER_SECOND = 120 * RADIANS_PER_DEGREE;
const MAX_PITCH = 89 * RADIANS_PER_DEGREE;
/** What one notch of the wheel multiplies a speed or a distance by. */
export const ZOOM_PER_NOTCH = 1.2;

/** The actions that every rig reads. A game rebinds them by name. */
export const CAMERA_ACTIONS: Readonly<Record<string, readonly Binding[]>> = {
  'camera.forward': ['KeyW', 'ArrowUp', ['KeyS', -1], ['ArrowDown', -1], ['LeftStickY', -1]],
  'camera.right': ['KeyD', 'ArrowRight', ['KeyA', -1], ['ArrowLeft', -1], 'LeftStickX'],
  'camera.up': ['KeyE', ['KeyQ', -1], 'GamepadRightBumper', ['GamepadLeftBumper', -1]],
  'camera.boost': ['ShiftLeft', 'ShiftRight', 'GamepadRightTrigger'],
  'camera.dragX': ['DragX', 'LockedX'],
  'camera.dragY': ['DragY', 'LockedY'],
  'camera.turnX': ['RightStickX'],
  'camera.turnY': ['RightStickY'],
  'camera.zoom': ['Wheel'],
};

/** How far the player turned the view in this frame: radians to the right, and radians down. */
export function turnOf(input: InputState, seconds: number): [right: number, down: number] {
  const stick = STICK_RADIANS_PER_SECOND * seconds;
  return [
    input.value('camera.dragX') * RADIANS_PER_PIXEL + input.value('camera.turnX') * stick,
    input.value('camera.dragY') * RADIANS_PER_PIXEL + input.value('camera.turnY') * stick,
  ];
}

/** A unit direction after a turn. It stops short of straight up and straight down. */
export function turned(direction: Vec3, [right, down]: readonly [number, number]): Vec3 {
  const heading = Math.atan2(direction[0], -direction[2]) + right;
  const pitch = clamp(Math.atan2(direction[1], Math.hypot(direction[0], direction[2])) - down, -MAX_PITCH, MAX_PITCH);
  return [Math.sin(heading) * Math.cos(pitch), Math.sin(pitch), -Math.cos(heading) * Math.cos(pitch)];
}

export function along(from: Vec3, direction: Vec3, distance: number): Vec3 {
  const [x, y, z] = vec3.scaleAndAdd([0, 0, 0], from, direction, distance);
  return [x, y, z];
}

/** The point, lifted if it is less than `clearance` over the terrain. */
export function aboveGround(world: World, [x, y, z]: Vec3, clearance: number): Vec3 {
  const lowest = world.resource(Ground).heightAt(x, z) + clearance;
  return [x, lowest > y ? lowest : y, z];
}
