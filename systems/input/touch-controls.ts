import { Input, type InputState } from '../../components/input.js';
import type { App } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Vec2 } from '../../engine/math/types.js';

/** What `showTouchControls` shows, and where. */
export interface TouchControlOptions {
  /** Each button's label, and the control that it holds. */
  readonly buttons?: Readonly<Record<string, string>>;
  /** Default: the page's body. */
  readonly parent?: HTMLElement;
}

const STICK_PIXELS = 132;
const BUTTON_PIXELS = 68;
/** The stick is at full tilt this far from its middle. */
const TRAVEL_PIXELS = 44;

const OPTIONS = is.object<TouchControlOptions>({
  buttons: is.record(is.string),
  parent: is.where('an element', (element) => (element as HTMLElement | null)?.appendChild !== undefined),
});

function disc(pixels: number): HTMLElement {
  const element = document.createElement('div');
  element.style.cssText = `width: ${pixels}px; height: ${pixels}px; flex: none; display: grid; place-items: center;
    border-radius: 50%; background: #fff2; box-shadow: 0 0 0 1px #fff5; pointer-events: auto; touch-action: none`;
  return element;
}

/**
 * Reports how far a finger is from an element's middle, as it lands and wherever it then moves, and null when it lifts.
 * Under pointer lock a finger cannot be captured and has no place, so it counts as landing in the middle.
 */
function followFinger(element: HTMLElement, report: (offset: Vec2 | null) => void): void {
  let following: AbortController | undefined;
  element.onpointerdown = ({ pointerId, clientX, clientY }) => {
    following?.abort();
    following = new AbortController();
    const { left, top, width, height } = element.getBoundingClientRect();
    const fromMiddle = (x: number, y: number): Vec2 => [x - left - width / 2, y - top - height / 2];
    let offset: Vec2 = document.pointerLockElement ? [0, 0] : fromMiddle(clientX, clientY);
    const onMove = (event: PointerEvent): void => {
      if (event.pointerId !== pointerId) return;
      offset = document.pointerLockElement
        ? [offset[0] + event.movementX, offset[1] + event.movementY]
        : fromMiddle(event.clientX, event.clientY);
      report(offset);
    };
    const onLift = (event: PointerEvent): void => {
      if (event.pointerId !== pointerId) return;
      following?.abort();
      report(null);
    };
    const options = { signal: following.signal, capture: true };
    window.addEventListener('pointermove', onMove, options);
    window.addEventListener('pointerup', onLift, options);
    window.addEventListener('pointercancel', onLift, options);
    report(offset);
  };
}

function stick(input: InputState): HTMLElement {
  const base = disc(STICK_PIXELS);
  const knob = base.appendChild(disc(STICK_PIXELS - 2 * TRAVEL_PIXELS));
  followFinger(base, (offset) => {
    const [x, y] = offset ?? [0, 0];
    const reach = Math.max(TRAVEL_PIXELS, Math.hypot(x, y));
    input.set('LeftStickX', x / reach);
    input.set('LeftStickY', y / reach);
    knob.style.translate = `${(TRAVEL_PIXELS * x) / reach}px ${(TRAVEL_PIXELS * y) / reach}px`;
  });
  return base;
}

function button(input: InputState, label: string, control: string): HTMLElement {
  const element = disc(BUTTON_PIXELS);
  element.textContent = label;
  followFinger(element, (offset) => input.set(control, offset ? 1 : 0));
  return element;
}

/** Puts a left stick and some buttons on the page, once it is known to have a touch screen. It returns their holder. */
export function showTouchControls(app: App, options: TouchControlOptions = {}): HTMLElement {
  check('showTouchControls()', options, OPTIONS);
  const { buttons = {}, parent = document.body } = options;
  const input = app.world.resource(Input);
  input.onScreen.set('LeftStickX', 'Stick').set('LeftStickY', 'Stick');
  for (const [label, control] of Object.entries(buttons)) input.onScreen.set(control, label);
  const holder = parent.appendChild(document.createElement('div'));
  holder.className = 'scarp-touch-controls';
  holder.style.cssText = `position: absolute; inset: auto 24px 24px; display: flex; align-items: end; gap: 14px;
    color: white; font: 14px system-ui; pointer-events: none; user-select: none; -webkit-user-select: none`;
  // Buttons that do not fit beside the stick go in further rows, upwards.
  const rows = document.createElement('div');
  rows.style.cssText = 'flex: 1; display: flex; flex-wrap: wrap-reverse; justify-content: end; gap: inherit';
  rows.append(...Object.entries(buttons).map(([label, control]) => button(input, label, control)));
  holder.append(stick(input), rows);
  if (!matchMedia('(pointer: coarse)').matches) holder.style.visibility = 'hidden';
  const reveal = (): string => holder.style.removeProperty('visibility');
  window.addEventListener('touchstart', reveal, { passive: true });
  app.onDispose(() => {
    window.removeEventListener('touchstart', reveal);
    holder.remove();
  });
  return holder;
}
