import type * as Rapier from '@dimforge/rapier3d-compat';
import { Ground } from '../../components/ground.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';
import { scaled } from './slopes.js';

/** A ray goes on from this far beyond each surface that it has met. */
const PAST_METRES = 0.001;
/** Nothing is lifted further. */
const HIGHEST_LIFT_METRES = 256;
/** In radii, the nudges that are tried before a lift. */
const NUDGES = [0.25, 0.5, 1];
/** Other layers, such as trees, may be open from below. */
const CLOSED_SURFACES = ['cliff', 'rock'];
/** A way to one side is taken if it is this share of the lift or less. */
const SIDESTEP_SHARE = 0.5;
const UP: Rapier.Vector = { x: 0, y: 1, z: 0 };
const SIDEWAYS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((z) => scaled({ x, y: 0, z }, 1 / Math.hypot(x, z))))
  .filter(({ x }) => !Number.isNaN(x));

/**
 * Whether a point is inside a rock or behind a cliff's face. Their colliders are hollow, so this counts the surfaces
 * that a ray from it leaves and enters on its way up.
 */
export function isInsideRock(world: World, [x, y, z]: Vec3): boolean {
  const ground = world.resource(Ground);
  let depth = 0;
  let height = y;
  for (;;) {
    const hit = ground.raycast({ origin: [x, height, z], direction: [0, 1, 0] });
    if (!hit) return depth > 0;
    // Under the terrain is a cave.
    if (hit.surface === 'terrain') return false;
    if (CLOSED_SURFACES.includes(hit.surface)) depth += Math.sign(hit.normal[1]);
    height = hit.point[1] + PAST_METRES;
  }
}

/**
 * The move to a free spot for something of a radius: a nudge up, a nudge aside, or else a lift on to the top. With
 * `aside`, a much shorter way to one side comes before a lift, which indoors would end on the roof.
 */
export function moveToFreeSpot(
  radius: number,
  isFree: (move: Rapier.Vector) => boolean,
  { aside = false } = {},
): Rapier.Vector | undefined {
  for (const ways of [[UP], SIDEWAYS]) {
    const nudge = NUDGES.flatMap((radii) => ways.map((way) => scaled(way, radii * radius))).find(isFree);
    if (nudge) return nudge;
  }
  for (let lift = 1.5 * radius; lift < HIGHEST_LIFT_METRES; lift += Math.max(radius / 2, lift / 16, PAST_METRES)) {
    const sidesteps = aside ? SIDEWAYS.map((way) => scaled(way, SIDESTEP_SHARE * lift)) : [];
    const move = [scaled(UP, lift), ...sidesteps].find(isFree);
    if (move) return move;
  }
  return undefined;
}
