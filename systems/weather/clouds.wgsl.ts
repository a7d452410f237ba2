import { CLOUD_TILE_METRES } from '../../assets/weather/cloud-map.js';
import { GLOW_WGSL } from './night.wgsl.js';
import { CLOUD_DEPTH_METRES } from './state.js';

/** The air under the clouds. Needs `SKY_SLOTS`, and `clearSky(direction)`. */
export const VEIL_WGSL = /* wgsl */ `${GLOW_WGSL}
// The share of light that is lost in a metre: under a whole cover, and in a downpour.
const OVERCAST_EXTINCTION = 9e-5;
const RAIN_EXTINCTION = 7e-4;

fn openSky(direction: vec3f) -> vec3f { return clearSky(direction) + nightGlow(direction); }

fn skylight() -> vec3f { return openSky(normalize(vec3f(weather.toLight.z + 0.01, 0.7, -weather.toLight.x))); }

// The radiance of the horizon under a whole cover.
fn gloom() -> vec3f {
  let light = weather.light * (0.085 * saturate(weather.toLight.y + 0.08)) + 0.4 * skylight();
  return mix(light, light.ggg * vec3f(0.9, 1.0, 1.14), 0.75) * (1.0 - 0.45 * weather.rain);
}

// The share of what lies so far off that gloom hides. It ends at the clouds.
fn veilOver(eyeHeight: f32, direction: vec3f, path: f32) -> f32 {
  let heights = vec2f(eyeHeight, eyeHeight + direction.y * path) - weather.base;
  let below = saturate(-min(heights.x, heights.y) / max(abs(heights.y - heights.x), 1e-3));
  return 1.0 - exp(-path * below * (OVERCAST_EXTINCTION * weather.overcast + RAIN_EXTINCTION * weather.rain));
}
`;

/** Marches a ray through the layer of cloud (after Schneider 2015). Needs `VEIL_WGSL`. */
export const CLOUDS_WGSL = /* wgsl */ `
override STEPS: i32;
const TILE = ${CLOUD_TILE_METRES}.0;
const LAYER_DEPTH = ${CLOUD_DEPTH_METRES}.0;
const CIRRUS_HEIGHT = 6000.0;
// The share of light that a metre of cloud takes.
const CLOUD_EXTINCTION = 0.045;
// How many times billows of three sizes repeat in a tile, and how far off the finest show.
const BILLOW_REPEATS = vec3f(7.0, 37.0, 149.0);
const FINE_METRES = 9000.0;
const FARTHEST_CLOUD = 70000.0;
// Haze hides all but a third of a cloud this far off.
const HAZE_METRES = 30000.0;
// Clouds thin out within these distances of an eye that is among them, which would otherwise see only white.
const CLEARING_METRES = vec2f(700.0, 2200.0);

// How far within a cloud's outline a point is, before any billow is cut from it. It is about 1 in the heart of the largest.
fn cloudBody(point: vec3f) -> f32 {
  let map = textureSampleLevel(cloudMap, repeating, point.xz / TILE, 0.0);
  let height = point.y / LAYER_DEPTH;
  let strength = weather.gain * (map.r - weather.threshold);
  let taper = mix(0.95, 0.36, map.g) + 0.5 * weather.overcast;
  // A whole cover hangs in rolls, where a lone cloud has a flat base.
  let underside = mix(0.03 + 4.0 * height, 0.8 * height - 0.14 + 0.14 * map.r, weather.overcast);
  let ceiling = 1.6 * (0.93 - height);
  return min(min(strength - taper * height * height - 0.1 * height, ceiling), underside);
}

fn billowAt(point: vec3f, repeats: f32) -> f32 { return textureSampleLevel(billows, repeating, point * (repeats / TILE), 0.0).r; }

fn cloudShape(point: vec3f, body: f32) -> f32 {
  // Bases are flatter than tops.
  let boiling = mix(0.4, 0.72, saturate(5.0 * point.y / LAYER_DEPTH));
  return body - boiling * (billowAt(point, BILLOW_REPEATS.x) - 0.42);
}

// It rises slowly at first, so that scraps at the edges are wisps.
fn densityOf(shape: f32) -> f32 { return CLOUD_EXTINCTION * smoothstep(0.0, 0.15, shape); }

fn depthTowardsLight(point: vec3f, noise: f32) -> f32 {
  var depth = 0.0;
  for (var step = 0; step < 3; step++) {
    let reach = 45.0 * exp2(1.55 * (f32(step) + noise));
    let there = point + weather.toLight * reach;
    depth += reach * CLOUD_EXTINCTION * saturate(4.0 * cloudShape(there, cloudBody(there)) - 0.1);
  }
  return depth;
}

// Henyey and Greenstein's phase function.
fn lobe(cosine: f32, bias: f32) -> f32 {
  return (1.0 - bias * bias) / (4.0 * PI * pow(1.0 + bias * bias - 2.0 * bias * cosine, 1.5));
}

// Light that is scattered once, a few times, and so often that it diffuses (after Wrenninge et al. 2013).
fn scatteredShare(depth: f32, phases: vec2f) -> f32 {
  // A low light has the whole width of a cloud to be lost in.
  let spread = mix(0.5, 0.11, saturate(2.5 * weather.toLight.y)) * (1.0 - 0.55 * weather.overcast);
  return phases.x * exp(-depth) + 0.9 * phases.y * exp(-0.25 * depth) + 0.085 / (1.0 + spread * depth);
}

struct Clouds {
  // Radiance, and the share of what is behind that is hidden.
  seen: vec4f,
  // The metres to the first of them, and to their middle.
  distances: vec2f,
}

fn marchClouds(eye: vec3f, direction: vec3f, noise: f32) -> Clouds {
  let start = vec3f(eye.x - weather.drift.x, eye.y - weather.base, eye.z - weather.drift.y);
  let rise = select(direction.y, 1e-5, abs(direction.y) < 1e-5);
  let crossings = (vec2f(0.0, LAYER_DEPTH) - start.y) / rise;
  let outside = max(-start.y, start.y - LAYER_DEPTH);
  let clearing = CLEARING_METRES * mix(1.0, 0.15, max(smoothstep(-100.0, 400.0, outside), weather.overcast));
  let near = max(min(crossings.x, crossings.y), clearing.x);
  let far = min(max(crossings.x, crossings.y), FARTHEST_CLOUD);
  if (far <= near || weather.cover == 0.0) { return Clouds(vec4f(0.0), vec2f(FARTHEST_CLOUD)); }
  // Steps lengthen with distance, by whatever ratio reaches the far side.
  let lead = 1200.0;
  let ratio = max(pow((far + lead) / (near + lead), 1.0 / f32(STEPS)), 1.0 + 0.6 / f32(STEPS));
  let cosine = dot(direction, weather.toLight);
  let phases = vec2f(0.5 * lobe(cosine, 0.78) + 0.5 * lobe(cosine, -0.2), lobe(cosine, 0.3));
  var along = (near + lead) * pow(ratio, noise) - lead;
  var kept = 1.0;
  // The shares of the light and of the sky that reach the eye.
  var shares = vec2f(0.0);
  var distances = vec2f(FARTHEST_CLOUD, 0.0);
  for (var step = 0; step < STEPS && along < far && kept > 0.02; step++) {
    let point = start + direction * along;
    let stride = (along + lead) * (ratio - 1.0);
    let body = cloudBody(point) - 0.7 * squared(saturate((clearing.y - along) / (clearing.y - clearing.x)));
    var shape = -1.0;
    if (body > -0.06) { shape = cloudShape(point, body) - 0.6 * max(0.04 - body, 0.0); }
    var crease = 0.0;
    if (shape > 0.0) {
      crease = billowAt(point, BILLOW_REPEATS.y);
      if (along < FINE_METRES) { crease += 0.45 * (billowAt(point, BILLOW_REPEATS.z) - 0.5) * (1.0 - along / FINE_METRES); }
      shape -= 0.26 * max(crease - 0.25, 0.0);
    }
    if (shape > 0.0) {
      let density = densityOf(shape);
      let taken = kept * (1.0 - exp(-density * stride));
      let open = mix(0.3, 1.0, saturate(2.2 * point.y / LAYER_DEPTH)) / (1.0 + 2.0 * shape);
      let depth = 25.0 * density + depthTowardsLight(point, fract(7.0 * noise + 0.618 * f32(step)));
      // Little of the sky reaches into the creases between billows.
      shares += taken * vec2f(scatteredShare(depth, phases), open) * (1.0 + (0.5 - crease) * mix(0.3, 0.8, exp(-0.1 * depth)));
      distances = vec2f(min(distances.x, along), distances.y + taken * along);
      kept -= taken;
    }
    along += stride;
  }
  if (kept == 1.0) { return Clouds(vec4f(0.0), vec2f(FARTHEST_CLOUD)); }
  distances.y /= 1.0 - kept;
  let hidden = saturate((1.0 - kept) / 0.98);
  let shade = 1.0 - 0.55 * weather.rain * f32(start.y < 0.0);
  let radiance = (weather.light * shares.x + (1.35 * skylight() + 0.015 * weather.light * saturate(weather.toLight.y)) * shares.y) * shade;
  let horizon = openSky(normalize(vec3f(direction.x, max(direction.y, 0.02), direction.z)));
  let haze = mix(horizon, gloom(), weather.overcast * f32(start.y < 0.0));
  let seen = vec4f(mix(haze * hidden, radiance, exp(-distances.y / HAZE_METRES)), hidden);
  return Clouds(seen * smoothstep(FARTHEST_CLOUD, 0.6 * FARTHEST_CLOUD, distances.y), distances);
}

// A thin, high sheet of ice, in streaks.
fn cirrusAt(eye: vec3f, direction: vec3f) -> vec4f {
  if (direction.y <= 0.0) { return vec4f(0.0); }
  let place = (eye.xz - weather.drift + direction.xz * (CIRRUS_HEIGHT / (direction.y + 0.06))) / TILE;
  let sheet = textureSampleLevel(cloudMap, repeating, vec2f(place.x + place.y, place.y - place.x), 0.0).a;
  let wisps = textureSampleLevel(billows, repeating, vec3f(2.0 * place.x, 0.5, 5.0 * place.y), 0.0).r;
  let streak = textureSampleLevel(cloudMap, repeating, place + 0.03 * vec2f(sheet, wisps), 0.0).b;
  let amount = smoothstep(0.45, 1.1, sheet) * streak * streak * (0.3 + wisps);
  let hidden = 0.4 * amount * smoothstep(0.0, 0.2, weather.cover) * smoothstep(0.02, 0.25, direction.y);
  return vec4f(weather.light * (0.13 + 0.4 * lobe(dot(direction, weather.toLight), 0.6)) + skylight(), 1.0) * hidden;
}

fn cloudsAt(eye: vec3f, direction: vec3f, noise: f32) -> Clouds {
  var clouds = marchClouds(eye, direction, noise);
  if (clouds.seen.a < 1.0) { clouds.seen += cirrusAt(eye, direction) * (1.0 - clouds.seen.a); }
  return clouds;
}
`;
