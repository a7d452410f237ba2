import type { Pixels, RadiancePixels } from '../../assets/geometry/material.js';
import { RenderSettings } from '../../components/render-settings.js';
import type { App, SettleOptions } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import { TEXTURE } from '../../engine/gpu/flags.js';
import { readTexture } from '../../engine/gpu/readback.js';
import { CurrentSession } from './session.js';

/** Resolves when the GPU has finished every frame so far, and rejects with any error in them. */
export function finishFrames(app: App): Promise<void> {
  return app.world.resource(CurrentSession).finish();
}

/** As `app.settle`, without drawing the frames between: first the world loads, and then the probes are captured. */
export async function settleScene(app: App, options?: SettleOptions): Promise<void> {
  const settings = app.world.resource(RenderSettings);
  const { draw } = settings;
  try {
    for (const stage of ['none', 'probes'] as const) {
      settings.draw = stage;
      await app.settle(options);
    }
  } finally {
    settings.draw = draw;
  }
}

/** Reads back the latest frame: as it is on screen, or with `linear`, as radiance before bloom, exposure and tone map. */
export function captureFrame(app: App, options?: { readonly linear?: false }): Promise<Pixels>;
export function captureFrame(app: App, options: { readonly linear: true }): Promise<RadiancePixels>;
export async function captureFrame(app: App, options: { linear?: boolean } = {}): Promise<Pixels | RadiancePixels> {
  check('captureFrame()', options, is.object({ linear: is.boolean }));
  const { linear = false } = options;
  await finishFrames(app);
  const { renderer } = app.world.resource(CurrentSession);
  if (!renderer?.latest) {
    throw new ScarpError('bad-usage', 'No frame has been drawn. Spawn a Camera, and step the app before capturing.');
  }
  const { gpu } = renderer;
  const { show, size } = renderer.latest;
  const format = linear ? 'rgba32float' : 'rgba8unorm';
  const texture = gpu.texture('captured frame', { ...size, format, usage: TEXTURE.attachment | TEXTURE.copySource });
  try {
    await gpu.run(() => show(texture, linear));
    const bytes = await readTexture(gpu, texture);
    return linear ? { ...size, data: withoutAlpha(new Float32Array(bytes.buffer)) } : { ...size, data: bytes };
  } finally {
    gpu.free(texture);
  }
}

function withoutAlpha(texels: Float32Array): Float32Array {
  const colors = new Float32Array((3 * texels.length) / 4);
  for (let at = 0; at < colors.length; at++) colors[at] = texels[at + Math.floor(at / 3)];
  return colors;
}
