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

/** Keeps a drag's events coming when it leaves the element. */
function capture(element: HTMLElement, { pointerId }: PointerEvent): void {
  try {
    element.setPointerCapture(pointerId);
  } catch {
    // It is refused under pointer lock, and for a pointer that has gone. Neither can leave the element.
  }
}

/** Mouse, pen and touch. Drags are in CSS pixels, and the wheel and pinches in notches. */
export function listenToPointer(actions: Actions, element: HTMLElement, signal: AbortSignal): void {
  const contacts = new Map<number, Contact>();
  const page = element.ownerDocument;

  function track(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    actions.pointer.x = (event.clientX - left) / width;
    actions.pointer.y = (event.clientY - top) / height;
    for (const [bit, button] of BUTTONS.entries()) actions.set(`Pointer${button}`, (event.buttons >> bit) & 1);
  }

  function onDown(event: PointerEvent): void {
    capture(element, event);
    contacts.set(event.pointerId, { x: event.clientX, y: event.clientY, travelled: 0 });
    if (contacts.size > 1) for (const contact of contacts.values()) contact.travelled = Infinity;
    track(event);
  }

  function onMove(event: PointerEvent): void {
    track(event);
    const contact = contacts.get(event.pointerId);
    // A locked pointer keeps its place, and reports only how far it went.
    const locked = page?.pointerLockElement;
    if (locked && !contact) {
      actions.move('LockedX', event.movementX);
      actions.move('LockedY', event.movementY);
    }
    if (!contact) return;
    const dx = locked ? event.movementX : event.clientX - contact.x;
    const dy = locked ? event.movementY : event.clientY - contact.y;
    const before = spread(contacts);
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
    if (actions.isBound('Wheel') && event.currentTarget === element) event.preventDefault();
    actions.move(
      'Wheel',
      event.deltaY / (event.deltaMode === event.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH),
    );
  }

  function listen<Type extends keyof GlobalEventHandlersEventMap>(
    type: Type,
    handle: (event: GlobalEventHandlersEventMap[Type]) => void,
  ): void {
    element.addEventListener(type, handle, { signal, passive: false });
    // When what is locked is round the element, such as the body, the mouse's events go there and no deeper.
    const handleIfLockedAround = (event: GlobalEventHandlersEventMap[Type]): void => {
      const locked = page.pointerLockElement;
      if (event.target === locked && locked !== element && locked?.contains(element)) handle(event);
    };
    page?.addEventListener(type, handleIfLockedAround, { signal });
  }

  element.style.touchAction = 'none';
  listen('pointerdown', onDown);
  listen('pointermove', onMove);
  listen('pointerup', onUp);
  listen('pointercancel', onUp);
  listen('wheel', onWheel);
  listen('contextmenu', (event) => event.preventDefault());
}
