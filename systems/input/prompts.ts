// Names an action's controls as the player knows them, on the device in use.
import { Input, type InputDevice } from '../../components/input.js';
import type { World } from '../../engine/ecs/world.js';

/** Buttons are named as on an Xbox pad. */
const NAMES: Readonly<Record<string, string>> = {
  GamepadSouth: 'A',
  GamepadEast: 'B',
  GamepadWest: 'X',
  GamepadNorth: 'Y',
  GamepadUp: 'D-pad up',
  GamepadDown: 'D-pad down',
  GamepadLeft: 'D-pad left',
  GamepadRight: 'D-pad right',
  PointerPrimary: 'Left button',
  PointerSecondary: 'Right button',
  PointerMiddle: 'Middle button',
  SecondaryClick: 'Right click',
  SecondaryDragX: 'Right drag',
  SecondaryDragY: 'Right drag',
  LockedX: '',
  LockedY: '',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
};
const TOUCH_NAMES: Readonly<Record<string, string>> = { PointerPrimary: 'Hold', Click: 'Tap', Wheel: 'Pinch' };
const IS_ON_PAD = /^(Gamepad|(Left|Right)Stick)/;
const IS_DRAG = /^(Primary)?Drag[XY]$/;
const IS_ARROW = /^Arrow/;
/** Keys that are known as a group are named in its usual order. */
const GROUPED = ['W', 'A', 'S', 'D', '↑', '←', '↓', '→'];

function nameOf(control: string): string {
  const bare = control
    .replace(/^(Key|Digit|Gamepad|Primary)(?=.)/, '')
    .replace(/(?<=Stick|Drag)[XY]$|(?<=Shift|Control|Alt|Meta)(Left|Right)$/, '');
  return NAMES[control] ?? bare.replace(/(?<=[a-z])[A-Z\d]/g, (letter) => ` ${letter.toLowerCase()}`);
}

function nameOn(device: InputDevice, control: string, onScreen: ReadonlyMap<string, string>): string | undefined {
  if (device === 'touch') return onScreen.get(control) ?? (IS_DRAG.test(control) ? 'Drag' : TOUCH_NAMES[control]);
  return IS_ON_PAD.test(control) === (device === 'gamepad') ? nameOf(control) : undefined;
}

/** What to press for some actions on the device in use, as in "W A S D" or "Left stick". It is empty if they have nothing there. */
export function promptFor(world: World, ...actions: string[]): string {
  const input = world.resource(Input);
  const named = actions
    .flatMap((action) => input.controlsOf(action))
    .filter((control) => nameOn(input.device, control, input.onScreen));
  // The arrow keys are usually a second choice.
  const chief = named.every((control) => IS_ARROW.test(control))
    ? named
    : named.filter((control) => !IS_ARROW.test(control));
  const names = [...new Set(chief.map((control) => nameOn(input.device, control, input.onScreen) as string))];
  if (names.every((name) => GROUPED.includes(name))) return GROUPED.filter((name) => names.includes(name)).join(' ');
  return names.join(' / ');
}
