import { defineResource } from '../engine/ecs/keys.js';

/**
 * A control, or a control and what to multiply it by. A control is a `KeyboardEvent.code` such as `KeyW`, or one of the
 * pointer and gamepad controls that docs/input.md lists.
 */
export type Binding = string | readonly [control: string, scale: number];

/** What a player plays with. The mouse counts as part of the keyboard. */
export type InputDevice = 'keyboard' | 'gamepad' | 'touch';

/** Named actions, and the controls that they are bound to. */
export interface InputState {
  /** Where the pointer is: 0, 0 is the picture's top left, and 1, 1 its bottom right. Tests may set it. */
  readonly pointer: { x: number; y: number };
  /** Where `pointer` was when one of its buttons last went down: the fixed corner of a selection box. */
  readonly dragStart: { readonly x: number; readonly y: number };
  /** The one that was last used. Until then it is `touch` on a touch screen. Tests may set it. */
  device: InputDevice;
  /** The name of each control that is on a touch screen, for prompts. */
  readonly onScreen: Map<string, string>;
  /** The controls that an action is bound to. */
  controlsOf(action: string): string[];
  /** Names actions. An action that is already bound is replaced. */
  bind(actions: Readonly<Record<string, readonly Binding[]>>): void;
  /** Names only the actions that are not bound yet, so that a plugin leaves the game's choices alone. */
  bindDefaults(actions: Readonly<Record<string, readonly Binding[]>>): void;
  /** The sum of the action's controls. Held controls add up to at most 1 either way; motion is added on top. */
  value(action: string): number;
  isDown(action: string): boolean;
  /** True in one frame for each press, and in one fixed step, however many of those the frame has. */
  pressed(action: string): boolean;
  released(action: string): boolean;
  /** Holds a control at a value until it is set again, as a device does. Tests and on-screen buttons use it too. */
  set(control: string, value: number): void;
  /** Adds motion, such as a drag or a turn of the wheel, to a control for the next frame alone. */
  move(control: string, amount: number): void;
  releaseAll(): void;
}

/** The player's actions in this frame. */
export const Input = defineResource<InputState>('Input', { providedBy: 'the input() plugin' });
