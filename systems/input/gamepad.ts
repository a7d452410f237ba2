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

/** Returns a function that reads the first connected gamepad. With none, it leaves scripted controls alone. */
export function gamepadPoller(actions: Actions): () => void {
  let wasConnected = false;
  return () => {
    const gamepad = navigator.getGamepads?.().find((one) => one?.connected);
    if (!gamepad && !wasConnected) return;
    wasConnected = Boolean(gamepad);
    for (const [i, control] of BUTTONS.entries()) actions.set(control, gamepad?.buttons[i]?.value ?? 0);
    for (const [i, control] of AXES.entries()) actions.set(control, pastDeadZone(gamepad?.axes[i] ?? 0));
  };
}
