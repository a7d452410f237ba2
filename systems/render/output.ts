import { MAX_TEXTURE_SIDE } from '../../assets/geometry/render-texture.js';
import { ScarpError } from '../../engine/errors.js';
import { TEXTURE } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { Attachment } from '../../engine/gpu/passes.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';

/** What a browser can draw to. */
export type Canvas = HTMLCanvasElement | OffscreenCanvas;

export interface Size {
  width: number;
  height: number;
}

export interface Screen extends Attachment, Readonly<Size> {}

/** Where frames go: a canvas, or a texture. */
export interface Output {
  /** Whether someone watches frame after frame. */
  readonly isLive?: boolean;
  /** Brings `viewport` and the output to the same size. */
  fit(viewport: Size): void;
  /** The target for this frame. */
  screen(gpu: Gpu, size: Size): Screen;
  close(): void;
}

/** Its size is whatever the `Viewport` says. */
export function offscreenOutput(): Output {
  let held: { gpu: Gpu; texture: GpuTexture } | undefined;
  return {
    fit({ width, height }) {
      if ([width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_TEXTURE_SIDE)) return;
      throw new ScarpError(
        'bad-usage',
        `A picture's sides are whole numbers from 1 to ${MAX_TEXTURE_SIDE}, not ${width}x${height}.`,
      );
    },
    screen(gpu, { width, height }) {
      if (!(held?.gpu === gpu && held.texture.width === width && held.texture.height === height)) {
        gpu.free(held?.texture);
        held = {
          gpu,
          texture: gpu.texture('screen', { width, height, format: 'rgba8unorm', usage: TEXTURE.attachment }),
        };
      }
      return held.texture;
    },
    close() {},
  };
}

/** A canvas in a page follows its CSS size and the pixel ratio. An `OffscreenCanvas` keeps the size that it is given. */
export function canvasOutput(canvas: Canvas, maxPixelRatio: number): Output {
  const context = canvas.getContext('webgpu') as GPUCanvasContext | null;
  if (!context)
    throw new ScarpError('bad-usage', 'This canvas already has a context that is not WebGPU. Give a fresh one.');
  let configuredFor: Gpu | undefined;
  return {
    isLive: true,
    fit(viewport) {
      if ('clientWidth' in canvas) followLayout(canvas, Math.min(devicePixelRatio, maxPixelRatio));
      viewport.width = Math.max(1, canvas.width);
      viewport.height = Math.max(1, canvas.height);
    },
    screen(gpu, { width, height }) {
      const format = gpu.api.getPreferredCanvasFormat();
      if (configuredFor !== gpu) context.configure({ device: gpu.device, format, alphaMode: 'opaque' });
      configuredFor = gpu;
      return { view: context.getCurrentTexture().createView({ label: 'canvas' }), format, width, height };
    },
    close: () => context.unconfigure(),
  };
}

function followLayout(canvas: HTMLCanvasElement, ratio: number): void {
  const { clientWidth, clientHeight } = canvas;
  // A canvas that is not laid out keeps the size that it had.
  if (clientWidth === 0 || clientHeight === 0) return;
  const scale = Math.min(ratio, MAX_TEXTURE_SIDE / Math.max(clientWidth, clientHeight));
  const width = Math.max(1, Math.round(clientWidth * scale));
  const height = Math.max(1, Math.round(clientHeight * scale));
  if (canvas.width === width && canvas.height === height) return;
  Object.assign(canvas, { width, height });
  // With no CSS size, a canvas is as large as its pixels, and would grow in every frame.
  if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
  if (Math.abs(canvas.clientHeight - clientHeight) > 1) canvas.style.height = `${clientHeight}px`;
}
