import { Viewport } from '../../components/camera.js';
import { RenderSettings, type RenderSettingsState } from '../../components/render-settings.js';
import type { Plugin } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { Gpu, type GpuOptions } from '../../engine/gpu/gpu.js';
import { lent } from './lent.js';
import { LineOverlay } from './lines/overlay.js';
import { ON_DEMAND } from './on-demand.js';
import { type Canvas, canvasOutput, type Output, offscreenOutput } from './output.js';
import { CurrentSession, RenderSession } from './session.js';
import { SETTING_CHECKS, settingsFrom } from './settings.js';
import { toolkit } from './toolkit.js';

/** Besides these, any of the `RenderSettings` may be given its first value. */
export interface RenderingOptions extends Partial<RenderSettingsState>, GpuOptions {
  /** With none, frames are drawn offscreen: read them with `captureFrame`. */
  readonly canvas?: Canvas;
  /** Of the offscreen picture, in pixels. To resize it later, change the `Viewport`. Default: 1280 by 720. */
  readonly size?: readonly [width: number, height: number];
  /** A canvas gets at most this many pixels for each CSS pixel. Default: 2. */
  readonly maxPixelRatio?: number;
}

const OPTIONS = is.object<RenderingOptions>({
  ...SETTING_CHECKS,
  canvas: is.where('a canvas', (canvas) => (canvas as Canvas | null)?.getContext !== undefined),
  size: is.vector(2),
  maxPixelRatio: is.number({ above: 0, max: Infinity }),
  driver: is.choice(['auto', 'none']),
});

/** Draws what the cameras see, in the `render` stage. It throws `no-gpu` where there is no WebGPU. */
export function rendering(options: RenderingOptions = {}): Plugin {
  return {
    name: 'rendering',
    async setup(app) {
      const { world } = app;
      check('rendering()', options, OPTIONS);
      const { canvas, size, maxPixelRatio = 2, driver, ...given } = options;
      world.setResource(RenderSettings, settingsFrom(given));
      const viewport = world.resource(Viewport);
      if (size) [viewport.width, viewport.height] = size;

      Object.assign(lent, toolkit);
      // Offscreen, the first frame may be the one that is kept.
      if (!canvas) await Promise.all(ON_DEMAND.map((part) => part.load()));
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
      const overlay = world.resource(LineOverlay);
      overlay.recording = true;
      app.addSystem('render', 'render', ({ time }) => {
        try {
          session.draw(time);
        } finally {
          if (overlay.lines) overlay.lines.count = 0;
        }
      });
      app.addBarrier(() => session.throttle());
      app.addBackgroundWork('sky and probes', () => session.busy);
    },
  };
}
