import type { Actions } from './actions.js';

/** In the order of the W3C's standard gamepad layout. */
const BUTTONS =
  'South East West North LeftBumper RightBumper LeftTrigger RightTrigger Select Start LeftStick RightStick Up Down Left Right'
    .split(' ')
    .map((name) => `Gamepad${name}`);
const AXES = ['LeftStickX', 'LeftStickY', 'RightStickX', 'RightStickY'];
const DEAD_ZONE = 0.15;

function pastDeadZone(value: number): number {
  return (Math.sign(value) * Math.max(0, Math.abs(value) - DEAD_ZONE)) / (1 - DEAD_ZONE);
}

/** Only the standard mapping says what a button or an axis is. A wheel's pedals, for one, rest at full tilt. */
function isUsable(gamepad: Gamepad | null): boolean {
  return gamepad?.connected === true && gamepad.mapping === 'standard';
}

/** Returns a function that reads the first usable gamepad. */
export function gamepadPoller(actions: Actions): () => void {
  const inUse = new Set<string>();
  let denied = false;

  function findGamepad(): Gamepad | null | undefined {
    try {
      return denied ? undefined : navigator.getGamepads?.().find(isUsable);
    } catch {
      // The page's permissions policy forbids gamepads, and holds for as long as the page does.
      denied = true;
    }
  }

  /** A control at rest is left to the touch controls and scripts, which share its name. */
  function report(control: string, value: number): void {
    if (value !== 0 && !inUse.has(control)) actions.device = 'gamepad';
    if (value !== 0) inUse.add(control);
    else if (!inUse.delete(control)) return;
    actions.set(control, value);
  }

  return () => {
    const gamepad = findGamepad();
    for (const [i, control] of BUTTONS.entries()) report(control, gamepad?.buttons[i]?.value ?? 0);
    for (const [i, control] of AXES.entries()) report(control, pastDeadZone(gamepad?.axes[i] ?? 0));
  };
}
