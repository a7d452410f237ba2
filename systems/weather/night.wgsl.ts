import { HASH_WGSL } from './billows.js';

/** The sky's light once the sun has left it. Needs `SKY_SLOTS`. */
export const GLOW_WGSL = /* wgsl */ `
// Radiance for each lux of the night's light.
const NIGHT_GLOW = vec3f(0.0085, 0.015, 0.036);
const BLUE_HOUR = vec3f(0.035, 0.065, 0.16);
const AFTERGLOW = vec3f(0.5, 0.17, 0.04);

fn nightGlow(direction: vec3f) -> vec3f {
  let low = exp(-5.0 * abs(direction.y));
  let sunDepth = -weather.toSun.y;
  let twilight = smoothstep(-0.06, 0.06, sunDepth) * exp(-13.0 * max(sunDepth - 0.03, 0.0)) * weather.hasHeavens;
  let sunward = 0.5 + 0.5 * dot(direction.xz, weather.toSun.xz);
  let afterglow = AFTERGLOW * (pow(saturate(sunward), 5.0) * low * low * smoothstep(-0.03, 0.05, sunDepth));
  let glow = NIGHT_GLOW * weather.night * (1.0 + 0.9 * low) + twilight * (BLUE_HOUR * (0.6 + 0.9 * sunward * sqrt(low)) + afterglow);
  return glow * mix(0.25, 1.0, exp(6.0 * min(direction.y, 0.0)));
}
`;

/** The stars, the Milky Way and the moon. Needs `SKY_SLOTS`. */
export const HEAVENS_WGSL = /* wgsl */ `${HASH_WGSL}
// In radians. It is drawn larger than life, as the eye remembers it.
const MOON_RADIUS = 0.016;
const MOON_COLOR = vec3f(1.5, 1.48, 1.38);
// In the stars' own axes.
const GALACTIC_POLE = vec3f(-0.868, -0.198, 0.456);
// A star is as bright as if it filled a pixel of this many radians.
const STAR_RADIANS = 0.0016;

// One star in each cell that the sphere passes through the middle of. Few are bright.
fn starsAt(direction: vec3f, cells: f32, pixelRadians: f32) -> vec3f {
  let cell = floor(direction * cells);
  let centre = cell + 0.25 + 0.5 * weatherHash(vec3i(cell));
  if (abs(length(centre) - cells) > 0.25) { return vec3f(0.0); }
  let look = weatherHash(vec3i(cell) + 977);
  let radius = clamp(0.6 * pixelRadians, 0.0004, 0.16 / cells);
  let spot = exp(-squared(distance(normalize(centre), direction) / radius)) * min(squared(STAR_RADIANS / radius), 4.0);
  return mix(vec3f(1.0, 0.8, 0.6), vec3f(0.7, 0.82, 1.0), sqrt(look.y)) * (spot * (0.03 + pow(look.x, 12.0)));
}

fn starlight(seen: vec3f, pixelRadians: f32) -> vec3f {
  let direction = seen * mat3x3f(weather.starAxes[0].xyz, weather.starAxes[1].xyz, weather.starAxes[2].xyz);
  let latitude = dot(direction, GALACTIC_POLE);
  let dust = textureSampleLevel(billows, repeating, 0.9 * direction, 0.0).r;
  let rift = smoothstep(0.3, 0.65, dust + 3.5 * abs(latitude + 0.02));
  let galaxy = exp(-squared(latitude / 0.15)) * mix(0.25, 1.0, rift) * (0.5 + dust);
  let stars = 0.9 * starsAt(direction, 31.0, pixelRadians) + (0.1 + 0.25 * galaxy) * starsAt(direction, 67.0, pixelRadians);
  let darkness = weather.night * smoothstep(-0.04, -0.2, weather.toSun.y) * smoothstep(0.0, 0.25, seen.y);
  return (stars + vec3f(0.017, 0.018, 0.022) * galaxy) * darkness;
}

// Its radiance, and the share of the pixel that it covers.
fn moonAt(direction: vec3f, pixelRadians: f32) -> vec4f {
  let offset = (direction - weather.toMoon) / MOON_RADIUS;
  let radius = length(offset);
  let litShare = 0.5 - 0.5 * dot(weather.toMoon, weather.toSun);
  let halo = vec3f(0.6, 0.75, 1.0) * (weather.night * litShare * (0.22 * exp(-0.7 * radius) + 0.035 * exp(-0.1 * radius)));
  let cover = saturate((1.0 - radius) * MOON_RADIUS / pixelRadians + 0.5);
  if (cover == 0.0) { return vec4f(halo, 0.0); }
  let normal = offset - weather.toMoon * sqrt(saturate(1.0 - radius * radius));
  let seas = smoothstep(0.36, 0.56, textureSampleLevel(billows, repeating, 0.2 * offset + 0.3, 0.0).r);
  let lit = smoothstep(-0.03, 0.25, dot(normal, weather.toSun)) * mix(0.45, 1.0, seas);
  let byDay = smoothstep(-0.1, 0.1, weather.toSun.y);
  return vec4f(MOON_COLOR * (lit * mix(1.0, 0.25, byDay) * cover) + halo, cover);
}
`;
