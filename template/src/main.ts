import { createApp } from 'scarp';
import { animation } from 'scarp/animation';
import { cameras } from 'scarp/camera';
import { input, showTouchControls } from 'scarp/input';
import { physics } from 'scarp/physics';
import { RenderSettings, rendering, settleScene } from 'scarp/render';
import { StreamingWarning, streaming } from 'scarp/streaming';
import { setUpGame } from './game.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('#status') as HTMLElement;

async function start(): Promise<void> {
  const app = await createApp({
    plugins: [input({ element: canvas }), cameras(), rendering({ canvas }), streaming(), physics(), animation()],
  });
  // A browser that draws without a graphics card needs all the help that it can get.
  if (app.profiler.adapter?.software)
    Object.assign(app.world.resource(RenderSettings), { quality: 'low', renderScale: 0.5 });
  app.world.on(StreamingWarning, ({ message }) => console.warn(message));
  showTouchControls(app, { buttons: { Jump: 'GamepadSouth' } });
  await setUpGame(app, status);
  await settleScene(app);
  document.body.dataset.ready = '';
  await app.run();
}

start().catch((error: Error) => {
  status.textContent = error.message;
  console.error(error);
});
