import { check } from '../engine/check/check.js';
import { is } from '../engine/check/is.js';
import { slot } from '../engine/gpu/bindings.js';
import { Struct, Uniforms } from '../engine/gpu/uniforms.js';
import type { FrameInput, RenderFeature, RenderFrame, RenderPass } from './render-features.js';

/**
 * What `screenEffect` takes.
 * @experimental
 */
export interface ScreenEffectOptions extends Pick<RenderPass, 'name' | 'before' | 'after'> {
  /** Defines `fn effect(uv: vec2f) -> vec3f`. It may call `colorAt(uv)` and `distanceAt(uv)`. */
  readonly wgsl: string;
  /** `hdr`, the default, works on radiance, and `display` on sRGB after the tone map. */
  readonly phase?: 'lighting' | 'blended' | 'hdr' | 'display';
  /** What it reads besides the colour and the depth. */
  readonly reads?: readonly FrameInput[];
  /** Up to 32 numbers, which it reads as `parameters[0]` to `parameters[7]`. A function is asked for each camera and frame. */
  readonly parameters?: readonly number[] | ((frame: RenderFrame) => readonly number[]);
  /** Asked for each camera and frame. While it says no, the effect costs nothing. */
  readonly enabled?: (frame: RenderFrame) => boolean;
}

const MAX_PARAMETERS = 32;

/** The depth and the G-buffer are jittered, so an effect that reads them would shimmer at outlines if TAA did not follow. */
const READS_JITTERED = /\b(distanceAt|depthAt|texelAt|depths|surfaces)\b/;

const MAIN_WGSL = /* wgsl */ `
var<private> parameters: array<vec4f, ${MAX_PARAMETERS / 4}>;

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  parameters = effectValues.parameters;
  return vec4f(sanitized(effect(pixel.uv)), 1.0);
}
`;

/**
 * A feature that works out each pixel of the picture anew, for `RenderFeatures`. In `hdr`, unless it is given an order, it
 * runs before TAA if it reads the depth or the G-buffer, and after TAA if not.
 * @experimental
 */
export function screenEffect(options: ScreenEffectOptions): RenderFeature {
  const isParameters = is.list(is.number(), { max: MAX_PARAMETERS });
  const rules = {
    name: is.string,
    wgsl: is.string,
    phase: is.choice(['lighting', 'blended', 'hdr', 'display']),
    before: is.list(is.string),
    after: is.list(is.string),
    reads: is.list(is.string),
    parameters: is.anyOf(isParameters, is.function),
    enabled: is.function,
  };
  const call = `screenEffect(${JSON.stringify(options?.name) ?? ''})`;
  check(call, options, is.object<ScreenEffectOptions>(rules, { required: ['name', 'wgsl'] }));
  const { wgsl, phase = 'hdr', reads = [], parameters = [], enabled, ...placing } = options;
  if (phase === 'hdr' && !(placing.before || placing.after) && READS_JITTERED.test(wgsl))
    placing.before = ['anti-aliasing'];
  const values = new Struct('EffectValues', { parameters: ['vec4f', MAX_PARAMETERS / 4] });
  const shader = {
    wgsl: wgsl + MAIN_WGSL,
    reads: ['color', 'depth', ...reads] as const,
    slots: { effectValues: slot.uniform(values) },
  };
  return (gpu) => {
    const uniforms = new Uniforms(gpu, values, options.name);
    const run = (frame: RenderFrame): void => {
      if (enabled && !enabled(frame)) return;
      const numbers = typeof parameters === 'function' ? parameters(frame) : parameters;
      check('parameters', numbers, isParameters);
      frame.draw(shader, { effectValues: uniforms.set({ parameters: numbers }).upload() });
    };
    return [{ ...placing, phase, run, dispose: () => gpu.free(uniforms.buffer) }];
  };
}
