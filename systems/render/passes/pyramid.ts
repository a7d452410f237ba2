import { slot } from '../../../engine/gpu/bindings.js';
import { ScreenPass } from '../../../engine/gpu/passes.js';
import { DEPTH, type Stage, type Target } from '../targets.js';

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
  slots: { depths: slot.texture('depth') },
  wgsl: /* wgsl */ `
override STRIDE: i32;

@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let first = vec2i(pixel.position.xy) * STRIDE;
  let last = vec2i(textureDimensions(depths)) - 1;
  if (any(first > last)) { return vec2f(0.0, 1.0); }
  let own = textureLoad(depths, first, 0);
  if (STRIDE == 1) { return vec2f(own); }
  let next = min(first + 1, last);
  let beside = min(textureLoad(depths, vec2i(next.x, first.y), 0), textureLoad(depths, vec2i(first.x, next.y), 0));
  return vec2f(own, min(min(own, beside), textureLoad(depths, next, 0)));
}
`,
});

const NEXT_LEVEL = new ScreenPass({
  name: 'depth pyramid',
  slots: { finer: slot.texture('unfilterable-float') },
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let first = vec2i(pixel.position.xy) * 2;
  let a = textureLoad(finer, first, 0);
  let b = textureLoad(finer, first + vec2i(1, 0), 0);
  let c = textureLoad(finer, first + vec2i(0, 1), 0);
  let d = textureLoad(finer, first + 1, 0);
  return vec2f(max(max(a.x, b.x), max(c.x, d.x)), min(min(a.y, b.y), min(c.y, d.y)));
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
  const depths = targets.get(DEPTH).view;
  FIRST_LEVEL.draw(gpu, { view: pyramid.part({ level: 0 }), format }, { depths }, { STRIDE: targets.rayStride });
  for (let level = 1; level < PYRAMID_LEVELS; level++) {
    NEXT_LEVEL.draw(gpu, { view: pyramid.part({ level }), format }, { finer: pyramid.part({ level: level - 1 }) });
  }
  return pyramid.view;
}
