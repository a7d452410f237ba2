// Some of the light is loaded on demand. Until a pass supplies such a part to its frame, a stand-in takes its place.
import type { LightPart, LightRole } from '../../../components/render-features.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { pipelineVariant } from '../../../engine/gpu/passes.js';
import { LIGHT_SLOTS } from './layout.js';

export type { LightPart, LightRole };

/** For each role, the functions that its part must define. `worldRays` is for the pass "reflection rays" alone. */
const STAND_INS = {
  sun: /* wgsl */ `
fn shadowedSunlight(sum: vec3f, position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f { return sum * sunlitShare(position, normal, movingNoise(pixel, view.frame)); }
fn contactShadow(depths: texture_depth_2d, position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f { return vec3f(0.0); }
`,
  clouds: /* wgsl */ `
fn sunThroughClouds(position: vec3f) -> f32 { return 1.0; }
`,
  lamps: /* wgsl */ `
fn clusteredLight(point: Point, smoothNormal: vec3f, pixel: vec2f) -> vec3f { return vec3f(0.0); }
fn lampsAt(position: vec3f, pixel: vec2f) -> u32 { return 0u; }
fn nextLamp(cursor: ptr<function, u32>) -> bool { return false; }
fn lampInAir(cursor: u32, position: vec3f) -> mat2x3f { return mat2x3f(); }
`,
  indirect: /* wgsl */ `
fn indirectAt(position: vec3f, normal: vec3f) -> vec4f { return vec4f(0.0, 0.0, 0.0, 1.0); }
fn upsampleIndirect(cells: texture_2d<u32>, pixel: vec2i, normal: vec3f, distance: f32) -> vec4f { return indirectAt(normal, normal); }
`,
  air: /* wgsl */ `
fn fogged(radiance: vec3f, position: vec3f) -> vec3f {
  if (lighting.fogDensity == 0.0) { return radiance; }
  return mix(skyInFog(position, FOG_BLUR) * lighting.fogTint, radiance, exp(-FOG_EXTINCTION * fogDepthTo(position)));
}
fn foggedSky(radiance: vec3f, uv: vec2f) -> vec3f { return radiance; }
`,
};

export type LightParts = Partial<Record<LightRole, LightPart>>;

const NO_PARTS: LightPart = { slots: LIGHT_SLOTS, wgsl: '' };

/** All the parts as one, with `LIGHT_SLOTS`. The same parts give the same object, by which pipelines are known. */
export function joinParts(gpu: Gpu, parts: LightParts): LightPart {
  let joined = NO_PARTS;
  for (const role in STAND_INS) {
    const { slots, wgsl } = joined;
    const part = parts[role as keyof typeof STAND_INS];
    joined = pipelineVariant(gpu, joined, part, () => ({
      slots: { ...slots, ...part?.slots },
      wgsl: wgsl + (part?.wgsl ?? STAND_INS[role as keyof typeof STAND_INS]),
    }));
  }
  return joined;
}
