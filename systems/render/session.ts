import { prodUntil } from '#platform/engine/gpu/api';
import { Viewport } from '../../components/camera.js';
import { RenderSettings } from '../../components/render-settings.js';
import type { App } from '../../engine/app/app.js';
import { defineEvent, defineResource } from '../../engine/ecs/keys.js';
import { Gpu, type GpuOptions } from '../../engine/gpu/gpu.js';
import { runTimed } from '../../engine/gpu/pass-timer.js';
import { triangleCounts } from './on-demand.js';
import type { Output } from './output.js';
import { Renderer } from './renderer.js';
import { checkSettings } from './settings.js';

/** The GPU was lost, as when its driver restarts. Drawing resumes by itself on a new device. */
export const DeviceLost = defineEvent<{ readonly message: string }>('DeviceLost');

export const CurrentSession = defineResource<RenderSession>('renderer', { providedBy: 'the rendering() plugin' });

/** Drawing can be this many frames behind the game. */
const FRAMES_IN_FLIGHT = 2;
/** A browser offers no adapter while its driver restarts. */
const REOPENING = { attempts: 10, pauseMs: 500 };

/** An app's drawing from start to end: it paces frames, reports the GPU's errors, and outlives a lost device. */
export class RenderSession {
  /** Undefined while a lost device is being replaced. */
  renderer: Renderer | undefined;
  readonly #app: App;
  readonly #output: Output;
  readonly #options: GpuOptions;
  /** Frames, and the opening of a new device. None rejects: a failure waits in `#failures`. */
  readonly #pending: Promise<void>[] = [];
  readonly #failures: unknown[] = [];

  constructor(app: App, gpu: Gpu, output: Output, options: GpuOptions) {
    this.#app = app;
    this.#output = output;
    this.#options = options;
    this.#adopt(gpu);
  }

  get busy(): boolean {
    return this.renderer?.busy ?? true;
  }

  draw(time: number): void {
    this.#throwFailure();
    const { world, profiler } = this.#app;
    const settings = world.resource(RenderSettings);
    const viewport = world.resource(Viewport);
    checkSettings(settings);
    this.#output.fit(viewport);
    const { renderer } = this;
    if (!renderer) return;
    const { gpu } = renderer;
    gpu.drawCalls = 0;
    const count = profiler.recording ? triangleCounts.want()?.startCount(gpu, profiler) : undefined;
    renderer.scene.triangleCount = count;
    const drawn = runTimed(gpu, profiler, () => renderer.render(settings, this.#output, viewport, time));
    const done = count ? drawn.finally(() => count.report(profiler)) : drawn;
    // What fails along with its device is mended by replacing it.
    const watched = this.#watch(
      done.catch((error) => {
        if (this.renderer !== renderer) return;
        renderer.scene.rewrite();
        throw error;
      }),
    );
    if (profiler.recording) profiler.expect(watched);
    profiler.gauge('drawCalls', gpu.drawCalls);
    profiler.gauge('gpuBytes', gpu.bytes);
  }

  /** Waits until another frame may start. A software adapter shares the processor, so it is not run ahead of. */
  throttle(): Promise<void> {
    return this.#waitUntil(this.renderer?.gpu.adapter?.software === false ? FRAMES_IN_FLIGHT - 1 : 0);
  }

  finish(): Promise<void> {
    return this.#waitUntil(0);
  }

  async close(): Promise<void> {
    while (this.#pending.length > 0) await this.#pending[0];
    this.#output.close();
    this.renderer?.dispose();
    this.renderer = undefined;
    this.#app.profiler.gauge('gpuBytes', 0);
  }

  async #waitUntil(stillPending: number): Promise<void> {
    while (this.#pending.length > stillPending) {
      const [oldest] = this.#pending;
      await (this.renderer ? prodUntil(this.renderer.gpu.device.queue, oldest) : oldest);
    }
    this.#throwFailure();
  }

  #throwFailure(): void {
    if (this.#failures.length > 0) throw this.#failures.splice(0)[0];
  }

  #watch(work: Promise<unknown>): Promise<void> {
    const watched: Promise<void> = work
      .catch((error) => this.#failures.push(error))
      .then(() => void this.#pending.splice(this.#pending.indexOf(watched), 1));
    this.#pending.push(watched);
    return watched;
  }

  async #reopen(): Promise<void> {
    for (let attempt = 1; !this.#app.disposed; attempt++) {
      try {
        return this.#adopt(await Gpu.open(this.#options));
      } catch (error) {
        if (attempt === REOPENING.attempts) throw error;
        await new Promise((resolve) => setTimeout(resolve, REOPENING.pauseMs));
      }
    }
  }

  #adopt(gpu: Gpu): void {
    const app = this.#app;
    const renderer = new Renderer(gpu, app.world);
    this.renderer = renderer;
    app.profiler.adapter = gpu.adapter;
    gpu.device.lost.then(({ message }) => {
      if (app.disposed) return;
      this.renderer = undefined;
      renderer.dispose();
      this.#watch(this.#reopen());
      app.world.emit(DeviceLost, { message });
    });
  }
}
