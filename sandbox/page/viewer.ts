import { createApp, ScarpError } from 'scarp';
import { cameras } from 'scarp/camera';
import { fileExtension } from 'scarp/formats';
import { input } from 'scarp/input';
import { autoExposure, RenderSettings, rendering } from 'scarp/render';
import { openScene } from 'scarp/scenes';
import { ChunkFailed } from 'scarp/streaming';
import { adaptRenderScale, CLOCK, spareSoftwareAdapter } from './adapt.js';
import { element, listControls, listScenes } from './elements.js';
import { heightmapOf, reportDefaultScale, takeUpPaint } from './files/heightmap.js';
import { showSky } from './files/uses.js';
import { load, markReadyWhenComplete } from './loading.js';
import { type Dismiss, showError, showMessage, showNotice } from './messages.js';
import { Panel } from './panel/panel.js';
import { Project } from './project.js';
import { type Request, Sandbox } from './sandbox.js';
import { showStatus } from './status.js';
import { showTools } from './tools/toolbar.js';

/** The elements that each scene fills anew. */
const FILLED = ['overlay', 'status', 'controls', 'tools', 'panel'];

function fail(error: unknown): void {
  element('progress').hidden = true;
  showMessage(error);
  if (!(error instanceof ScarpError && error.code === 'no-gpu')) console.error(error);
}

/** A system that refuses what was just set in the panel costs that change, and not the scene. */
async function run({ app, changes }: Sandbox): Promise<void> {
  let report: { readonly message: string; readonly dismiss: Dismiss } | undefined;
  for (;;) {
    try {
      return await app.run();
    } catch (error) {
      const { message } = ((error as Error).cause ?? error) as Error;
      if (report?.message === message) report.dismiss();
      if (!changes.takeBack(String(message))) throw error;
      report = { message, dismiss: showMessage(`${message} The change was taken back.`) };
    }
  }
}

/** The page, which shows one scene after another. */
export class Viewer {
  readonly project = new Project();
  /** The latest scene that has an app. It may still be loading. */
  shown: Sandbox | undefined;
  /** Resolves once `shown` is the scene that was last asked for, or that has failed. */
  opened: Promise<unknown> = Promise.resolve();
  #loaded: Promise<Sandbox | undefined> = Promise.resolve(undefined);
  #panel: Panel | undefined;

  /** Replaces the scene, even one that is still loading. */
  open(request: Request | Promise<Request>): void {
    const created = Promise.all([request, this.opened]).then(([known]) => this.#create(known));
    const opened = created.catch(fail);
    this.opened = opened;
    this.#loaded = opened.then(async (sandbox) => {
      if (!sandbox) return;
      // A scene that is replaced while it loads has not failed.
      const failUnlessReplaced = (error: unknown): undefined => {
        if (!sandbox.app.disposed) fail(error);
      };
      const loaded = await this.#load(sandbox).catch(failUnlessReplaced);
      if (loaded) run(sandbox).catch(failUnlessReplaced);
      return loaded;
    });
  }

  /** The scene, once it is on screen. It rejects if that will never be. */
  async whenLoaded(): Promise<Sandbox> {
    const loading = this.#loaded;
    const sandbox = await loading;
    if (loading !== this.#loaded) return this.whenLoaded();
    if (!sandbox) throw new Error('The scene did not load, so nothing can be added to it.');
    return sandbox;
  }

  /** Builds the open tab again, from the world as it is now. */
  refreshPanel(): void {
    this.#panel?.refresh();
  }

  async #create(request: Request): Promise<Sandbox> {
    const { project, shown } = this;
    listScenes(request.source);
    const scene = await openScene(request.tiles ?? request.source, request.options);
    for (const state of ['data-ready', 'data-visible']) document.body.removeAttribute(state);
    for (const id of FILLED) element(id).replaceChildren();
    element('progress').hidden = false;
    element('progress').removeAttribute('value');
    this.#panel = undefined;
    await shown?.app.dispose();
    if (request.source !== shown?.request.source) project.leaveTerrain();
    project.setCliffs(request.options?.cliffs ?? project.cliffs);

    const canvas = element<HTMLCanvasElement>('view');
    const app = await createApp({
      ...CLOCK,
      plugins: [input({ element: canvas }), cameras(), rendering({ canvas }), ...scene.plugins()],
    });
    // For the browser's console.
    Object.assign(window, { app });
    this.shown = new Sandbox(this, app, scene, request);
    return this.shown;
  }

  async #load(sandbox: Sandbox): Promise<Sandbox> {
    const { app, world, scene, project } = sandbox;
    world.resource(RenderSettings).draw = 'none';
    world.on(ChunkFailed, ({ error, willRetry }) => willRetry || showNotice(error.message));
    reportDefaultScale(sandbox);
    spareSoftwareAdapter(app);
    adaptRenderScale(app);
    await scene.setup(app);
    const hasOwnExposure =
      /^m?js$/.test(fileExtension(sandbox.request.source ?? '')) && world.resource(RenderSettings).exposure !== 1;
    if (!app.hasPlugin('autoExposure')) await app.use(autoExposure({ enabled: !hasOwnExposure }));
    if (heightmapOf(sandbox)) {
      if (project.sky) showSky(world, project.sky);
      await takeUpPaint(sandbox).catch(showError);
    }
    await load(app);
    sandbox.signal.throwIfAborted();
    document.body.dataset.visible = '';

    const panel = new Panel(sandbox);
    this.#panel = panel;
    if (scene.controls) listControls(scene.controls);
    else showTools(sandbox, () => panel.show('Inspect'));
    showStatus(app);
    scene.overlay?.(app, element('overlay'));
    markReadyWhenComplete(app, fail);
    return sandbox;
  }
}
