import type { RenderTarget, Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import type { Attachment } from '../../../engine/gpu/passes.js';
import { nearestSampler } from '../../../engine/gpu/stock.js';
import type { Frame } from '../frame.js';

export const HI_Z_LEVELS = 7;

/** Padded, so that each texel has exactly four below it. */
const padded = (side: number): number => Math.ceil(side / 2 ** (HI_Z_LEVELS - 1)) * 2 ** (HI_Z_LEVELS - 1);

const HI_Z: RenderTarget = {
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

const FIRST_LEVEL = {
  name: 'depth pyramid',
  reads: ['depth'],
  slots: { nearest: slot.sampler('non-filtering') },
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
} satisfies Shader;

const NEXT_LEVEL = {
  name: 'depth pyramid',
  slots: { finer: slot.texture('unfilterable-float'), nearest: slot.sampler('non-filtering') },
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let near = textureGather(0, finer, nearest, pixel.uv);
  let far = textureGather(1, finer, nearest, pixel.uv);
  return vec2f(max(max(near.x, near.y), max(near.z, near.w)), min(min(far.x, far.y), min(far.z, far.w)));
}
`,
} satisfies Shader;

/**
 * The Hi-Z pyramid: each texel holds the nearest and the farthest depth under it. On the first level, "nearest" is
 * the depth of one picked pixel.
 */
export function buildHiZ(frame: Frame): GPUTextureView {
  const hiZ = frame.target(HI_Z);
  const levelOf = (level: number): Attachment => ({ view: hiZ.part({ level }), format: hiZ.format });
  const nearest = nearestSampler(frame.gpu);
  frame.draw(FIRST_LEVEL, { nearest }, { into: levelOf(0), constants: { STRIDE: frame.rayStride } });
  for (let level = 1; level < HI_Z_LEVELS; level++) {
    frame.draw(NEXT_LEVEL, { finer: levelOf(level - 1).view, nearest }, { into: levelOf(level) });
  }
  return hiZ.view;
}
