import { type Actions, BUTTONS } from './actions.js';

/** By `PointerEvent.button`, whose order is not that of `buttons`. */
const CLICKS = ['Click', 'MiddleClick', 'SecondaryClick'];
/** A press that travels less than this is a click, and not a drag. */
const CLICK_PIXELS = 5;
const PIXELS_PER_NOTCH = 100;
const LINES_PER_NOTCH = 3;

interface Contact {
  x: number;
  y: number;
  travelled: number;
}

function spread(contacts: Map<number, Contact>): number {
  const [first, second] = contacts.values();
  return second ? Math.hypot(first.x - second.x, first.y - second.y) : 0;
}

/** Mouse, pen and touch. Drags are in CSS pixels, and the wheel and pinches in notches. */
export function listenToPointer(actions: Actions, element: HTMLElement, signal: AbortSignal): void {
  const contacts = new Map<number, Contact>();

  function track(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    actions.pointer.x = (event.clientX - left) / width;
    actions.pointer.y = (event.clientY - top) / height;
    for (const [bit, button] of BUTTONS.entries()) actions.set(`Pointer${button}`, (event.buttons >> bit) & 1);
  }

  function onDown(event: PointerEvent): void {
    element.setPointerCapture(event.pointerId);
    contacts.set(event.pointerId, { x: event.clientX, y: event.clientY, travelled: 0 });
    if (contacts.size > 1) for (const contact of contacts.values()) contact.travelled = Infinity;
    track(event);
  }

  function onMove(event: PointerEvent): void {
    track(event);
    const contact = contacts.get(event.pointerId);
    if (!contact) return;
    const [dx, dy, before] = [event.clientX - contact.x, event.clientY - contact.y, spread(contacts)];
    Object.assign(contact, { x: event.clientX, y: event.clientY, travelled: contact.travelled + Math.hypot(dx, dy) });
    if (contacts.size > 1) actions.move('Wheel', (before - spread(contacts)) / PIXELS_PER_NOTCH);
    else {
      const held = BUTTONS.filter((_, bit) => (event.buttons >> bit) & 1);
      for (const button of ['', ...held]) {
        actions.move(`${button}DragX`, dx);
        actions.move(`${button}DragY`, dy);
      }
    }
  }

  function onUp(event: PointerEvent): void {
    track(event);
    const travelled = contacts.get(event.pointerId)?.travelled ?? Infinity;
    contacts.delete(event.pointerId);
    const click = CLICKS[event.button];
    if (event.type !== 'pointerup' || !click || travelled >= CLICK_PIXELS) return;
    actions.set(click, 1);
    actions.set(click, 0);
  }

  function onWheel(event: WheelEvent): void {
    if (actions.isBound('Wheel')) event.preventDefault();
    actions.move(
      'Wheel',
      event.deltaY / (event.deltaMode === event.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH),
    );
  }

  element.style.touchAction = 'none';
  element.addEventListener('pointerdown', onDown, { signal });
  element.addEventListener('pointermove', onMove, { signal });
  element.addEventListener('pointerup', onUp, { signal });
  element.addEventListener('pointercancel', onUp, { signal });
  element.addEventListener('wheel', onWheel, { signal, passive: false });
  element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
}
