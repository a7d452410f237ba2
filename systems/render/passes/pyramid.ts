import { slot } from '../../../engine/gpu/bindings.js';
import { ScreenPass } from '../../../engine/gpu/passes.js';
import { DEPTH, nearestSampler, type Stage, type Target } from '../targets.js';

export const PYRAMID_LEVELS = 7;

/** Padded, so that each texel has exactly four below it. */
const padded = (side: number): number => Math.ceil(side / 2 ** (PYRAMID_LEVELS - 1)) * 2 ** (PYRAMID_LEVELS - 1);

const PYRAMID: Target = {
  name: 'depth pyramid',
  format: 'rg32float',
  coarse: true,
  shape: (width, height) => ({ width: padded(width), height: padded(height), levels: PYRAMID_LEVELS }),
};

const FIRST_LEVEL = new ScreenPass({
  name: 'depth pyramid',
  slots: { depths: slot.texture('depth'), nearest: slot.sampler('non-filtering') },
  wgsl: /* wgsl */ `
override STRIDE: f32;

@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let first = floor(pixel.position.xy) * STRIDE;
  let size = vec2f(textureDimensions(depths));
  let four = textureGather(depths, nearest, (first + 1.0) / size);
  let farthest = select(min(min(four.x, four.y), min(four.z, four.w)), four.w, STRIDE == 1.0);
  return select(vec2f(four.w, farthest), vec2f(0.0, 1.0), any(first >= size));
}
`,
});

const NEXT_LEVEL = new ScreenPass({
  name: 'depth pyramid',
  slots: { finer: slot.texture('unfilterable-float'), nearest: slot.sampler('non-filtering') },
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let near = textureGather(0, finer, nearest, pixel.uv);
  let far = textureGather(1, finer, nearest, pixel.uv);
  return vec2f(max(max(near.x, near.y), max(near.z, near.w)), min(min(far.x, far.y), min(far.z, far.w)));
}
`,
});

/**
 * The depth hierarchy: each texel holds the nearest and the farthest depth under it. On the first level, "nearest" is
 * the depth of the pixel that casts the texel's ray.
 */
export function buildPyramid({ gpu, targets }: Stage): GPUTextureView {
  const pyramid = targets.get(PYRAMID);
  const { format } = pyramid;
  const nearest = nearestSampler(gpu);
  const depths = targets.get(DEPTH).view;
  FIRST_LEVEL.draw(
    gpu,
    { view: pyramid.part({ level: 0 }), format },
    { depths, nearest },
    { STRIDE: targets.rayStride },
  );
  for (let level = 1; level < PYRAMID_LEVELS; level++) {
    NEXT_LEVEL.draw(
      gpu,
      { view: pyramid.part({ level }), format },
      { finer: pyramid.part({ level: level - 1 }), nearest },
    );
  }
  return pyramid.view;
}
