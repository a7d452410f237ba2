import type { Binding, InputDevice, InputState } from '../../components/input.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import { clamp } from '../../engine/math/scalar.js';

/** How far an analogue control must go to count as down. */
const DOWN_THRESHOLD = 0.5;

/** The pointer's buttons, by their bit in `PointerEvent.buttons`. A finger is the primary one. */
export const BUTTONS = ['Primary', 'Secondary', 'Middle'];
const BUTTON_CONTROLS = BUTTONS.map((button) => `Pointer${button}`);

const scaledControl = is.where(
  '[control, scale]',
  (pair) => Array.isArray(pair) && typeof pair[0] === 'string' && Number.isFinite(pair[1]),
);
export const isBindings = is.record({
  ...is.list(is.anyOf(is.string, scaledControl)),
  expects: "a list of controls, as in ['Space']",
});

/** What happened to the controls between two moments. */
class Changes {
  readonly pressed = new Set<string>();
  readonly released = new Set<string>();
  readonly motion = new Map<string, number>();
}

/** Gathers changes until `turn` hands them to their reader. Frames and fixed steps each have one. */
class Window {
  gathering = new Changes();
  current = new Changes();

  turn(): void {
    [this.current, this.gathering] = [this.gathering, this.current];
    for (const collection of Object.values(this.gathering)) collection.clear();
  }
}

export class Actions implements InputState {
  readonly pointer = { x: 0.5, y: 0.5 };
  readonly dragStart = { ...this.pointer };
  device: InputDevice = 'keyboard';
  readonly onScreen = new Map<string, string>();
  readonly #bindings = new Map<string, (readonly [control: string, scale: number])[]>();
  readonly #held = new Map<string, number>();
  readonly #frames = new Window();
  readonly #steps = new Window();
  #window = this.#frames;

  bind(actions: Readonly<Record<string, readonly Binding[]>>): void {
    check('actions', actions, isBindings);
    for (const [action, bindings] of Object.entries(actions)) {
      const scaled = bindings.map((binding) => (typeof binding === 'string' ? ([binding, 1] as const) : binding));
      const character = scaled.find(([control]) => control.length === 1)?.[0];
      if (character) {
        throw new ScarpError(
          'bad-usage',
          `The action "${action}" is bound to "${character}". Name a key by its KeyboardEvent.code, such as KeyW, Digit1 or Space.`,
        );
      }
      this.#bindings.set(action, scaled);
    }
  }

  bindDefaults(actions: Readonly<Record<string, readonly Binding[]>>): void {
    this.bind(Object.fromEntries(Object.entries(actions).filter(([action]) => !this.#bindings.has(action))));
  }

  controlsOf(action: string): string[] {
    return this.#bindingsOf(action).map(([control]) => control);
  }

  value(action: string): number {
    let motion = 0;
    for (const [control, scale] of this.#bindingsOf(action))
      motion += (this.#window.current.motion.get(control) ?? 0) * scale;
    return this.#heldValue(action) + motion;
  }

  isDown(action: string): boolean {
    return Math.abs(this.#heldValue(action)) >= DOWN_THRESHOLD;
  }

  pressed(action: string): boolean {
    this.#bindingsOf(action);
    return this.#window.current.pressed.has(action);
  }

  released(action: string): boolean {
    this.#bindingsOf(action);
    return this.#window.current.released.has(action);
  }

  set(control: string, value: number): void {
    if (value === (this.#held.get(control) ?? 0)) return;
    if (value !== 0 && BUTTON_CONTROLS.includes(control)) Object.assign(this.dragStart, this.pointer);
    const actions = [...this.#bindings.keys()];
    const wasDown = actions.map((action) => this.isDown(action));
    this.#held.set(control, value);
    for (const [i, action] of actions.entries()) {
      if (this.isDown(action) === wasDown[i]) continue;
      for (const { gathering } of [this.#frames, this.#steps])
        (wasDown[i] ? gathering.released : gathering.pressed).add(action);
    }
  }

  move(control: string, amount: number): void {
    for (const { gathering } of [this.#frames, this.#steps]) {
      gathering.motion.set(control, (gathering.motion.get(control) ?? 0) + amount);
    }
  }

  releaseAll(): void {
    for (const control of this.#held.keys()) this.set(control, 0);
  }

  isBound(control: string): boolean {
    return [...this.#bindings.values()].some((bindings) => bindings.some(([bound]) => bound === control));
  }

  isHeld(control: string): boolean {
    return Boolean(this.#held.get(control));
  }

  beginFrame(): void {
    this.#frames.turn();
    this.#window = this.#frames;
  }

  beginFixedStep(): void {
    this.#steps.turn();
    this.#window = this.#steps;
  }

  /** Forgets what no fixed step has seen yet. */
  skipFixedStep(): void {
    this.#steps.turn();
  }

  endFixedSteps(): void {
    this.#window = this.#frames;
  }

  #heldValue(action: string): number {
    let sum = 0;
    for (const [control, scale] of this.#bindingsOf(action)) sum += (this.#held.get(control) ?? 0) * scale;
    return clamp(sum, -1, 1);
  }

  #bindingsOf(action: string): (readonly [control: string, scale: number])[] {
    const bindings = this.#bindings.get(action);
    if (bindings) return bindings;
    const known = [...this.#bindings.keys()].join(', ') || 'none';
    throw new ScarpError('bad-usage', `There is no action "${action}". The bound actions are: ${known}.`);
  }
}
