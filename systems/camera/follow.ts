import { vec3 } from 'gl-matrix';
import { FollowCamera } from '../../components/camera-rigs.js';
import { Ground } from '../../components/ground.js';
import { Input } from '../../components/input.js';
import { Physics } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Ray, RayHit } from '../../engine/math/ray.js';
import { clamp, mix, RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { type Aim, aimOf, drawnPositionOf, zoomed } from './aim.js';
import { aboveGround, along, turnOf } from './controls.js';

/** How far up and down the player can turn it, in degrees. */
const PITCH_RANGE: Vec2 = [-60, 85];
/** The camera comes in at once, and backs out over about this long. */
const RECOVERY_SECONDS = 0.3;
/** So near its full reach, it goes the rest of the way, so that a still camera counts as still. */
const SETTLED_SHARE = 1e-3;
/** With less room than this it would be inside its target, so it swings up towards this pitch. */
const CROWDED_METRES = 0.8;
const OVERHEAD_DEGREES = 85;
/** The rays that feel for rock: one along the arm, and a ring round it, in clearances to the right and up. */
const FEELERS: readonly Vec2[] = [
  [0, 0],
  ...Array.from({ length: 6 }, (_, at): Vec2 => [Math.sin((at * Math.PI) / 3), Math.cos((at * Math.PI) / 3)]),
];

export function follow(world: World, entity: Entity, seconds: number, alpha: number): void {
  const rig = world.get(entity, FollowCamera);
  const target = drawnPositionOf(world, rig.target, alpha);
  if (!target) return;
  const input = world.resource(Input);
  const [right, down] = turnOf(input, seconds).map((radians) => radians / RADIANS_PER_DEGREE);
  const heading = (rig.heading + right) % 360;
  const pitch = down === 0 ? rig.pitch : clamp(rig.pitch + down, ...PITCH_RANGE);
  const distance = zoomed(rig.distance, input.value('camera.zoom'), rig.distanceRange);

  const pivot = aboveGround(world, along(target, rig.offset, 1), rig.clearance);
  const roomFor = (aim: Aim): number => freeLength(world, rig.target, pivot, aim, distance, rig.clearance);
  let aim = aimOf(heading, pitch);
  let room = roomFor(aim);
  if (room < Math.min(CROWDED_METRES, distance) && pitch >= 0) {
    aim = aimOf(heading, mix(Math.max(pitch, OVERHEAD_DEGREES), pitch, (room / CROWDED_METRES) ** 2));
    room = roomFor(aim);
  }
  const free = distance > 0 ? room / distance : 1;
  // A frame in which no time passes, as in `app.settle`, finishes the recovery.
  const recovered = seconds > 0 ? mix(free, rig.reach, Math.exp(-seconds / RECOVERY_SECONDS)) : free;
  const reach = free - recovered < SETTLED_SHARE ? free : recovered;
  world.set(entity, FollowCamera, { heading, pitch, distance, reach });
  world.set(entity, Transform, { position: along(pivot, aim.back, reach * distance), rotation: aim.rotation });
}

/** How far back from the pivot, up to `length`, the camera has room. */
function freeLength(
  world: World,
  target: EntityHandle | null,
  pivot: Vec3,
  { right, up, back }: Aim,
  length: number,
  clearance: number,
): number {
  const sides = FEELERS.map(([x, y]) => along(along([0, 0, 0], right, x * clearance), up, y * clearance));
  const cast = (ray: Ray): RayHit | null =>
    world.hasResource(Physics)
      ? world.resource(Physics).raycast(ray, { ignore: target ?? undefined, dynamic: false })
      : world.resource(Ground).raycast(ray);
  let free = length;
  // The rays fan out from the pivot, so they are closer together at a shorter length: a second round spreads them again.
  for (let round = 0; round < 2 && free > 0; round++) {
    const tried = free + clearance;
    for (const side of sides) {
      const direction = along(side, back, tried);
      const maxDistance = vec3.length(direction);
      const hit = cast({ origin: pivot, direction, maxDistance });
      if (hit) free = clamp((tried * hit.distance) / maxDistance - clearance, 0, free);
    }
    if (free === length) break;
  }
  return free;
}
