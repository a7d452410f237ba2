import { RIPPLE_DEVIATION, RIPPLES_ACROSS } from '../images/water-images.js';
import { WAVES_WGSL } from '../waves.js';
import { COMMON_WGSL } from './common.wgsl.js';

// texture0 ripples, texture1 foam
// parameters[0] to [5] the waves, [6] the painted bed's colour and the strength of ripples, [7] the waves' direction and height
// The first UV is the depth in metres where nothing is drawn under the water, and the second is the flow in metres a second.

const RIPPLES_WGSL = /* wgsl */ `
const WATER_CHOPPY_SLOPE = 0.085;
// Ripples die away in water shallower than this, in metres, so the surface meets the wet shore without a line.
const WATER_CALM_DEPTH = 0.12;
// A pattern is carried by the flow for this long, and then gives way to one that started later (Vlachos 2010).
const WATER_FLOW_SECONDS = 1.3;

// A slope, and the variance of those that are too fine for the pixel.
fn waterBand(plan: LandPlace, repeats: vec2f, strength: f32, time: f32) -> vec3f {
  let along = parameters[7].xy;
  let turned = round(vec2f(dot(repeats, along), repeats.y * along.x - repeats.x * along.y));
  let wavelength = LAND_TILE / (length(turned) * ${RIPPLES_ACROSS});
  let rate = sqrt(2.0 * PI * 9.81 / wavelength);
  let unresolved = smoothstep(0.06, 0.35, sqrt(length(plan.stepX) * length(plan.stepY)) / wavelength);
  if (unresolved == 1.0) { return vec3f(0.0, 0.0, strength * strength); }
  // Groups of waves travel at half the speed of their crests.
  var place = landTurned(plan, turned);
  place.at.x -= fract(0.5 * rate * time / (2.0 * PI * ${RIPPLES_ACROSS}));
  let slopes = landSignedAt(texture0, place, 1.0);
  let slope = slopes.xy * cos(0.5 * rate * time) + slopes.zw * sin(0.5 * rate * time);
  let lost = smoothstep(0.08, 0.5, max(length(plan.stepX), length(plan.stepY)) / wavelength);
  return vec3f(landUnturned(slope, turned) * ((1.0 - unresolved) * strength / ${RIPPLE_DEVIATION}), strength * strength * lost);
}

fn waterShifted(plan: LandPlace, offset: vec2f) -> LandPlace { return LandPlace(plan.at - offset, plan.stepX, plan.stepY); }

// The two places that the flow has carried a pattern from, and the weights that keep their mix as strong as either.
struct WaterCarried { first: LandPlace, second: LandPlace, weights: vec2f }

fn waterCarried(plan: LandPlace, flow: vec2f, time: f32, stagger: f32) -> WaterCarried {
  let cycles = time / WATER_FLOW_SECONDS + stagger + vec2f(0.0, 0.5);
  let ages = fract(cycles) - 0.5;
  let jumps = 7.3 * (floor(cycles) % 5.0) + vec2f(0.0, 3.1);
  let first = waterShifted(plan, flow * (WATER_FLOW_SECONDS * ages.x) + jumps.x);
  let second = waterShifted(plan, flow * (WATER_FLOW_SECONDS * ages.y) + jumps.y);
  return WaterCarried(first, second, cos(PI * ages));
}

fn waterEddies(plan: LandPlace, strength: f32, time: f32) -> vec3f {
  return waterBand(plan, vec2f(-23.0, 41.0), strength, 0.12 * time) + waterBand(plan, vec2f(151.0, -74.0), 0.8 * strength, 0.12 * time);
}

fn waterRipples(plan: LandPlace, strength: f32, swell: f32, time: f32) -> vec3f {
  var sum = waterBand(plan, vec2f(31.0, -9.0), 0.55 * strength + 0.5 * swell, time);
  sum += waterBand(plan, vec2f(89.0, 37.0), 0.7 * strength, time) + waterBand(plan, vec2f(251.0, -83.0), 0.6 * strength, time);
  if (swell > 0.0) { sum += waterBand(plan, vec2f(11.0, 4.0), 0.7 * swell, time); }
  return sum;
}
`;

const FOAM_WGSL = /* wgsl */ `
const WATER_FOAM_REPEATS = vec2f(109.0, 41.0);
const WATER_BLOTCH_REPEATS = vec2f(-13.0, 29.0);
// Water turns white from the first of these sines of its slope to the second.
const WATER_WHITE_SLOPES = vec2f(0.07, 0.5);
// What stands in the flow leaves foam for this long.
const WATER_WAKE_SECONDS = 1.4;
const WATER_WAKE_STEPS = 4;
const WATER_FALL = vec3f(0.0, -6.0, 0.0);
// With more foam than this, anti-aliasing follows it, and not the bed or the reflections.
const WATER_FOLLOWED_FOAM = 0.35;
const WATER_SHORE_METRES = 1.2;

fn waterLace(plan: LandPlace) -> f32 { return landSignedAt(texture1, landTurned(plan, WATER_FOAM_REPEATS), 1.0).x; }

// Breakers roll in along the lines of equal depth, and leave thinning foam behind them.
fn waterSurf(input: SurfaceInput, depth: f32, blotches: vec4f) -> f32 {
  let height = parameters[7].z;
  let reach = 0.1 * parameters[6].w + 1.6 * height;
  if (depth >= reach) { return 0.0; }
  let edge = smoothstep(0.35 * reach, 0.0, depth) * smoothstep(0.0, 0.03 * reach + 0.002, depth) * mix(0.3, 0.6, saturate(3.0 * height));
  if (height == 0.0) { return edge * (0.8 + 0.5 * blotches.y); }
  // A post is no shore.
  let aside = normalize(view.spanX) * vec3f(WATER_SHORE_METRES, 0.0, WATER_SHORE_METRES);
  let beside = min(liquidDepthAt(input.relative + aside, LAND_UP), liquidDepthAt(input.relative - aside, LAND_UP));
  let inshore = 1.0 - max(depth, apparentDepth(beside)) / reach;
  let trail = fract(1.9 * inshore - 0.14 * input.time + 0.7 * blotches.z);
  let breaker = (0.3 + 0.6 * trail * trail) * smoothstep(1.0, 0.93, trail) * smoothstep(0.0, 0.5, inshore);
  return max(breaker, edge) * (0.85 + 0.4 * blotches.y);
}

// Looks upstream for whatever breaks the surface.
fn waterWake(input: SurfaceInput, depth: f32, noise: f32) -> f32 {
  let upstream = vec3f(-input.uv2.x, dot(input.uv2, input.normal.xz) / max(input.normal.y, 0.3), -input.uv2.y);
  var wake = 0.35 * smoothstep(0.2, 0.0, depth);
  for (var step = 0; step < WATER_WAKE_STEPS; step++) {
    let age = (f32(step) + noise) / WATER_WAKE_STEPS;
    let clearance = liquidDepthAt(input.relative + upstream * (WATER_WAKE_SECONDS * age), input.normal);
    // What stands far above is only in front of that point.
    let breaks = smoothstep(0.12, 0.0, clearance) * smoothstep(-0.6, -0.2, clearance);
    wake = max(wake, breaks * (1.0 - 0.6 * age) * smoothstep(0.1, 0.3, depth));
  }
  return wake * smoothstep(0.3, 2.0, length(input.uv2));
}

// On a fall the pattern hangs in streaks, and drops.
fn waterStreaks(input: SurfaceInput, stepX: vec3f, stepY: vec3f) -> f32 {
  let stretch = mat3x2f(1.0, 0.0, 0.0, 0.25, 0.5, 0.0);
  return waterLace(LandPlace(stretch * (input.tiled - WATER_FALL * input.time), stretch * stepX, stretch * stepY));
}

// The more foam there is, the less long-lasting a point need be to hold some. Far off, only its amount shows.
fn waterFoamCover(amount: f32, lace: f32, pixelMetres: f32) -> f32 {
  let near = squared(saturate(0.8 * lace + 1.25 * amount - 0.3)) * saturate(4.0 * amount);
  return mix(near, 0.85 * amount * amount, smoothstep(0.15, 1.5, pixelMetres));
}
`;

export const WATER_SURFACE_WGSL = /* wgsl */ `${COMMON_WGSL}${WAVES_WGSL}${RIPPLES_WGSL}${FOAM_WGSL}
const WATER_GUST_METRES = 1900.0;
// At a slant, gentle ripples show mostly their level crests, and so only this share of their variance.
const WATER_GRAZING_SHARE = 0.08;

// Wind ruffles water in patches and lanes.
fn waterGusts(input: SurfaceInput, plan: LandPlace) -> f32 {
  let place = LandPlace(input.position.xz - 1.5 * input.time * parameters[7].xy, plan.stepX, plan.stepY);
  let noises = vec2f(landSignedAt(texture1, place, 1.0 / WATER_GUST_METRES).y, landSignedAt(texture1, place, 0.117 / WATER_GUST_METRES).z);
  return clamp(1.0 + 0.55 * noises.x + 0.5 * noises.y, 0.3, 1.6);
}

fn waterPaintedBed(deep: vec3f, depth: f32) -> vec3f {
  let bed = parameters[6].rgb * LAND_WET_DARKENING * LAND_DROWNED_DARKENING;
  return mix(deep, bed, exp(-2.0 * depth * liquidExtinction(deep, material.extension[0].x)));
}

// At a slant, the faces that lean towards the eye hide the others, and none mirrors what is under the surface.
fn waterFacing(normal: vec3f, input: SurfaceInput, deviation: f32) -> vec3f {
  let rise = dot(input.view, input.normal);
  let towards = input.view - input.normal * rise;
  let leant = normalize(normal + towards * (deviation * exp(-rise / (2.0 * deviation + 1e-4))));
  return normalize(leant + towards * max(-0.45 * rise - dot(leant, towards), 0.0));
}

fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let stepX = dpdx(input.relative);
  let stepY = dpdy(input.relative);
  let plan = landPlan(input.tiled, stepX, stepY);
  let pixelSize = max(length(plan.stepX), length(plan.stepY));
  var water = base;
  var depth = liquidDepthAt(input.relative, input.normal * input.side);
  if (input.side < 0.0) { depth = max(input.uv.x, 1.0); }
  if (depth == LIQUID_BOTTOMLESS) {
    depth = max(input.uv.x, 0.0);
    water.baseColor = waterPaintedBed(base.baseColor, depth);
  }
  let calm = smoothstep(0.0, WATER_CALM_DEPTH, depth);
  let gusts = waterGusts(input, plan);
  let blotches = landSignedAt(texture1, landTurned(plan, WATER_BLOTCH_REPEATS), 1.0);
  let ruffle = WATER_CHOPPY_SLOPE * parameters[6].w * gusts * calm;
  let speed = length(input.uv2);
  var foam = waterSurf(input, apparentDepth(depth), blotches);
  var lace = 0.0;
  // The slope along x and z, and the variance of finer ones.
  var ripples: vec3f;
  if (speed > 0.0) {
    let steepness = length(input.normal.xz);
    let white = smoothstep(WATER_WHITE_SLOPES.x, WATER_WHITE_SLOPES.y, steepness);
    foam = max(waterWake(input, depth, movingNoise(vec2f(fragmentPixel), view.frame)), 0.8 * sqrt(white) + 0.3 * smoothstep(1.0, 4.0, speed));
    foam *= 0.9 + 0.35 * blotches.y;
    let carried = waterCarried(plan, input.uv2, input.time, 0.25 * blotches.z);
    let strength = ruffle + calm * (0.022 * min(speed, 4.0) + 0.08 * foam);
    let first = waterEddies(carried.first, strength, input.time);
    ripples = vec3f(first.xy * carried.weights.x + waterEddies(carried.second, strength, input.time).xy * carried.weights.y, first.z);
    if (foam > 0.0) { lace = dot(vec2f(waterLace(carried.first), waterLace(carried.second)), carried.weights); }
    let falling = smoothstep(0.5, 0.8, steepness);
    liquidVelocity = mix(vec3f(input.uv2.x, 0.0, input.uv2.y), WATER_FALL, falling) * step(WATER_FOLLOWED_FOAM, foam);
    if (falling > 0.0) { lace = mix(lace, waterStreaks(input, stepX, stepY), falling); }
  } else {
    let swell = WATER_CHOPPY_SLOPE * saturate(parameters[7].z) * sqrt(gusts) * calm;
    ripples = waterRipples(plan, ruffle, swell, input.time);
    if (swell > 0.0) {
      // A few waves would show as a lattice from afar, so there a band of many takes their place.
      let far = smoothstep(4.0, 16.0, length(input.relative) * length(parameters[0].xy) / (2.0 * PI));
      let waves = waterWavesAt(plan.at, input.time, pixelSize) * (1.0 - far);
      ripples += vec3f(waves.xy, 0.0) + waterBand(plan, vec2f(4.0, -1.0), 0.7 * swell * far, input.time);
      foam = max(foam, smoothstep(0.35, 0.8, waves.z / parameters[7].z + 0.25 * blotches.y) * smoothstep(0.4, 2.5, parameters[7].z * gusts));
    }
    if (foam > 0.0) { lace = waterLace(waterShifted(plan, 1.5 * ripples.xy + 0.25 * sin(0.9 * input.time) * parameters[7].xy)); }
  }
  liquidFoam = waterFoamCover(saturate(foam), lace, pixelSize);
  water.normal = normalize(input.normal - input.side * vec3f(ripples.x, 0.0, ripples.y));
  if (input.side > 0.0) { water.normal = waterFacing(water.normal, input, sqrt(ripples.z)); }
  // Ripples too small for a pixel still scatter light, so they turn into roughness.
  let rise = dot(input.view, input.normal);
  water.roughness = pow(pow(LAND_MIRROR_ROUGHNESS, 4.0) + ripples.z * mix(WATER_GRAZING_SHARE, 1.0, saturate(rise + ripples.z * 60.0)), 0.25);
  return water;
}
`;
