import type { RenderFrame, RenderTarget } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import type { Attachment } from '../../../engine/gpu/passes.js';
import { linearSampler } from '../../../engine/gpu/stock.js';
import { MATH_WGSL } from '../shaders/common.wgsl.js';

/** The smallest level has about this many rows, so the glow covers the same share of any picture. */
const SMALLEST_ROWS = 8;
/** The share of each level that comes from the coarser ones. */
const SPREAD = 0.65;

export const BLOOM: RenderTarget = {
  name: 'bloom',
  format: 'rgba16float',
  shape(fullWidth, fullHeight) {
    const [width, height] = [fullWidth, fullHeight].map((side) => Math.ceil(side / 4));
    return { width, height, levels: Math.max(1, 1 + Math.floor(Math.log2(Math.min(width, height) / SMALLEST_ROWS))) };
  },
};

const SLOTS = { source: slot.texture(), bilinear: slot.sampler() };

const BLUR_WGSL = /* wgsl */ `${MATH_WGSL}
override REACH_TEXELS: f32;
// Weights taps against brightness, so that one very bright pixel cannot flood the picture.
override TAMED = false;

fn blurred(uv: vec2f) -> vec3f {
  let reach = REACH_TEXELS / vec2f(textureDimensions(source));
  var sum = vec4f(0.0);
  for (var corner = 0; corner < 4; corner++) {
    let offset = vec2f(vec2i(corner % 2, corner / 2) * 2 - 1) * reach;
    let tap = textureSampleLevel(source, bilinear, uv + offset, 0.0).rgb;
    sum += vec4f(tap, 1.0) * select(1.0, 1.0 / (16.0 + largest(tap)), TAMED);
  }
  return sum.rgb / sum.a;
}

@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(blurred(pixel.uv), ${SPREAD}); }
`;

const MIX: GPUBlendComponent = { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' };
const SHRINK = { slots: SLOTS, wgsl: BLUR_WGSL };
const GROW = { ...SHRINK, blend: { color: MIX, alpha: MIX } };

/** Fills the first level of `BLOOM` with the picture, blurred at many scales at once. It keeps the mean brightness. */
export function bloom(frame: RenderFrame): void {
  if (!(frame.settings.bloom > 0 && frame.settings.view === 'final')) return;
  const chain = frame.target(BLOOM);
  const levelOf = (level: number): Attachment => ({ view: chain.part({ level }), format: chain.format });
  const bilinear = linearSampler(frame.gpu);
  for (let level = 0; level < chain.levels; level++) {
    const source = (level === 0 ? frame.color : levelOf(level - 1)).view;
    const constants = { REACH_TEXELS: 1, TAMED: Number(level === 0) };
    frame.draw(SHRINK, { source, bilinear }, { into: levelOf(level), constants });
  }
  for (let level = chain.levels - 2; level >= 0; level--) {
    const source = levelOf(level + 1).view;
    frame.draw(GROW, { source, bilinear }, { into: levelOf(level), constants: { REACH_TEXELS: 0.7 } });
  }
}
