import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { DrawPass } from '../../../engine/gpu/passes.js';
import { MATH_WGSL } from '../shaders/common.wgsl.js';
import { GGX_WGSL } from '../shaders/ggx.wgsl.js';

export const REFLECTANCE_SIZE = 32;

const INTEGRATE = new DrawPass({
  name: 'reflectance table',
  slots: {},
  wgsl: /* wgsl */ `${MATH_WGSL}${GGX_WGSL}
const SAMPLES = 256u;

@fragment fn main(pixel: Pixel) -> @location(0) vec2f {
  let place = (pixel.position.xy - 0.5) / ${REFLECTANCE_SIZE - 1};
  let cosView = max(place.x * place.x, 1e-3);
  let alpha = place.y * place.y;
  let toViewer = vec3f(sqrt(1.0 - cosView * cosView), 0.0, cosView);
  var sum = vec2f(0.0);
  for (var index = 0u; index < SAMPLES; index++) {
    let facet = visibleFacet(toViewer, alpha, latticePoint(index, SAMPLES));
    let rise = fresnelRise(saturate(dot(facet, toViewer)));
    sum += vec2f(1.0 - rise, rise) * escapingShare(cosView, reflect(-toViewer, facet).z, alpha);
  }
  return sum / f32(SAMPLES);
}
`,
});

/**
 * The split sum's second half (Karis 2013): by the root of the view's cosine and by roughness, the weights of head-on
 * and edge-on reflectance in the light that a GGX lobe returns.
 */
export function integrateReflectance(gpu: Gpu): GPUTextureView {
  const usage = TEXTURE.sampled | TEXTURE.attachment;
  const size = { width: REFLECTANCE_SIZE, height: REFLECTANCE_SIZE };
  const table = gpu.texture('reflectance table', { ...size, format: 'rg16float', usage });
  INTEGRATE.draw(gpu, table, {});
  return table.view;
}
