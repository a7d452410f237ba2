import type { Clip } from '../assets/formats/models/clip.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityHandle } from '../engine/ecs/handle.js';
import { defineEvent } from '../engine/ecs/keys.js';
import type { Vec2 } from '../engine/math/types.js';
import { ModelRoot } from './model.js';

/** A clip as it plays, and its part in a blend. */
export interface Playback {
  /** Null is the rest pose. */
  clip: string | null;
  time: number;
  speed: number;
  loop: boolean;
  share: number;
}

/** A clip that plays over the main one, as `playLayer` keeps it. Its `share` goes towards its `weight` over `fade` seconds. */
export interface AnimationLayer extends Playback {
  readonly name: string;
  readonly mask: readonly string[];
  readonly additive: boolean;
  readonly fade: number;
  weight: number;
}

/** A clip, and where in a blend space it plays alone. */
export interface BlendPoint {
  /** Null is the rest pose. */
  readonly clip: string | null;
  readonly at: number | Vec2;
  /** The share of its cycle that it starts at, so that its feet are in step with the others'. Default: 0. */
  readonly phase?: number;
}

/** Clips that are mixed by how near each is to a point, on a line or in a plane. They go through their cycles together. */
export type BlendSpace = readonly BlendPoint[];

const isBlendPoint = is.object<BlendPoint>(
  { clip: is.anyOf(is.string, is.null), at: is.anyOf(is.number(), is.vector(2)), phase: is.number({ min: 0, max: 1 }) },
  { required: ['clip', 'at'] },
);
const isClip = is.where('a clip, as from createClip()', (clip) => (clip as Clip | null)?.duration !== undefined);

/** Plays a clip on the model that it is the root of. It needs the `animation()` plugin. */
export const Animator = defineComponent(
  'Animator',
  {
    /** The name of what plays. Setting it cuts, and keeps the time; `playClip` starts afresh and cross-fades. */
    clip: field.nullable(field.text()),
    /** How far into the clip it is, in seconds. */
    time: field.number(0, { min: 0, max: Number.MAX_SAFE_INTEGER, unit: 's' }),
    /** 0 holds the pose, and below 0 it runs backwards. */
    speed: field.number(1, { min: -1e6, max: 1e6 }),
    loop: field.boolean(true),
    /** Whether a clip that does not loop has reached its end, where it stays. */
    finished: field.boolean(false),
    /** Clips besides the model's own, such as those of another file whose nodes have the same names. */
    clips: field.object<readonly Clip[]>([], is.list(isClip)),
    /** Each plays by its name as a clip does, with its phase for `time`. */
    blendSpaces: field.object<Readonly<Record<string, BlendSpace>>>({}, is.record(is.list(isBlendPoint, { min: 1 }))),
    /** The point in them. Those on a line take only its first number. */
    blendAt: field.vec2([0, 0]),
    /** The name of a node whose level travel moves the entity, in place of the node. */
    rootMotion: field.nullable(field.text()),
    /** Kept by `playLayer` and the engine. */
    layers: field.object<readonly AnimationLayer[]>([], is.list(is.record(is.anything))),
    /** Whether it is posed in every frame even when small or unseen, as for a game that draws a view of its own. */
    alwaysPosed: field.boolean(false),
    /** Whether `playClip` has been called. Until then there is nothing to fade from, unless `clip` is set. */
    started: field.boolean(false),
    /** The cross-fade under way, which the engine keeps: the clip's weight, the seconds in all, and what it replaces. */
    weight: field.number(1, { min: 0, max: 1 }),
    fade: field.number(0, { min: 0, unit: 's' }),
    fadingOut: field.object<readonly Playback[]>([], is.list(is.record(is.anything))),
  },
  { requires: [ModelRoot], plugin: 'animation', moves: true },
);

/** On each node of a model that has morph targets. Changes show with the `animation()` plugin. */
export const MorphWeights = defineComponent('MorphWeights', {
  /** How far each target applies. Clips write into the array, so give each entity its own. */
  weights: field.object<number[]>([], is.list(is.number())),
});

/** A clip that does not loop has reached its end. */
export const ClipFinished = defineEvent<{ readonly entity: EntityHandle; readonly clip: string }>('ClipFinished');

/** A model has played past one of its clip's `events`. */
export const ClipEventReached = defineEvent<{ readonly entity: EntityHandle; readonly name: string }>(
  'ClipEventReached',
);
