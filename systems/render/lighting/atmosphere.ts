import { slot } from '../../../engine/gpu/bindings.js';
import { ComputePass, DrawPass } from '../../../engine/gpu/passes.js';
import { Struct } from '../../../engine/gpu/uniforms.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { MATH_WGSL } from '../shaders/common.wgsl.js';
import { FACES_SLOT, FILL_CUBE_WGSL } from './cubes.js';

// The Earth's air, in kilometres. Coefficients are at sea level; ozone is spread over the same heights as the air.
const EARTH_RADIUS = 6360;
const AIR_HEIGHT = 8;
const DUST_HEIGHT = 1.2;
const AIR_SCATTERING: Vec3 = [0.0058, 0.0135, 0.0331];
const AIR_EXTINCTION: Vec3 = [0.007, 0.017, 0.0333];
const DUST_EXTINCTION = 0.008;

export const SKY = new Struct('Sky', {
  toSun: 'vec3f',
  haze: 'f32',
  /** The sun's illuminance above the air, or the radiance of a uniform sky. */
  color: 'vec3f',
  clouds: 'f32',
  groundColor: 'vec3f',
  intensity: 'f32',
  /** In radians. */
  rotation: 'f32',
  /** 1 when no light stands for the sun, so that the sky must. */
  veiledSun: 'f32',
  imageSize: 'vec2f',
});

/** The share of sunlight that reaches the ground, for the sine of the sun's elevation. */
export function sunTransmittance(rise: number, haze: number): number[] {
  const column = (height: number): number => {
    const grazing = Math.sqrt((Math.PI * EARTH_RADIUS) / (2 * height));
    return (height * grazing) / ((grazing - 1) * Math.max(rise, 0) + 1);
  };
  const dust = DUST_EXTINCTION * haze * column(DUST_HEIGHT);
  return AIR_EXTINCTION.map((extinction) => Math.exp(-extinction * column(AIR_HEIGHT) - dust));
}

/** How air and dust share out the light that they scatter. */
export const PHASES_WGSL = /* wgsl */ `
// Henyey and Greenstein's phase function.
fn forwardScatter(cosine: f32, bias: f32) -> f32 {
  return (1.0 - bias * bias) / (4.0 * PI * pow(1.0 + bias * bias - 2.0 * bias * cosine, 1.5));
}

fn airAndDustPhases(cosine: f32) -> vec2f { return vec2f(3.0 / (16.0 * PI) * (1.0 + cosine * cosine), forwardScatter(cosine, 0.76)); }
`;

/** Needs the uniform `sky`. Densities are of air and of dust, as shares of those at sea level. */
export const SUNLIGHT_WGSL = /* wgsl */ `${PHASES_WGSL}
const EARTH_RADIUS = ${EARTH_RADIUS}.0;
const HEIGHTS = vec2f(${AIR_HEIGHT}, ${DUST_HEIGHT});
const EYE_ALTITUDE = 1.0;
// Light that has been scattered more than once, or off the ground, as a share of the sunlight high in the air.
const SKY_GLOW = 0.1;

fn extinctionOf(amounts: vec2f) -> vec3f {
  return vec3f(${AIR_EXTINCTION}) * amounts.x + ${DUST_EXTINCTION} * sky.haze * amounts.y;
}

// The air and dust towards the sun come from an approximation of Chapman's function (Schüler 2012).
fn sunlightAt(altitude: f32, rise: f32) -> vec3f {
  let radius = EARTH_RADIUS + altitude;
  let grazing = sqrt(0.5 * PI * radius / HEIGHTS);
  var columns = grazing / ((grazing - 1.0) * abs(rise) + 1.0) * exp(-altitude / HEIGHTS);
  if (rise < 0.0) {
    let lowest = radius * sqrt(1.0 - rise * rise) - EARTH_RADIUS;
    columns = 2.0 * grazing * exp(min(-lowest / HEIGHTS, vec2f(10.0))) - columns;
  }
  return sky.color * exp(-extinctionOf(columns * HEIGHTS));
}

// From a low sun, what is seen near the horizon has first come a long way through the lower air.
fn skyGlow(lowness: f32) -> vec3f {
  let tint = mix(vec3f(0.55, 0.8, 1.15), vec3f(2.0, 1.0, 0.9), lowness * smoothstep(-0.22, 0.0, -sky.toSun.y));
  return SKY_GLOW * sunlightAt(12.0, sky.toSun.y) * tint * (0.35 + 0.65 * saturate(3.0 * sky.toSun.y));
}

// The radiance that a kilometre adds.
fn scatteredBy(density: vec2f, phases: vec2f, sunlight: vec3f, glow: vec3f) -> vec3f {
  let air = vec3f(${AIR_SCATTERING}) * density.x;
  let dust = 0.9 * ${DUST_EXTINCTION} * sky.haze * density.y;
  return sunlight * (air * phases.x + dust * phases.y) + glow * (air + dust);
}
`;

/** The clear sky above the horizon: u is the bearing, and v the root of the elevation's sine. */
export const SCATTER = new DrawPass({
  name: 'sky scattering',
  slots: { sky: slot.uniform(SKY) },
  wgsl: /* wgsl */ `${MATH_WGSL}${SUNLIGHT_WGSL}
const STEPS = 24;
const TOP_ALTITUDE = 60.0;

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let rise = pixel.uv.y * pixel.uv.y;
  let bearing = 2.0 * PI * (pixel.uv.x - 0.5);
  let level = sqrt(1.0 - rise * rise);
  let direction = vec3f(level * cos(bearing), rise, level * sin(bearing));
  let eye = EARTH_RADIUS + EYE_ALTITUDE;
  let reach = sqrt(squared(eye * rise) + squared(EARTH_RADIUS + TOP_ALTITUDE) - eye * eye) - eye * rise;
  let phases = airAndDustPhases(dot(direction, sky.toSun));
  let glow = skyGlow(exp(-7.0 * rise));
  var radiance = vec3f(0.0);
  var kept = vec3f(1.0);
  for (var step = 0; step < STEPS; step++) {
    let start = reach * squared(f32(step) / STEPS);
    let end = reach * squared(f32(step + 1) / STEPS);
    let place = vec3f(0.0, eye, 0.0) + direction * (0.5 * (start + end));
    let altitude = length(place) - EARTH_RADIUS;
    let density = exp(-altitude / HEIGHTS);
    let sunlight = sunlightAt(altitude, dot(normalize(place), sky.toSun));
    let scattered = scatteredBy(density, phases, sunlight, glow);
    let extinction = extinctionOf(density);
    let passed = exp(-extinction * (end - start));
    radiance += kept * scattered * (1.0 - passed) / extinction;
    kept *= passed;
  }
  // A GPU may store what is too bright for 16 bits as infinity, which filtering turns into NaN.
  return vec4f(sanitized(radiance), 1.0);
}
`,
});

/** Adds a layer of cloud, and the land below the horizon. */
export const ATMOSPHERE = new ComputePass({
  name: 'sky',
  slots: { sky: slot.uniform(SKY), scattered: slot.texture(), around: slot.sampler(), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}${SUNLIGHT_WGSL}
const CLOUD_ALTITUDE = 3.0;

fn clearSky(direction: vec3f) -> vec3f {
  let uv = vec2f(atan2(direction.z, direction.x) / (2.0 * PI) + 0.5, sqrt(saturate(direction.y)));
  return textureSampleLevel(scattered, around, uv, 0.0).rgb;
}

fn valueNoise(place: vec2f) -> f32 {
  let cell = vec2u(vec2i(floor(place)));
  var bits = (cell.x + vec4u(0u, 1u, 0u, 1u)) * 0x9e3779b1u + (cell.y + vec4u(0u, 0u, 1u, 1u)) * 0x7feb352du;
  bits = (bits ^ (bits >> vec4u(15u))) * 0x846ca68bu;
  let corners = vec4f((bits ^ (bits >> vec4u(13u))) >> vec4u(8u)) / 16777216.0;
  let ease = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
  return mix(mix(corners.x, corners.y, ease.x), mix(corners.z, corners.w, ease.x), ease.y);
}

fn cloudDepth(start: vec2f, octaves: i32) -> f32 {
  var place = start;
  var sum = 0.0;
  var weight = 0.5;
  for (var octave = 0; octave < octaves; octave++) {
    sum += weight * (valueNoise(place) - 0.5);
    place = mat2x2f(1.7, 1.2, -1.2, 1.7) * place + 17.0;
    weight *= 0.55;
  }
  return sum + 0.5 * (sky.clouds - 0.5) - 0.02;
}

fn clouded(clear: vec3f, direction: vec3f, overhead: vec3f) -> vec3f {
  let turn = mat2x2f(cos(sky.rotation), sin(sky.rotation), -sin(sky.rotation), cos(sky.rotation));
  let place = turn * direction.xz * (1.3 / (direction.y + 0.14)) + 40.0;
  let depth = cloudDepth(place, 6);
  if (depth <= 0.0) { return clear; }
  let shade = exp(-5.0 * max(cloudDepth(place + turn * sky.toSun.xz * 0.15, 3) + 0.5 * depth, 0.0));
  let scatter = 0.26 + 0.35 * forwardScatter(dot(direction, sky.toSun), 0.6);
  let lit = sunlightAt(CLOUD_ALTITUDE, sky.toSun.y) * scatter * mix(0.12, 1.0, shade) + 0.9 * overhead;
  return mix(clear, lit, smoothstep(0.0, 0.13, depth) * smoothstep(0.02, 0.25, direction.y));
}

fn radianceAt(direction: vec3f, uv: vec2f, face: u32) -> vec3f {
  var radiance = clearSky(direction);
  let overhead = clearSky(vec3f(-sky.toSun.z + 1e-3, 0.5, sky.toSun.x));
  if (direction.y < 0.0) {
    let land = sky.groundColor * (sunlightAt(0.0, sky.toSun.y) * saturate(sky.toSun.y) / PI + overhead);
    radiance = mix(land, radiance, exp(5.0 * direction.y));
  } else if (sky.clouds > 0.0) {
    radiance = clouded(radiance, direction, overhead);
  }
  // A broad glow, as through thin cloud, gives shape and white light to a scene that has no lights.
  radiance += sky.veiledSun * sky.color * 0.4 * pow(saturate(dot(direction, sky.toSun)), 8.0);
  return radiance * sky.intensity;
}
`,
});
