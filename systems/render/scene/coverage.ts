// Ordinary mipmaps average alpha, so what a cutoff keeps of them dwindles with distance, and takes on the colour of what
// was cut away. These average the result of the test instead, and a dither turns that share back into pixels.
// It is loaded only once a material has a masked texture.
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { lent } from '../lent.js';

const { DrawPass, JITTER_FRAMES, Struct, Uniforms, createMipmapped, fillMipmaps, slot } = lent;

/** The mipmaps of a masked material's base colour. They start at half its size. */
export interface CoverageMaps {
  /** The colour of the texels that pass the cutoff, times their share, which is the alpha. */
  readonly coveredColor: GpuTexture;
  /** The shares of texels whose alpha reaches each of four even steps, from the cutoff to 1. */
  readonly coverage: GpuTexture;
}

export const COVERAGE_SLOTS = { coveredColor: slot.texture(), coverage: slot.texture() };

const MASK = new Struct('Mask', { cutoff: 'f32' });

const TEST_TEXELS = new DrawPass({
  name: 'mipmaps',
  slots: { mask: slot.uniform(MASK), image: slot.texture() },
  wgsl: /* wgsl */ `
struct Outputs { @location(0) coveredColor: vec4f, @location(1) coverage: vec4f }

@fragment fn main(pixel: Pixel) -> Outputs {
  let size = vec2f(textureDimensions(image));
  let steps = mask.cutoff + max(1.0 - mask.cutoff, 0.0) * vec4f(0.0, 0.33, 0.66, 0.99);
  var mean: Outputs;
  for (var corner = 0; corner < 4; corner++) {
    let place = pixel.uv * size + vec2f(vec2i(corner % 2, corner / 2)) - 0.5;
    let texel = textureLoad(image, vec2i(clamp(place, vec2f(0.0), size - 1.0)), 0);
    let reached = 0.25 * step(steps, texel.aaaa);
    mean.coveredColor += vec4f(texel.rgb, 1.0) * reached.x;
    mean.coverage += reached;
  }
  return mean;
}
`,
});

/** `cutoff` is the least alpha that a texel of the image needs. */
export function createCoverageMaps(gpu: Gpu, image: GpuTexture, cutoff: number): CoverageMaps {
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side / 2));
  const coveredColor = createMipmapped(gpu, width, height, 'rgba8unorm-srgb');
  const coverage = createMipmapped(gpu, width, height, 'rgba8unorm');
  const mask = new Uniforms(gpu, MASK).set({ cutoff }).upload();
  const finest = [coveredColor, coverage].map((map) => ({ view: map.level(0), format: map.format }));
  TEST_TEXELS.draw(gpu, finest, { mask, image: image.view });
  gpu.free(mask);
  fillMipmaps(gpu, coveredColor);
  fillMipmaps(gpu, coverage);
  return { coveredColor, coverage };
}

/** Defines `maskedTexel`, which stands in for a lookup of the base colour. Needs `COVERAGE_SLOTS` and `meshWgsl`. */
export const COVERAGE_WGSL = /* wgsl */ `
// Up to this many texels in a pixel, the image itself is tested.
const RESOLVED_TEXELS = 2.0;
// The share of a pixel's width that one lookup averages. Outlines stay crisp, and anti-aliasing averages the rest.
const FOOTPRINT_PIXELS = 0.5;
// A cell on a surface is from this many pixels wide to 1.4 times as many, so that none falls between pixels.
const DITHER_PIXELS = 1.1;

// The R2 lattice, which a few cells span evenly. Each triangle shifts it, so leaves that overlap do not share their holes.
fn thresholdOf(cell: vec2u, shift: u32) -> f32 {
  return f32((dot(cell, vec2u(3242174889u, 2447445414u)) + triangleSeed + shift) >> 8u) / 16777216.0;
}

fn ditherThreshold(uv: vec2f, uvPerPixel: vec2f) -> f32 {
  // Under anti-aliasing each pixel takes evenly spaced thresholds in turn, so that the dither averages out.
  if (any(view.jitter != vec2f(0.0))) { return thresholdOf(fragmentPixel, reverseBits(view.frame % ${JITTER_FRAMES}u)); }
  // Elsewhere, as in shadows, it is fixed to the surface so that it keeps still (after Wyman and McGuire 2017).
  let cellSize = exp2(0.5 * ceil(2.0 * log2(max(DITHER_PIXELS * uvPerPixel, vec2f(1e-6)))));
  return thresholdOf(bitcast<vec2u>(vec2i(floor(uv / cellSize))), 0u);
}

fn maskedTexel(uv: vec2f) -> vec4f {
  let alongX = dpdx(uv);
  let alongY = dpdy(uv);
  let size = vec2f(textureDimensions(baseColorTexture));
  if (max(length(alongX * size), length(alongY * size)) <= RESOLVED_TEXELS) {
    return textureSampleLevel(baseColorTexture, baseColorTextureSampler, uv, 0.0);
  }
  let footprint = mat2x2f(alongX, alongY) * FOOTPRINT_PIXELS;
  let color = textureSampleGrad(coveredColor, baseColorTextureSampler, uv, footprint[0], footprint[1]);
  let shares = textureSampleGrad(coverage, baseColorTextureSampler, uv, footprint[0], footprint[1]);
  let threshold = ditherThreshold(uv, sqrt(alongX * alongX + alongY * alongY));
  // The alpha that this share of the texels reach. A vertex's alpha or a surface function may yet cut it.
  let climbed = dot(saturate((shares.xyz - threshold) / max(shares.xyz - shares.yzw, vec3f(1e-6))), vec3f(1.0 / 3.0));
  let alpha = mix(saturate(material.texelCutoff + 1e-4), 1.0, climbed);
  return vec4f(color.rgb / max(color.a, 1e-3), select(0.0, alpha, threshold < shares.x));
}
`;
