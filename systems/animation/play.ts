import { Animator, type Playback } from '../../components/animation.js';
import { ModelRoot } from '../../components/model.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Values } from '../../engine/ecs/component.js';
import type { EntityRef } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { CurrentAnimators } from './animators.js';
import { rigOf } from './rig.js';

/** How `playClip` plays. */
export interface PlayOptions {
  /** The seconds in which it takes over from what was playing. Default: 0.2. */
  readonly fade?: number;
  /** Otherwise it stays at its end, and `ClipFinished` is emitted once. Default: true. */
  readonly loop?: boolean;
  /** With 0 it holds its pose, and below 0 it runs backwards. Default: 1. */
  readonly speed?: number;
  /** Where it starts, in seconds, even if it is playing already. Default: the start, or backwards, the end. */
  readonly time?: number;
}

const FADE_SECONDS = 0.2;
/** What counts for less in a blend is dropped, so that however often a cross-fade is interrupted, it stays small. */
const LEAST_SHARE = 0.01;

const { schema } = Animator;
const OPTIONS = is.object<PlayOptions>({
  fade: schema.fade,
  loop: schema.loop,
  speed: schema.speed,
  time: schema.time,
});

/**
 * Cross-fades a model to one of its clips, or with null to its rest pose. A clip that is playing already goes on, and
 * takes the options, so this may be called in every frame. It adds the `Animator` if there is none.
 */
export function playClip(world: World, root: EntityRef, clip: string | null, options: PlayOptions = {}): void {
  check('playClip()', options, OPTIONS);
  const { fade = FADE_SECONDS, loop = true, speed = 1, time } = options;
  // It throws without the plugin.
  world.resource(CurrentAnimators);
  const before = world.has(root, Animator) ? world.get(root, Animator) : undefined;
  if (before?.clip === clip && time === undefined) {
    world.set(root, Animator, { loop, speed, started: true });
    return;
  }
  if (!before) world.add(root, Animator());
  // What a system adds arrives only when it returns, and then the clip is checked as it first plays.
  if (world.has(root, Animator) && !Object.hasOwn(before?.blendSpaces ?? {}, clip ?? '')) {
    rigOf(world.columns(ModelRoot).model[world.handle(root).entity], world.get(root, Animator).clips).clip(clip);
  }
  // An Animator that has only been lent clips shows nothing to fade from.
  const blend = before && hasPlayed(before) ? blendOf(before) : [];
  // A loop that has not yet faded out comes back from where it is.
  const resumed = loop && time === undefined ? blend.find((one) => one.clip === clip && one.loop) : undefined;
  const fadingOut = blend.filter((one) => one !== resumed);
  const total = fadingOut.reduce((sum, { share }) => sum + share, 0);
  for (const playback of fadingOut) playback.share /= total;
  const start = time ?? resumed?.time ?? (speed < 0 && !loop ? Number.MAX_SAFE_INTEGER : 0);
  const weight = fadingOut.length > 0 ? (resumed?.share ?? 0) : 1;
  world.set(root, Animator, {
    clip,
    time: start,
    speed,
    loop,
    started: true,
    finished: false,
    weight,
    fade,
    fadingOut,
  });
}

function hasPlayed({ started, clip, fadingOut }: Values<typeof Animator.schema>): boolean {
  return started || clip !== null || fadingOut.length > 0;
}

/** All that shows now, each with its share of the pose. */
function blendOf({ clip, time, speed, loop, weight, fadingOut }: Values<typeof Animator.schema>): Playback[] {
  const earlier = fadingOut.map((playback) => ({ ...playback, share: playback.share * (1 - weight) }));
  return [{ clip, time, speed, loop, share: weight }, ...earlier].filter(({ share }) => share >= LEAST_SHARE);
}
