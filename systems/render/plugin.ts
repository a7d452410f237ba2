import { Viewport } from '../../components/camera.js';
import { RecordedLines } from '../../components/debug-lines.js';
import type { Plugin } from '../../engine/app/app.js';
import { ScarpError } from '../../engine/errors.js';
import { Gpu, type GpuOptions } from '../../engine/gpu/gpu.js';
import { type Canvas, canvasOutput, type Output, offscreenOutput } from './output.js';
import { CurrentSession, RenderSession } from './session.js';
import { RenderSettings, type RenderSettingsState, settingsFrom } from './settings.js';

/** Besides these, any of the `RenderSettings` may be given its first value. */
export interface RenderingOptions extends Partial<RenderSettingsState>, GpuOptions {
  /** With none, frames are drawn offscreen: read them with `captureFrame`. */
  readonly canvas?: Canvas;
  /** Of the offscreen picture, in pixels. To resize it later, change the `Viewport`. Default: 1280 by 720. */
  readonly size?: readonly [width: number, height: number];
  /** A canvas gets at most this many pixels for each CSS pixel. Default: 2. */
  readonly maxPixelRatio?: number;
}

/** Draws the first active camera's view in the `render` stage. It throws `no-gpu` where there is no WebGPU. */
export function rendering({ canvas, size, maxPixelRatio = 2, driver, ...given }: RenderingOptions = {}): Plugin {
  return {
    name: 'rendering',
    async setup(app) {
      const { world } = app;
      if (canvas === null)
        throw new ScarpError('bad-usage', 'The canvas given to rendering() is null. Check its selector.');
      world.setResource(RenderSettings, settingsFrom(given));
      const viewport = world.resource(Viewport);
      if (size) [viewport.width, viewport.height] = size;

      const gpu = await Gpu.open({ driver });
      let output: Output;
      try {
        output = canvas ? canvasOutput(canvas, maxPixelRatio) : offscreenOutput();
        output.fit(viewport);
      } catch (error) {
        gpu.dispose();
        throw error;
      }
      const session = new RenderSession(app, gpu, output, { driver });
      world.setResource(CurrentSession, session);
      app.onDispose(() => session.close());
      const lines = world.resource(RecordedLines);
      lines.recording = true;
      app.addSystem('render', 'render', ({ time }) => {
        try {
          session.draw(time);
        } finally {
          lines.count = 0;
        }
      });
      app.addBarrier(() => session.throttle());
      app.addBackgroundWork('sky and probes', () => session.busy);
    },
  };
}
