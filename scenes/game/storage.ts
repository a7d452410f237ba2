// Keeps the checkpoint in the browser. Storage may be full or denied, and the game goes on without it.
import type { World } from 'scarp';
import { continueRun } from './checkpoints.js';
import { CheckpointChanged, Notice } from './state.js';

const SLOT = 'scarp.game';

/** Copies a save to a slot that nothing else has. */
function setAside(save: string): void {
  let count = 1;
  while ((localStorage.getItem(`${SLOT}.unreadable.${count}`) ?? save) !== save) count++;
  localStorage.setItem(`${SLOT}.unreadable.${count}`, save);
}

/** Takes up the run that was left in this browser, and keeps each new checkpoint there. */
export function storeCheckpoints(world: World): void {
  const warn = (text: string): void => world.emit(Notice, { text, warning: true });
  /** What the slot holds, if it could not be loaded. A newer game, or a person, may yet read it. */
  let unreadable: string | null = null;
  try {
    unreadable = localStorage.getItem(SLOT);
    if (unreadable) continueRun(world, unreadable);
    unreadable = null;
  } catch (error) {
    if (unreadable) warn(`${(error as Error).message} It has been kept, and this is a new run.`);
    else warn('This browser denies storage, so a save lasts only until the page closes.');
  }

  world.on(CheckpointChanged, ({ save }) => {
    try {
      if (unreadable) setAside(unreadable);
      unreadable = null;
      if (!save) return localStorage.removeItem(SLOT);
      localStorage.setItem(SLOT, save);
      world.emit(Notice, { text: 'Saved.' });
    } catch (error) {
      const cause = (error as Error).name === 'QuotaExceededError' ? 'full' : 'denied';
      if (save) warn(`This browser's storage is ${cause}, so this save lasts only until the page closes.`);
    }
  });
}
