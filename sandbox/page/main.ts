import { type App, createApp, ScarpError } from 'scarp';
import { cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { finishFrames, RenderSettings, rendering, settleScene } from 'scarp/render';
import { openScene, SCENE_NAMES } from 'scarp/scenes';
import { ChunkFailed, Streaming } from 'scarp/streaming';
import { adaptRenderScale, spareSoftwareAdapter } from './adapt.js';
import { element, listControls, listScenes } from './elements.js';
import { acceptDrops } from './files/drop.js';
import { reportDefaultScale } from './files/heightmap.js';
import { showMessage, showNotice } from './messages.js';
import { Panel } from './panel/panel.js';
import { type Request, Sandbox } from './sandbox.js';
import { showStatus } from './status.js';
import { showTools } from './tools/toolbar.js';

/** Up to half a second of catch-up, so that agents keep their pace on a slow adapter. */
const CLOCK = { fixedStep: 1 / 30, maxFixedSteps: 15 };
/** The elements that each scene fills anew. */
const FILLED = ['overlay', 'status', 'controls', 'tools', 'panel'];

let shown: Sandbox | undefined;

/** The URL's scene, or else what `scarp sandbox` was asked to show. A static site asks for nothing. */
async function requested(): Promise<Request> {
  const name = new URLSearchParams(location.search).get('scene');
  if (name && SCENE_NAMES.includes(name)) return { source: name };
  if (name) showNotice(`There is no scene "${name}". The scenes are: ${SCENE_NAMES.join(', ')}.`);
  const request: Request = await (await fetch('source.json')).json();
  return { source: SCENE_NAMES[0], ...request };
}

/** A scene may stream, and yet have no terrain to wait for. */
async function firstChunks(app: App): Promise<void> {
  do await app.advance(0);
  while (app.busy.includes('streaming') && !app.world.resource(Streaming).progress.visible);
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
  else await firstChunks(app);
  stopReporting();
  world.resource(RenderSettings).draw = 'all';
}

function markReadyWhenComplete(app: App): void {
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

async function clearPage(): Promise<void> {
  for (const state of ['data-ready', 'data-visible']) document.body.removeAttribute(state);
  for (const id of FILLED) element(id).replaceChildren();
  element('progress').removeAttribute('value');
  await shown?.app.dispose();
}

/** A system that refuses what was just set in the panel costs that change, and not the scene. */
async function run(sandbox: Sandbox): Promise<void> {
  try {
    await sandbox.app.run();
  } catch (error) {
    if (!sandbox.revert()) throw error;
    const { message } = ((error as Error).cause ?? error) as Error;
    showMessage(`${message} The change was taken back.`);
    await run(sandbox);
  }
}

async function play(sandbox: Sandbox): Promise<void> {
  const { app, world, scene } = sandbox;
  world.resource(RenderSettings).draw = 'none';
  world.on(ChunkFailed, ({ error, willRetry }) => willRetry || showNotice(error.message));
  reportDefaultScale(sandbox);
  spareSoftwareAdapter(app);
  adaptRenderScale(app);
  await scene.setup(app);
  await load(app);
  sandbox.signal.throwIfAborted();
  document.body.dataset.visible = '';

  const panel = new Panel(sandbox);
  if (scene.controls) listControls(scene.controls);
  else showTools(sandbox, () => panel.show('Inspect'));
  acceptDrops(sandbox, () => panel.refresh());
  showStatus(app);
  scene.overlay?.(app, element('overlay'));
  markReadyWhenComplete(app);
  await run(sandbox);
}

async function show(request: Request): Promise<void> {
  listScenes(request.source);
  const scene = await openScene(request.source, request.options);
  await clearPage();
  const canvas = element<HTMLCanvasElement>('view');
  const app = await createApp({
    ...CLOCK,
    plugins: [input({ element: canvas }), cameras(), rendering({ canvas }), ...scene.plugins()],
  });
  // For the browser's console.
  Object.assign(window, { app });
  shown = new Sandbox(app, scene, request, (next) => show(next).catch(fail));
  // A scene that is replaced while it loads has not failed.
  await play(shown).catch((error) => app.disposed || fail(error));
}

function fail(error: unknown): void {
  element('progress').hidden = true;
  showMessage(error);
  if (!(error instanceof ScarpError && error.code === 'no-gpu')) console.error(error);
}

// Unless these are refused, the browser leaves the page to open a dropped file, even while a scene loads.
for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault());
addEventListener('beforeunload', (event) => shown?.edits.unsaved && event.preventDefault());
requested().then(show).catch(fail);
