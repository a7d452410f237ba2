// Brings a scene's first picture to the screen.
import type { App } from 'scarp';
import { finishFrames, RenderSettings, settleScene } from 'scarp/render';
import { Streaming } from 'scarp/streaming';
import { element } from './elements.js';

/** A scene may stream, and yet have no terrain to wait for. */
async function firstChunks(app: App): Promise<void> {
  do await app.advance(0);
  while (app.busy.includes('streaming') && !app.world.resource(Streaming).progress.visible);
}

/** A real GPU draws from the first coarse chunks on. A software one would starve the workers, so it waits for them. */
export async function load(app: App): Promise<void> {
  const { world } = app;
  const software = app.profiler.adapter?.software;
  const stopReporting = app.addSystem('late', 'sandbox.progress', () => {
    if (!world.hasResource(Streaming)) return;
    const { loaded, wanted } = world.resource(Streaming).progress;
    if (wanted > 0) element<HTMLProgressElement>('progress').value = loaded / wanted;
  });
  if (software) await settleScene(app);
  else await firstChunks(app);
  stopReporting();
  world.resource(RenderSettings).draw = 'all';
}

export function markReadyWhenComplete(app: App, fail: (error: unknown) => void): void {
  const mark = (): unknown => app.disposed || document.body.setAttribute('data-ready', '');
  const stop = app.addSystem('render', 'sandbox.ready', () => {
    // A wandering crowd always has a search under way, and the picture does not wait for those.
    if (app.busy.some((work) => !work.startsWith('navigation'))) return;
    stop();
    finishFrames(app).then(
      () => requestAnimationFrame(mark),
      (error) => app.disposed || fail(error),
    );
  });
}
