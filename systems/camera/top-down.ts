import { Camera, Viewport } from '../../components/camera.js';
import { TopDownCamera } from '../../components/camera-rigs.js';
import { Ground } from '../../components/ground.js';
import { Input } from '../../components/input.js';
import { lookAt } from '../../components/pose.js';
import { lensOf } from '../../components/projection.js';
import { Transform } from '../../components/transform.js';
import type { Values } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp, mix, RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { aimOf, drawnPositionOf, zoomed } from './aim.js';
import { aboveGround, along } from './controls.js';

/** Keys pan by this share of the picture's height in a second, so the pace looks the same at any zoom. */
const PICTURES_PER_SECOND = 1;
const BOOST = 3;
const DEGREES_PER_SECOND = 90;
/** The focus takes about this long to reach the terrain's height, so that crossing a cliff is no jolt. */
const SETTLING_SECONDS = 0.2;
const SETTLED_METRES = 1e-3;

export function topDown(world: World, entity: Entity, seconds: number, alpha: number): void {
  const input = world.resource(Input);
  const rig = world.get(entity, TopDownCamera);
  const turn = input.value('camera.up') + input.value('camera.turnX');
  const heading = (rig.heading + turn * DEGREES_PER_SECOND * seconds) % 360;
  const distance = zoomed(rig.distance, input.value('camera.zoom'), rig.distanceRange);
  const focus =
    drawnPositionOf(world, rig.target, alpha) ?? settled(world, panned(world, entity, rig, seconds), seconds);
  world.set(entity, TopDownCamera, { heading, distance, focus });
  if (distance !== rig.distance && world.has(entity, Camera)) {
    world.set(entity, Camera, { viewHeight: world.columns(Camera).viewHeight[entity] * (distance / rig.distance) });
  }

  const { back, rotation } = aimOf(heading, rig.pitch);
  const wanted = along(focus, back, distance);
  const position = aboveGround(world, wanted, rig.clearance);
  const raised = position[1] > wanted[1] && rig.pitch < 90;
  world.set(entity, Transform, { position, rotation: raised ? lookAt(position, focus) : rotation });
}

/** A drag moves the ground at the focus along with the pointer. Drags are in CSS pixels. */
function panned(world: World, entity: Entity, rig: Values<typeof TopDownCamera.schema>, seconds: number): Vec3 {
  const input = world.resource(Input);
  const lens = world.has(entity, Camera) ? lensOf(world, entity) : { height: 1, perspective: true };
  const pictureMetres = lens.height * (lens.perspective ? rig.distance : 1);
  const byKey = pictureMetres * PICTURES_PER_SECOND * seconds * (input.isDown('camera.boost') ? BOOST : 1);
  const byPixel = (pictureMetres * (globalThis.devicePixelRatio ?? 1)) / world.resource(Viewport).height;
  const foreshortening = Math.sin(rig.pitch * RADIANS_PER_DEGREE);
  const across = input.value('camera.right') * byKey - input.value('camera.dragX') * byPixel;
  const ahead = input.value('camera.forward') * byKey + (input.value('camera.dragY') * byPixel) / foreshortening;
  const { right, back } = aimOf(rig.heading, 0);
  return keptOnMap(world, rig.focus, along(along(rig.focus, right, across), back, -ahead));
}

/** A pan stops at the terrain's edge. A focus that the game has put beyond it may stay there. */
function keptOnMap(world: World, from: Vec3, to: Vec3): Vec3 {
  const { extent } = world.resource(Ground);
  if (!extent) return to;
  const { minX, minZ, maxX, maxZ } = extent;
  return [
    clamp(to[0], Math.min(minX, from[0]), Math.max(maxX, from[0])),
    to[1],
    clamp(to[2], Math.min(minZ, from[2]), Math.max(maxZ, from[2])),
  ];
}

function settled(world: World, [x, y, z]: Vec3, seconds: number): Vec3 {
  const height = world.resource(Ground).heightAt(x, z);
  if (Number.isNaN(height)) return [x, y, z];
  const arrived = seconds === 0 || Math.abs(height - y) < SETTLED_METRES;
  return [x, arrived ? height : mix(height, y, Math.exp(-seconds / SETTLING_SECONDS)), z];
}
