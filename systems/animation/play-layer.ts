import { Animator } from '../../components/animation.js';
import { ModelRoot } from '../../components/model.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { EntityRef } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { CurrentAnimators } from './animators.js';
import { channelsOf } from './layers.js';
import type { PlayOptions } from './play.js';
import { rigOf } from './rig.js';

/** How `playLayer` plays. */
export interface LayerOptions extends PlayOptions {
  /** The nodes that it moves, each with all that hangs from it. Default: all. */
  readonly mask?: readonly string[];
  /** Whether its change from its own first pose is added to what plays, in place of replacing that. */
  readonly additive?: boolean;
  /** From 0 to 1. Default: 1. */
  readonly weight?: number;
}

const { fade, loop, speed, time, weight } = Animator.schema;
const OPTIONS = is.object<LayerOptions>({
  fade,
  loop,
  speed,
  time,
  weight,
  mask: is.list(is.string),
  additive: is.boolean,
});

/**
 * Plays a clip over a model's main one, in the layer of that name, or with null fades the layer out. One that does not loop fades out by
 * itself. A clip that is playing there goes on, and takes the options. Later layers lie on top.
 */
export function playLayer(
  world: World,
  root: EntityRef,
  name: string,
  clip: string | null,
  options: LayerOptions = {},
): void {
  check('playLayer()', options, OPTIONS);
  check('playLayer(): name', name, is.string);
  world.resource(CurrentAnimators);
  const { fade = 0.2, loop = true, speed = 1, time, mask = [], additive = false, weight = 1 } = options;
  const before = world.has(root, Animator) ? world.get(root, Animator) : undefined;
  const known = before?.layers ?? [];
  const going = known.find((one) => one.name === name && one.clip === clip && one.weight > 0);
  const start = time ?? going?.time ?? (speed < 0 && !loop ? Number.MAX_SAFE_INTEGER : 0);
  const layer = { name, clip, mask, additive, weight, fade, loop, speed, time: start, share: going?.share ?? 0 };
  const model = world.has(root, ModelRoot) && world.columns(ModelRoot).model[world.handle(root).entity];
  if (model) channelsOf({ model, rig: rigOf(model, before?.clips ?? []) }, layer);
  const layers = known
    .filter((one) => one !== going)
    .map((one) => (one.name === name ? { ...one, weight: 0, fade } : one));
  const place = going ? known.indexOf(going) : layers.findLastIndex((one) => one.name === name) + 1 || layers.length;
  if (clip !== null) layers.splice(place, 0, layer);
  if (!before) world.add(root, Animator());
  world.set(root, Animator, { layers });
}
