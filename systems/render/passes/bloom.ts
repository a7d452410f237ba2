import { slot } from '../../../engine/gpu/bindings.js';
import { ScreenPass } from '../../../engine/gpu/passes.js';
import { linearSampler } from '../../../engine/gpu/stock.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { MATH_WGSL } from '../shaders/common.wgsl.js';
import type { PassContext, Target } from '../targets.js';

/** The smallest level has about this many rows, so the glow covers the same share of any picture. */
const SMALLEST_ROWS = 8;
/** The share of each level that comes from the coarser ones. */
const SPREAD = 0.65;

const BLOOM: Target = {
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
const SHRINK = new ScreenPass({ name: 'bloom', slots: SLOTS, wgsl: BLUR_WGSL });
const GROW = new ScreenPass({ name: 'bloom', slots: SLOTS, wgsl: BLUR_WGSL, blend: { color: MIX, alpha: MIX } });

/** The picture, blurred at many scales at once. It has the picture's own mean brightness. */
export function bloom({ gpu, targets }: PassContext, radiance: GpuTexture): GPUTextureView {
  const chain = targets.get(BLOOM);
  const { format, levels } = chain;
  const bilinear = linearSampler(gpu);
  for (let level = 0; level < levels; level++) {
    const source = level === 0 ? radiance.view : chain.part({ level: level - 1 });
    SHRINK.draw(
      gpu,
      { view: chain.part({ level }), format },
      { source, bilinear },
      { REACH_TEXELS: 1, TAMED: Number(level === 0) },
    );
  }
  for (let level = levels - 2; level >= 0; level--) {
    const source = chain.part({ level: level + 1 });
    GROW.draw(gpu, { view: chain.part({ level }), format }, { source, bilinear }, { REACH_TEXELS: 0.7 });
  }
  return chain.part({ level: 0 });
}
