import type { Clip } from '../../../assets/formats/models/clip.js';
import type { Model } from '../../../assets/formats/models/model.js';
import { Animator, type BlendPoint } from '../../../components/animation.js';
import { Locomotion } from '../../../components/characters.js';
import { ModelRoot } from '../../../components/model.js';
import { NavAgent } from '../../../components/navigation.js';
import { CharacterController } from '../../../components/physics.js';
import { worldMatrixOf } from '../../../components/pose.js';
import type { Values } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import { clamp } from '../../../engine/math/scalar.js';
import { playClip } from '../play.js';
import { type Rig, rigOf } from '../rig.js';
import { carrierOf } from './carrier.js';
import { paceOf, phaseInStep, suggested } from './gaits.js';

/** The name of the blend space that it makes. */
const SPACE = 'locomotion';
/** In metres a second, for a clip with no feet to measure. */
const USUAL = { walk: 1.4, run: 4 } as const;
/** A run is taken to be at least this many times as fast as a walk. */
const LEAST_RUN_RATIO = 1.5;
const FASTEST_PLAY = 2.5;
const EASING_SECONDS = 0.1;
/** Off the ground, it has jumped or is falling once it goes up or down this fast. So a bump is neither. */
const AIRBORNE_SPEEDS = { up: 0.5, down: 2.5 } as const;
/** Sizes within about this share of each other have one blend space. */
const SCALE_STEPS = 50;

interface Gaits {
  readonly space: readonly BlendPoint[];
  readonly jump: string | undefined;
  /** Beyond it, the clip is played faster. */
  readonly topSpeed: number;
}

const known = new WeakMap<Rig, Map<string, Gaits>>();
const matrix = new Float64Array(16);

function findGaits(
  model: Model,
  clips: readonly Clip[],
  given: Values<typeof Locomotion.schema>,
  scale: number,
): Gaits {
  const rig = rigOf(model, clips);
  const names = [...model.clips, ...clips].map(({ name }) => name);
  const walk = given.walk ?? suggested(names, /walk/i);
  const run = given.run ?? suggested(names, /run|jog/i, /sprint/i);
  const jump = given.jump ?? suggested(names, /jump.?(idle|loop)|fall|in.?air/i, /jump/i);
  const speedOf = (clip: string, usual: number): number =>
    (paceOf(model, rig, rig.clip(clip)) ?? usual / scale) * scale;
  const space: BlendPoint[] = [{ clip: given.idle ?? suggested(names, /idle|stand/i, /survey|rest/i) ?? null, at: 0 }];
  let topSpeed = 0;
  if (walk !== undefined) {
    topSpeed = given.walkSpeed ?? speedOf(walk, USUAL.walk);
    space.push({ clip: walk, at: topSpeed });
  }
  if (run !== undefined) {
    topSpeed = given.runSpeed ?? Math.max(speedOf(run, USUAL.run), LEAST_RUN_RATIO * topSpeed);
    space.push({
      clip: run,
      at: topSpeed,
      phase: walk === undefined ? 0 : phaseInStep(model, rig, rig.clip(run), rig.clip(walk)),
    });
  }
  if (topSpeed > 0) return { space, jump, topSpeed };
  throw new ScarpError(
    'bad-usage',
    `Locomotion finds no clip to walk or run with. Name one of: ${names.join(', ') || 'none'}.`,
  );
}

function gaitsOf(world: World, root: Entity): Gaits {
  const [model, clips] = [world.columns(ModelRoot).model[root], world.columns(Animator).clips[root]];
  const { idle, walk, run, jump, walkSpeed, runSpeed } = world.columns(Locomotion);
  worldMatrixOf(world, root, matrix);
  const size = Math.round(SCALE_STEPS * Math.log(Math.hypot(matrix[0], matrix[1], matrix[2]) || 1));
  const key = `${idle[root]} ${walk[root]} ${run[root]} ${jump[root]} ${walkSpeed[root]} ${runSpeed[root]} ${size}`;
  const rig = rigOf(model, clips);
  const byKey = known.get(rig) ?? new Map<string, Gaits>();
  known.set(rig, byKey);
  if (!byKey.has(key))
    byKey.set(key, findGaits(model as Model, clips, world.get(root, Locomotion), Math.exp(size / SCALE_STEPS)));
  return byKey.get(key) as Gaits;
}

/** The level speed that its own legs give it, and whether it is in the air. */
function motionOf(world: World, root: Entity): [speed: number, isAirborne: boolean] {
  const carrier = carrierOf(world, root, [CharacterController, NavAgent]);
  if (carrier === undefined) return [0, false];
  const at = 3 * carrier;
  if (!world.has(carrier, CharacterController)) {
    const { velocity } = world.columns(NavAgent);
    return [Math.hypot(velocity[at], velocity[at + 2]), false];
  }
  const { velocity, move, grounded } = world.columns(CharacterController);
  const rise = velocity[at + 1];
  const speed = Math.min(Math.hypot(velocity[at], velocity[at + 2]), Math.hypot(move[at], move[at + 2]));
  return [speed, !grounded[carrier] && (rise > AIRBORNE_SPEEDS.up || rise < -AIRBORNE_SPEEDS.down)];
}

export function chooseGaits(world: World, seconds: number): void {
  for (const root of world.query(Locomotion)) {
    if (!world.has(root, Animator)) world.add(root, Animator());
    if (!(world.has(root, Animator) && world.columns(Locomotion).active[root])) continue;
    const { space, jump, topSpeed } = gaitsOf(world, root);
    const { blendSpaces, blendAt, clip, speed: rate } = world.store(Animator);
    if (blendSpaces[root][SPACE] !== space) blendSpaces[root] = { ...blendSpaces[root], [SPACE]: space };
    const [speed, isAirborne] = motionOf(world, root);
    blendAt[2 * root] = speed + (blendAt[2 * root] - speed) * Math.exp(-seconds / EASING_SECONDS);
    const carrier = clip[root] === jump ? carrierOf(world, root, [CharacterController]) : undefined;
    const staysUp = carrier !== undefined && !world.columns(CharacterController).grounded[carrier];
    const wanted = jump !== undefined && (isAirborne || staysUp) ? jump : SPACE;
    if (clip[root] !== wanted) playClip(world, root, wanted, { fade: 0.15, loop: wanted === SPACE });
    if (wanted === SPACE) rate[root] = clamp(blendAt[2 * root] / topSpeed, 1, FASTEST_PLAY);
  }
}
