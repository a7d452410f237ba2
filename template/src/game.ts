import type { App } from 'scarp';
import { addHero } from './hero.js';
import { addLand } from './land.js';

/** Fills the world. `status` is the line of text at the top of the page. */
export async function setUpGame(app: App, status: HTMLElement): Promise<void> {
  const start = await addLand(app);
  await addHero(app, start);
  status.textContent = 'W A S D to run, Space to jump, drag to look';
}
