import type { App } from 'scarp';
import { promptFor } from 'scarp/input';
import { addHero } from './hero.js';
import { addLand } from './land.js';

/** Fills the world. `status` is the line of text at the top of the page. */
export async function setUpGame(app: App, status: HTMLElement): Promise<void> {
  const start = await addLand(app);
  await addHero(app, start);
  app.addSystem('update', 'help', ({ world }) => {
    const [run, jump] = [promptFor(world, 'forward', 'right'), promptFor(world, 'jump')];
    const help = `Run: ${run}. Jump: ${jump}. Look: ${promptFor(world, 'camera.dragX', 'camera.turnX')}`;
    if (status.textContent !== help) status.textContent = help;
  });
}
