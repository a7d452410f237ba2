import type { RenderSettingsState } from '../../../components/render-settings.js';
import { slot } from '../../../engine/gpu/bindings.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { ScreenPass, type ScreenTarget } from '../../../engine/gpu/passes.js';
import { blank, linearSampler } from '../../../engine/gpu/stock.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { Struct, Uniforms } from '../../../engine/gpu/uniforms.js';
import { MATH_WGSL, SRGB_WGSL } from '../shaders/common.wgsl.js';

/** A finished frame, before it is fitted to a display. */
export interface Frame {
  readonly radiance: GpuTexture;
  readonly depth: GpuTexture;
  readonly glow: GPUTextureView | undefined;
  readonly grade: Pick<RenderSettingsState, keyof typeof GRADE.places>;
  /** Whether it holds numbers to be shown as they are. */
  readonly isData: boolean;
}

const GRADE = new Struct('Grade', { exposure: 'f32', bloom: 'f32', contrast: 'f32', saturation: 'f32' });

const PRESENT = new ScreenPass({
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

export interface Screen extends ScreenTarget {
  readonly width: number;
  readonly height: number;
}

/** Scales a frame to a target. Unless `linear`, it applies bloom, exposure and the tone map, and encodes as sRGB. */
export function present(gpu: Gpu, frame: Frame, screen: Screen, linear = false): void {
  const { radiance, glow, isData } = frame;
  const grade = gpu.cached(GRADE, () => new Uniforms(gpu, GRADE));
  const resources = {
    grade: grade.set(frame.grade).upload(),
    radiance: radiance.view,
    glow: glow ?? blank(gpu, radiance.format),
    bilinear: linearSampler(gpu),
  };
  PRESENT.draw(gpu, screen, resources, {
    GRADED: Number(!(linear || isData)),
    GLOWS: Number(glow !== undefined),
    SCALED: Number(radiance.width !== screen.width || radiance.height !== screen.height),
  });
}
