// Haze and thin fog, which have a closed form and need no froxels.
import type { Shader } from '../../../components/render-features.js';
import type { Resources } from '../../../engine/gpu/bindings.js';
import type { UniformsOf } from '../../../engine/gpu/uniforms.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { SkyLight } from '../lighting/sky.js';
import { AIR, AIR_LIGHT } from './layout.js';

const { BUFFER, PHASES_WGSL, SKY, SUNLIGHT_WGSL, Uniforms, clamp, slot } = lent;

/** In kilometres. The air gets no denser below the lowest land, and a view from above the highest sees as from there. */
const ALTITUDES = { lowest: -0.5, highest: 12 } as const;
const UNDER_OPEN_SKY = Float32Array.of(0, 0, 0, 1);

export const THIN_AIR_SLOTS = { airSettings: slot.uniform(AIR), airLight: slot.uniform(AIR_LIGHT) };

/** Defines `throughThinAir`. Needs `LIGHTING_WGSL` and `THIN_AIR_SLOTS`. */
export const THIN_AIR_WGSL = /* wgsl */ `${PHASES_WGSL}
// Air within this many metres is taken to be as open to the sky as the view is, so that a cave stays dark.
const SHELTERED_METRES = 150.0;

fn sheltered(openLight: vec3f, path: f32) -> vec3f {
  let nearLight = openLight * airLight.atView.a + airLight.atView.rgb;
  return mix(openLight, nearLight, SHELTERED_METRES / max(path, SHELTERED_METRES));
}

// One place along the ray stands for all of it, and anti-aliasing averages them into shafts. Near air adds too little to ask.
fn sunInHaze(position: vec3f, path: f32) -> f32 {
  if (path < SHELTERED_METRES || lighting.directionalCount == 0u) { return 1.0; }
  let noise = movingNoise(floor(uvOfClip(view.clipFromRelative * vec4f(position, 1.0)) * view.size), view.frame);
  let share = sunlitShare(position * (0.95 * noise), lighting.directions[0].xyz, fract(7.0 * noise));
  return mix(1.0, share, saturate(path / SHELTERED_METRES - 1.0));
}

// Aerial perspective, by the sky's own model.
fn throughHaze(radiance: vec3f, direction: vec3f, path: f32) -> vec3f {
  let kilometres = 0.001 * path;
  let climbs = max(direction.y * kilometres, ${ALTITUDES.lowest} - airSettings.altitude) / airLight.heights;
  let thinning = select((1.0 - exp(-climbs)) / climbs, vec2f(1.0), abs(climbs) < vec2f(1e-3));
  let densities = exp(-airSettings.altitude / airLight.heights) * thinning;
  let phases = airAndDustPhases(dot(direction, lighting.directions[0].xyz)) * sunInHaze(direction * path, path);
  let byAir = airLight.sunlit[0].rgb * phases.x + airLight.glowing[0].rgb;
  let byDust = airLight.sunlit[1].rgb * phases.y + airLight.glowing[1].rgb;
  let extinction = airLight.extinctions[0].rgb * densities.x + airLight.extinctions[1].rgb * densities.y;
  let light = (byAir * densities.x + byDust * densities.y) / max(extinction, vec3f(1e-20));
  return mix(sheltered(light, path), radiance, exp(-extinction * (kilometres * airSettings.hazeScale)));
}

fn throughThinAir(radiance: vec3f, position: vec3f) -> vec3f {
  let direction = -towardsCamera(position);
  let path = max(dot(position, direction), 0.0);
  var seen = radiance;
  if (airSettings.hazeScale > 0.0) { seen = throughHaze(seen, direction, path); }
  if (lighting.fogDensity == 0.0 || airSettings.litShare == 1.0) { return seen; }
  let kept = exp(-FOG_EXTINCTION * (fogDepthTo(position) * (1.0 - airSettings.litShare)));
  return mix(sheltered(skyInFog(position, FOG_BLUR), path) * lighting.fogTint, seen, kept);
}
`;

const airLight = { ...slot.write(AIR_LIGHT.name), definition: AIR_LIGHT.wgsl };

const LIGHT_HAZE = {
  name: 'haze',
  reads: ['view'],
  slots: { sky: slot.uniform(SKY), airLight },
  wgsl: /* wgsl */ `${SUNLIGHT_WGSL}
@compute @workgroup_size(1) fn main() {
  let sunlight = sunlightAt(EYE_ALTITUDE, sky.toSun.y) * sky.intensity;
  let glow = skyGlow(0.35) * sky.intensity;
  for (var part = 0; part < 2; part++) {
    let density = vec2f(f32(1 - part), f32(part));
    airLight.extinctions[part] = vec4f(extinctionOf(density), 0.0);
    airLight.sunlit[part] = vec4f(scatteredBy(density, vec2f(1.0), sunlight, vec3f(0.0)), 0.0);
    airLight.glowing[part] = vec4f(scatteredBy(density, vec2f(0.0), vec3f(0.0), glow), 0.0);
  }
  airLight.heights = HEIGHTS;
}
`,
} satisfies Shader;

/** The light from above, which in the open is the sky's alone. Needs the part that gives bounced light. */
export const INDIRECT_IN_AIR_WGSL = /* wgsl */ `
// Air has no surface to be lifted off, and a lift would take it through a ceiling.
fn indirectInAir(position: vec3f) -> vec4f { return indirectOn(position, vec3f(0.0), vec3f(0.0, 1.0, 0.0)); }
`;

const LIGHT_AT_VIEW = {
  name: 'light at the view',
  reads: ['lights'],
  slots: { airLight },
  wgsl: /* wgsl */ `${INDIRECT_IN_AIR_WGSL}
@compute @workgroup_size(1) fn main() { airLight.atView = indirectInAir(vec3f(0.0)); }
`,
} satisfies Shader;

/** The uniforms of one view's haze and thin fog. */
export class ThinAir {
  readonly #frame: Frame;
  readonly #settings: UniformsOf<typeof AIR>;
  readonly #light: GPUBuffer;
  #skyDraws = 0;

  constructor(frame: Frame) {
    this.#frame = frame;
    this.#settings = new Uniforms(frame.gpu, AIR);
    this.#light = frame.gpu.buffer('air light', 4 * AIR_LIGHT.words, BUFFER.uniform | BUFFER.storage);
  }

  /** Call it before the frame is given any air. */
  update(sky: SkyLight, hazeScale: number, litShare: number): Resources<typeof THIN_AIR_SLOTS> {
    const frame = this.#frame;
    const airLight = this.#light;
    const altitude = clamp(frame.origin[1] / 1000, ALTITUDES.lowest, ALTITUDES.highest);
    const airSettings = this.#settings.set({ litShare, hazeScale, altitude }).upload();
    if (hazeScale > 0 && sky.draws !== this.#skyDraws) {
      this.#skyDraws = sky.draws;
      frame.compute(LIGHT_HAZE, { sky: sky.uniforms.buffer, airLight }, { workgroups: [1] });
    }
    if (frame.supplied.indirect) frame.compute(LIGHT_AT_VIEW, { airLight }, { workgroups: [1] });
    else frame.gpu.write(airLight, 0, UNDER_OPEN_SKY);
    return { airSettings, airLight };
  }

  free(): void {
    this.#frame.gpu.free(this.#settings.buffer);
    this.#frame.gpu.free(this.#light);
  }
}
