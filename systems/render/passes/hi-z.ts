import { slot } from '../../../engine/gpu/bindings.js';
import { ScreenPass } from '../../../engine/gpu/passes.js';
import { nearestSampler } from '../../../engine/gpu/stock.js';
import { DEPTH, type PassContext, type Target } from '../targets.js';
import { VIEW } from '../view.js';

export const HI_Z_LEVELS = 7;

/** Padded, so that each texel has exactly four below it. */
const padded = (side: number): number => Math.ceil(side / 2 ** (HI_Z_LEVELS - 1)) * 2 ** (HI_Z_LEVELS - 1);

const HI_Z: Target = {
  name: 'depth pyramid',
  format: 'rg32float',
  coarse: true,
  shape: (width, height) => ({ width: padded(width), height: padded(height), levels: HI_Z_LEVELS }),
};

/** Which pixel of a cell gives the first level its depth. They take turns, which anti-aliases outlines in a mirror. */
export const PICK_WGSL = /* wgsl */ `
fn pickedPixel() -> vec2i {
  let turn = i32(view.frame % 4u) * i32(STRIDE == 2 && view.jitter.x != 0.0);
  return vec2i(turn % 2, (turn + 1) / 2 % 2);
}
`;

const FIRST_LEVEL = new ScreenPass({
  name: 'depth pyramid',
  slots: { view: slot.uniform(VIEW), depths: slot.texture('depth'), nearest: slot.sampler('non-filtering') },
  wgsl: /* wgsl */ `
${PICK_WGSL}
override STRIDE: i32;

@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let first = floor(pixel.position.xy) * f32(STRIDE);
  let four = textureGather(depths, nearest, (first + 1.0) / view.size).wzxy;
  let picked = four[dot(pickedPixel(), vec2i(1, 2))];
  let farthest = select(min(min(four.x, four.y), min(four.z, four.w)), picked, STRIDE == 1);
  return select(vec2f(picked, farthest), vec2f(0.0, 1.0), any(first >= view.size));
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
 * The Hi-Z pyramid: each texel holds the nearest and the farthest depth under it. On the first level, "nearest" is
 * the depth of one picked pixel.
 */
export function buildHiZ({ gpu, view, targets }: PassContext): GPUTextureView {
  const hiZ = targets.get(HI_Z);
  const { format } = hiZ;
  const nearest = nearestSampler(gpu);
  const depths = targets.get(DEPTH).view;
  FIRST_LEVEL.draw(
    gpu,
    { view: hiZ.part({ level: 0 }), format },
    { view: view.uniforms.buffer, depths, nearest },
    { STRIDE: targets.rayStride },
  );
  for (let level = 1; level < HI_Z_LEVELS; level++) {
    NEXT_LEVEL.draw(gpu, { view: hiZ.part({ level }), format }, { finer: hiZ.part({ level: level - 1 }), nearest });
  }
  return hiZ.view;
}
