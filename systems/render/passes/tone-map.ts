import { VIEWS } from '../../../components/render-settings.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { DrawPass } from '../../../engine/gpu/passes.js';
import { blank, linearSampler } from '../../../engine/gpu/stock.js';
import { Struct, Uniforms } from '../../../engine/gpu/uniforms.js';
import type { CameraFrame } from '../camera-frame.js';
import { MATH_WGSL, SRGB_WGSL } from '../shaders/common.wgsl.js';
import { BLOOM } from './bloom.js';

const GRADE = new Struct('Grade', { exposure: 'f32', bloom: 'f32', contrast: 'f32', saturation: 'f32' });

const TONE_MAP = new DrawPass({
  name: 'tone map',
  slots: { grade: slot.uniform(GRADE), radiance: slot.texture(), glow: slot.texture(), bilinear: slot.sampler() },
  wgsl: /* wgsl */ `${MATH_WGSL}${SRGB_WGSL}
override GRADED: bool;
override GLOWS: bool;
override SCALED: bool;
const MIDDLE_GREY = 0.18;
// Each channel takes this share of the others before the curve, so that a very bright colour fades to white, as on film.
const CROSSTALK = 0.025;

// A power curve, bent by a shoulder that approaches white. Middle grey stays about where it is.
fn filmic(exposed: vec3f) -> vec3f {
  let mixed = mix(vec3f(dot(exposed, vec3f(0.25, 0.6, 0.15))), exposed, grade.saturation * (1.0 - CROSSTALK));
  let response = MIDDLE_GREY * pow(clamp(mixed / MIDDLE_GREY, vec3f(1e-9), vec3f(1e5)), vec3f(grade.contrast));
  return response * inverseSqrt(1.0 + response * (0.25 + response));
}

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  var color: vec3f;
  if (SCALED) {
    color = textureSampleLevel(radiance, bilinear, pixel.uv, 0.0).rgb;
  } else {
    color = textureLoad(radiance, vec2i(pixel.position.xy), 0).rgb;
  }
  if (!GRADED) { return vec4f(color, 1.0); }
  if (GLOWS) { color = mix(color, textureSampleLevel(glow, bilinear, pixel.uv, 0.0).rgb, grade.bloom); }
  // Dithering hides the steps of eight bits in a smooth sky.
  return vec4f(toSrgb(filmic(color * grade.exposure)) + (gradientNoise(pixel.position.xy) - 0.5) / 255.0, 1.0);
}
`,
});

/** Scales the radiance to the camera's area, applies bloom, exposure and the tone map, and encodes it as sRGB. */
export function toneMap(frame: CameraFrame): void {
  const { gpu, color: radiance, area } = frame;
  const { exposure, bloom, contrast, saturation, view } = frame.settings;
  const glow = frame.find(BLOOM.name)?.level(0);
  const resources = {
    grade: gpu
      .cached(GRADE, () => new Uniforms(gpu, GRADE))
      .set({ exposure, bloom, contrast, saturation })
      .upload(),
    radiance: radiance.view,
    glow: glow ?? blank(gpu, radiance.format),
    bilinear: linearSampler(gpu),
  };
  const constants = {
    // The later views show numbers rather than light.
    GRADED: Number(VIEWS.indexOf(view) < VIEWS.indexOf('coverage')),
    GLOWS: Number(glow !== undefined),
    SCALED: Number(radiance.width !== area.width || radiance.height !== area.height),
  };
  frame.finalRadiance = radiance;
  if (!frame.screenDraws) frame.color = frame.spare({ ...area, format: 'rgba8unorm' });
  frame.present((screen) => TONE_MAP.draw(gpu, screen, resources, { constants }));
}
