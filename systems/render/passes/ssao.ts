import type { RenderTarget, Shader } from '../../../components/render-features.js';
import type { Frame } from '../frame.js';
import { PRESETS } from '../quality.js';
import { NEEDS } from '../scene/materials.js';
import { SCREEN_WGSL } from './screen.wgsl.js';

/** The share of the sky that is hidden, and the distance. */
export const OCCLUSION: RenderTarget = { name: 'occlusion', format: 'rg16float', coarse: true };

const OCCLUDE = {
  reads: ['depth', 'gbuffer'],
  wgsl: /* wgsl */ `${SCREEN_WGSL}
override SAMPLES: u32;
const RADIUS_METRES = 1.0;
// The radius is kept between these shares of the picture's height, so far cliffs have creases and near walls are cheap.
const RADIUS_ON_SCREEN = vec2f(0.03, 0.15);
const SINE_BIAS = 0.1;
const STRENGTH = 2.2;

// Averages how high nearby surfaces rise above the tangent plane, over a spiral (after McGuire et al. 2012).
@fragment fn main(cell: Pixel) -> @location(0) vec2f {
  let pixel = vec2i(cell.position.xy) * STRIDE;
  let depth = textureLoad(depths, pixel, 0);
  let words = textureLoad(surfaces, pixel, 0);
  if (depth == 0.0 || !reflectsLight(words)) { return vec2f(0.0); }
  let distance = linearDepth(depth);
  let position = positionAt(uvOf(pixel), distance);
  let normal = unpackTexel(words).smoothNormal;
  let limits = RADIUS_ON_SCREEN * view.size.y;
  let radiusPixels = clamp(RADIUS_METRES / pixelMetres(distance), limits.x, limits.y);
  let radius = radiusPixels * pixelMetres(distance);

  let angle = 2.0 * PI * movingNoise(cell.position.xy, view.frame);
  let start = movingNoise(cell.position.yx, 3u * view.frame);
  var heading = vec2f(cos(angle), sin(angle));
  var hidden = 0.0;
  for (var index = 0u; index < SAMPLES; index++) {
    let reach = 1.5 + radiusPixels * (f32(index) + start) / f32(SAMPLES);
    let other = clamp(pixel + vec2i(round(heading * reach)), vec2i(0), vec2i(view.size) - 1);
    let offset = positionAt(uvOf(other), linearDepth(textureLoad(depths, other, 0))) - position;
    let apart = length(offset) + 1e-3 * radius;
    hidden += saturate(dot(offset, normal) / apart - SINE_BIAS) * saturate(2.0 - apart / radius);
    // The golden angle.
    heading = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374) * heading;
  }
  return vec2f(STRENGTH * hidden / f32(SAMPLES), min(distance, BRIGHTEST));
}
`,
} satisfies Shader;

/** Screen-space ambient occlusion, where a material in view has a use for it. */
export function ssao(frame: Frame): void {
  const { ambientOcclusion, quality } = frame.settings;
  if (!(ambientOcclusion && frame.needs & NEEDS.ssao)) return;
  const constants = { STRIDE: frame.rayStride, SAMPLES: PRESETS[quality].occlusionSamples };
  frame.draw(OCCLUDE, {}, { into: frame.target(OCCLUSION), constants });
}
