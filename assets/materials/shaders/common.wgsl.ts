import type { Vec3 } from '../../../engine/math/types.js';
import { SURFACE_TILE_METRES } from '../../geometry/material.js';

export const vec3Of = (color: Vec3): string => `vec3f(${color.join(', ')})`;

export const COMMON_WGSL = /* wgsl */ `
// Every fine pattern repeats a whole number of times in this distance, so that none jumps when the tiled position wraps.
const LAND_TILE = ${SURFACE_TILE_METRES}.0;
const LAND_UP = vec3f(0.0, 1.0, 0.0);
// What wet ground multiplies its colour by. Water uses it too, so that its shallows match the shore.
const LAND_WET_DARKENING = vec3f(0.4, 0.4, 0.42);
// Ground under standing water is darker again.
const LAND_DROWNED_DARKENING = 0.5;
const LAND_MIRROR_ROUGHNESS = 0.03;

// A place on a projection plane, in metres, and how far it moves from one pixel to the next. With the steps at hand,
// a lookup can sit in a branch and be skipped where it would not show.
struct LandPlace {
  at: vec2f,
  stepX: vec2f,
  stepY: vec2f,
}

fn landPlan(at: vec3f, stepX: vec3f, stepY: vec3f) -> LandPlace {
  return LandPlace(at.xz, stepX.xz, stepY.xz);
}

// Turned and scaled by a complex number, in repeats to a tile. Layers at unrelated angles hide each other's repeats.
fn landTurned(place: LandPlace, repeats: vec2f) -> LandPlace {
  let turn = mat2x2f(repeats.x, repeats.y, -repeats.y, repeats.x) * (1.0 / LAND_TILE);
  return LandPlace(turn * place.at, turn * place.stepX, turn * place.stepY);
}

// A slope that was read at a turned place, along the plane's own axes.
fn landUnturned(slope: vec2f, repeats: vec2f) -> vec2f {
  let along = normalize(repeats);
  return vec2f(dot(slope, along), dot(slope, vec2f(-along.y, along.x)));
}

fn landColorAt(image: texture_2d<f32>, place: LandPlace, frequency: f32) -> vec4f {
  return textureSampleGrad(image, repeatSampler, place.at * frequency, place.stepX * frequency, place.stepY * frequency);
}

// Four numbers from -1 to 1.
fn landSignedAt(image: texture_2d<f32>, place: LandPlace, frequency: f32) -> vec4f {
  return (landColorAt(image, place, frequency) * 255.0 - 128.0) / 127.0;
}
`;
