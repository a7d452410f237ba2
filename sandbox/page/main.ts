import { type App, createApp, OrbitCamera, ScarpError } from 'scarp';
import { cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { finishFrames, RenderSettings, rendering, settleScene } from 'scarp/render';
import { openScene, SCENE_NAMES, type SceneOptions } from 'scarp/scenes';
import { Streaming, StreamingWarning } from 'scarp/streaming';
import { adaptRenderScale, spareSoftwareAdapter } from './adapt.js';
import { element, listControls, listScenes, showError, showNotice } from './elements.js';
import { takeOrders } from './orders.js';
import { showPanel } from './panel.js';
import { showStatus } from './status.js';

/** What `scarp sandbox` was asked to show. A static site has an empty one. */
interface Request {
  readonly source?: string;
  readonly options?: SceneOptions;
}

const FLYING = { Drag: 'look', 'W A S D': 'fly', 'Q E': 'down, up', Shift: 'faster', Wheel: 'speed' };
const ORBITING = { Drag: 'orbit', Wheel: 'zoom' };
/** Up to half a second of catch-up, so that agents keep their pace on a slow adapter. */
const CLOCK = { fixedStep: 1 / 30, maxFixedSteps: 15 };

async function requested(): Promise<Request> {
  const name = new URLSearchParams(location.search).get('scene');
  if (name && SCENE_NAMES.includes(name)) return { source: name };
  const request: Request = await (await fetch('source.json')).json();
  return request;
}

/** A real GPU draws from the first coarse chunks on. A software one would starve the workers, so it waits for them. */
async function load(app: App): Promise<void> {
  const { world } = app;
  const software = app.profiler.adapter?.software;
  const stopReporting = app.addSystem('late', 'sandbox.progress', () => {
    if (!world.hasResource(Streaming)) return;
    const { loaded, wanted } = world.resource(Streaming).progress;
    if (wanted > 0) element<HTMLProgressElement>('progress').value = loaded / wanted;
  });
  if (software) await settleScene(app);
  else while (world.hasResource(Streaming) && !world.resource(Streaming).progress.visible) await app.advance(0);
  stopReporting();
  world.resource(RenderSettings).draw = 'all';
  document.body.dataset.visible = '';
}

function markReadyWhenComplete(app: App): void {
  const stop = app.addSystem('render', 'sandbox.ready', () => {
    // A wandering crowd always has a search under way, and the picture does not wait for those.
    if (app.busy.some((work) => !work.startsWith('navigation'))) return;
    stop();
    finishFrames(app).then(() => requestAnimationFrame(() => document.body.setAttribute('data-ready', '')), showError);
  });
}

async function start(): Promise<void> {
  const { source, options } = await requested();
  const scene = await openScene(source, options);
  const canvas = element<HTMLCanvasElement>('view');
  const app = await createApp({
    ...CLOCK,
    plugins: [input({ element: canvas }), cameras(), rendering({ canvas }), ...scene.plugins()],
  });
  const { world } = app;
  // For the browser's console.
  Object.assign(window, { app });
  world.resource(RenderSettings).draw = 'none';
  world.on(StreamingWarning, ({ message }) => showNotice(message));
  spareSoftwareAdapter(app);
  adaptRenderScale(app);
  await scene.setup(app);
  await load(app);

  const hasCrowd = !scene.controls && app.hasPlugin('streaming') && app.hasPlugin('navigation');
  if (hasCrowd) takeOrders(app);
  listControls(
    scene.controls ?? {
      ...(world.query(OrbitCamera).length > 0 ? ORBITING : FLYING),
      ...(hasCrowd && { Click: 'send the agents' }),
    },
  );
  showStatus(app);
  showPanel(app, scene);
  scene.overlay?.(app, element('overlay'));
  listScenes();
  markReadyWhenComplete(app);
  await app.run();
}

start().catch((error) => {
  element('progress').hidden = true;
  showError(error);
  if (!(error instanceof ScarpError && error.code === 'no-gpu')) console.error(error);
});
