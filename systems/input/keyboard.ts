import type { Actions } from './actions.js';

const TEXT_ENTRY = 'input, textarea, select, [contenteditable]';
/** The modifiers that make a key a shortcut of the browser or the system, each with its keys. */
const MODIFIERS = [
  ['ctrlKey', ['ControlLeft', 'ControlRight']],
  ['altKey', ['AltLeft', 'AltRight']],
  ['metaKey', ['MetaLeft', 'MetaRight']],
] as const;

/** A modifier key that the game binds, as for crouching, is one of its controls and makes no shortcut. */
function isShortcut(event: KeyboardEvent, actions: Actions): boolean {
  return MODIFIERS.some(([flag, keys]) => {
    if (!event[flag]) return false;
    if (keys.some((key) => key === event.code)) return false;
    // A modifier that went down before the page had the focus could be either key.
    const held = keys.filter((key) => actions.isHeld(key));
    return !(held.length > 0 ? held : keys).some((key) => actions.isBound(key));
  });
}

export function listenToKeyboard(actions: Actions, signal: AbortSignal): void {
  /** It goes on repeating if its modifier is let go first. */
  let shortcutKey: string | undefined;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target instanceof Element && event.target.closest(TEXT_ENTRY)) return;
    actions.device = 'keyboard';
    if (isShortcut(event, actions)) shortcutKey = event.code;
    else if (!event.repeat) shortcutKey = undefined;
    if (event.code === shortcutKey) return;
    if (actions.isBound(event.code)) event.preventDefault();
    actions.set(event.code, 1);
  };
  const onKeyUp = (event: KeyboardEvent): void => {
    // macOS reports no release for keys that are let go while Command is held.
    if (event.key === 'Meta') actions.releaseAll();
    else actions.set(event.code, 0);
  };
  window.addEventListener('keydown', onKeyDown, { signal });
  window.addEventListener('keyup', onKeyUp, { signal });
  window.addEventListener('blur', () => actions.releaseAll(), { signal });
  document.addEventListener('visibilitychange', () => actions.releaseAll(), { signal });
}
