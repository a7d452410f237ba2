import { Input, type InputState } from '../../components/input.js';
import type { App } from '../../engine/app/app.js';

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

function disc(pixels: number): HTMLElement {
  const element = document.createElement('div');
  element.style.cssText = `width: ${pixels}px; height: ${pixels}px; flex: none; display: grid; place-items: center;
    border-radius: 50%; background: #fff2; box-shadow: 0 0 0 1px #fff5; pointer-events: auto; touch-action: none`;
  return element;
}

/** Reports a finger as it lands on an element and wherever it then moves, and null when it lifts. */
function followFinger(element: HTMLElement, report: (finger: PointerEvent | null) => void): void {
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    report(event);
  };
  element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && report(event);
  element.onlostpointercapture = () => report(null);
}

function stick(input: InputState): HTMLElement {
  const base = disc(STICK_PIXELS);
  const knob = base.appendChild(disc(STICK_PIXELS - 2 * TRAVEL_PIXELS));
  base.style.marginRight = 'auto';
  followFinger(base, (finger) => {
    const { left, top } = base.getBoundingClientRect();
    const x = finger ? finger.clientX - left - STICK_PIXELS / 2 : 0;
    const y = finger ? finger.clientY - top - STICK_PIXELS / 2 : 0;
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
  followFinger(element, (finger) => input.set(control, finger ? 1 : 0));
  return element;
}

/** Puts a left stick and some buttons on the page, once it is known to have a touch screen. It returns their holder. */
export function showTouchControls(
  app: App,
  { buttons = {}, parent = document.body }: TouchControlOptions = {},
): HTMLElement {
  const input = app.world.resource(Input);
  const holder = parent.appendChild(document.createElement('div'));
  holder.style.cssText = `position: absolute; inset: auto 24px 24px; display: flex; align-items: end; gap: 14px;
    color: white; font: 14px system-ui; pointer-events: none; user-select: none; -webkit-user-select: none`;
  holder.append(stick(input), ...Object.entries(buttons).map(([label, control]) => button(input, label, control)));
  if (!matchMedia('(pointer: coarse)').matches) holder.style.visibility = 'hidden';
  const reveal = (): string => holder.style.removeProperty('visibility');
  window.addEventListener('touchstart', reveal, { passive: true });
  app.onDispose(() => {
    window.removeEventListener('touchstart', reveal);
    holder.remove();
  });
  return holder;
}
