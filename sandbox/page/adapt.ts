// Fits the sandbox's picture to what the adapter can draw.
import type { App } from 'scarp';
import { RenderSettings } from 'scarp/render';
import { Streaming } from 'scarp/streaming';

/** Up to half a second of catch-up, so that agents keep their pace on a slow adapter. */
export const CLOCK = { fixedStep: 1 / 30, maxFixedSteps: 15 };
const SCALES = [1, 0.85, 0.7, 0.6, 0.5];
/** Slower than a display capped at 30 Hz, so that a cap alone does not lower the scale. */
const SLOW_FRAME_SECONDS = 1 / 27;
const FAST_FRAME_SECONDS = 1 / 55;
const WINDOW_SECONDS = 1.5;
const LEAST_FRAMES = 3;
/** Fast windows in a row before a sharper scale is tried. It doubles when a try fails, so that the scale settles. */
const FIRST_PATIENCE = 2;
const SOFTWARE_ERROR_PIXELS = 12;

/** A software adapter is known to be slow before its first frame, so it starts with less to draw. */
export function spareSoftwareAdapter({ world, profiler }: App): void {
  if (!profiler.adapter?.software) return;
  world.resource(RenderSettings).quality = 'low';
  if (!world.hasResource(Streaming)) return;
  world.resource(Streaming).settings.maxErrorPixels = SOFTWARE_ERROR_PIXELS;
  // A browser's would take a minute to bounce the light over a landscape.
  world.resource(RenderSettings).bouncedLight = false;
}

/** Trades sharpness for frame rate on a slow adapter, and wins it back when there is room. */
export function adaptRenderScale(app: App): void {
  const settings = app.world.resource(RenderSettings);
  const frames: number[] = [];
  let step = app.profiler.adapter?.software ? SCALES.length - 1 : 0;
  let patience = FIRST_PATIENCE;
  let fastWindows = 0;
  let trying = false;
  let seconds = 0;
  settings.renderScale = SCALES[step];
  app.addSystem('late', 'sandbox.renderScale', ({ realDt }) => {
    // The frames of loading take no time, and would pass for fast ones.
    if (realDt === 0) return;
    seconds += realDt;
    frames.push(realDt);
    if (seconds < WINDOW_SECONDS || frames.length < LEAST_FRAMES) return;
    // The median ignores hitches, such as a shader being compiled or the tab being hidden.
    const typical = frames.sort((a, b) => a - b)[frames.length >> 1];
    seconds = 0;
    frames.length = 0;
    fastWindows = typical < FAST_FRAME_SECONDS ? fastWindows + 1 : 0;
    if (typical > SLOW_FRAME_SECONDS && step < SCALES.length - 1) {
      settings.renderScale = SCALES[++step];
      if (trying) patience *= 2;
      trying = false;
    } else if (fastWindows >= patience && step > 0) {
      settings.renderScale = SCALES[--step];
      fastWindows = 0;
      trying = true;
    }
  });
}
