import type { RenderTarget } from '../../../components/render-features.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';

const { slot, ComputePass, linearSampler, blending, RADIANCE } = lent;

/** The coarsest level has about this many rows. */
const FEWEST_ROWS = 4;

const BACKDROP: RenderTarget = {
  name: 'backdrop',
  format: RADIANCE.format,
  storage: true,
  shape: (width, height) => {
    return { width, height, levels: Math.max(1, 1 + Math.floor(Math.log2(Math.min(width, height) / FEWEST_ROWS))) };
  },
};

const HALVE = new ComputePass({
  name: 'backdrop',
  slots: { finer: slot.texture(), bilinear: slot.sampler(), level: slot.image(BACKDROP.format) },
  wgsl: /* wgsl */ `
@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(level);
  if (any(id.xy >= size)) { return; }
  var sum = vec4f(0.0);
  for (var corner = 0; corner < 4; corner++) {
    let place = vec2f(id.xy) + 0.125 + 0.75 * vec2f(vec2i(corner % 2, corner / 2));
    sum += textureSampleLevel(finer, bilinear, place / vec2f(size), 0.0);
  }
  textureStore(level, id.xy, sum / 4.0);
}
`,
});

/**
 * A copy of the picture so far, with mip levels. With `withBlended` it has the blended materials too, which glass would
 * otherwise hide, since it writes depth.
 */
export function copyBackdrop(frame: Frame, withBlended: boolean): GpuTexture {
  const { gpu, color } = frame;
  const backdrop = frame.target(BACKDROP);
  gpu.encoder.copyTextureToTexture({ texture: color.handle }, { texture: backdrop.handle }, [
    color.width,
    color.height,
  ]);
  if (withBlended) blending.module?.drawBlended(frame, backdrop.level(0));
  const bilinear = linearSampler(gpu);
  const dispatches = Array.from({ length: backdrop.levels - 1 }, (_, finer) => ({
    workgroups: backdrop.tiles(finer + 1),
    resources: { finer: backdrop.level(finer), bilinear, level: backdrop.level(finer + 1) },
  }));
  HALVE.run(gpu, dispatches);
  return backdrop;
}
