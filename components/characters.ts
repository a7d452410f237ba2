// What makes an animated model act: its gaits, its states, and how its limbs meet the world. Each goes on a model's root.
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { ModelRoot } from './model.js';

const ON_A_MODEL = { requires: [ModelRoot], plugin: 'animation', moves: true } as const;
const name = field.nullable(field.text());
const weight = field.number(1, { min: 0, max: 1 });
const pace = field.nullable(field.number(1, { above: 0, unit: 'm/s' }));

/** Has a model stand, walk, run and jump as the `CharacterController` or `NavAgent` at or above it moves. */
export const Locomotion = defineComponent(
  'Locomotion',
  {
    /** The name of each gait's clip. Null: the one that its name suggests, if any. */
    idle: name,
    walk: name,
    run: name,
    jump: name,
    /** The speed at which that clip's feet do not slide. Null: it is measured from them. */
    walkSpeed: pace,
    runSpeed: pace,
    /** While it is off, the game may play other clips. */
    active: field.boolean(true),
  },
  ON_A_MODEL,
);

/** A way out of a state. The first whose conditions all hold is taken. */
export interface StateTransition {
  readonly to: string;
  /** For each parameter, the value that it must have, or the least and the most, where null is open. */
  readonly when?: Readonly<Record<string, boolean | number | readonly [number | null, number | null]>>;
  /** Whether the state's clip must have ended. */
  readonly finished?: boolean;
  /** Default: 0.2. */
  readonly fade?: number;
}

/** What plays in a state, as `playClip` takes it. */
export interface AnimationState {
  /** A clip or a blend space. Null is the rest pose. */
  readonly clip: string | null;
  readonly loop?: boolean;
  readonly speed?: number;
  readonly transitions?: readonly StateTransition[];
}

const isValue = is.anyOf(is.boolean, is.number());
const isTransition = is.object<StateTransition>(
  {
    to: is.string,
    when: is.record(is.anyOf(isValue, is.list(is.anyOf(is.number(), is.null), { min: 2, max: 2 }))),
    finished: is.boolean,
    fade: is.number({ min: 0 }),
  },
  { required: ['to'] },
);
const isState = is.object<AnimationState>(
  { clip: is.anyOf(is.string, is.null), loop: is.boolean, speed: is.number(), transitions: is.list(isTransition) },
  { required: ['clip'] },
);

/** Chooses a model's clip by rules on some parameters. */
export const StateMachine = defineComponent(
  'StateMachine',
  {
    states: field.object<Readonly<Record<string, AnimationState>>>({}, is.record(isState)),
    /** They are tried first, in every state but the one that they lead to. */
    fromAny: field.object<readonly StateTransition[]>([], is.list(isTransition)),
    /** One that is absent is false, or 0. */
    parameters: field.object<Readonly<Record<string, boolean | number>>>({}, is.record(isValue)),
    /** Set it to go straight to another. Null: the first. */
    state: name,
  },
  ON_A_MODEL,
);

/** Bends a model's legs, and lowers its hips, so that each foot is as far over the ground as its clip has it over a floor. */
export const FootPlanting = defineComponent(
  'FootPlanting',
  {
    /** The ankles, each with a knee and a hip above it. None: those that their names suggest. */
    feet: field.object<readonly string[]>([], is.list(is.string)),
    /** The most that a foot is raised or lowered. */
    reach: field.number(0.45, { min: 0, unit: 'm' }),
    weight,
  },
  ON_A_MODEL,
);

/** Turns a model's head towards something. */
export const LookAt = defineComponent(
  'LookAt',
  {
    /** With none, the head comes back to where its clip has it. */
    target: field.entity(),
    /** From the target's origin, along the world's axes. */
    offset: field.vec3([0, 0, 0], { unit: 'm' }),
    /** Null: the one that its name suggests. */
    node: name,
    /** The way that the model faces, along its own axes. */
    forward: field.vec3([0, 0, 1]),
    maxAngle: field.angle(70, { min: 0, max: 180 }),
    weight,
  },
  ON_A_MODEL,
);
