import type { Actions } from './actions.js';

const TEXT_ENTRY = 'input, textarea, select, [contenteditable]';

export function listenToKeyboard(actions: Actions, signal: AbortSignal): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.metaKey || (event.target instanceof Element && event.target.closest(TEXT_ENTRY))) return;
    if (actions.isBound(event.code) && !event.ctrlKey && !event.altKey) event.preventDefault();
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
