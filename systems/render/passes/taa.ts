import type { RenderTarget, Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { blank, linearSampler, nearestSampler } from '../../../engine/gpu/stock.js';
import type { Vec2 } from '../../../engine/math/types.js';
import type { Frame } from '../frame.js';
import { BLENDED_MOTION } from '../targets.js';
import { JITTER_FRAMES } from '../view.js';
import { HISTORY_WGSL } from './taa-history.wgsl.js';

/** Radiance, with the number of frames in it as alpha. */
const SMOOTHED: RenderTarget = { name: 'anti-aliased', format: 'rgba16float' };
/** The surface that each pixel followed: its own motion in pixels, its distance, and its `Verdict`'s alarms. */
const FOLLOWED: RenderTarget = { name: 'followed surface', format: 'rgba16float' };

/** An eight-point Fibonacci lattice over the pixel, whose mean is its centre. */
export function jitterOf(frame: number): Vec2 {
  const column = (3 * frame + 4) % JITTER_FRAMES;
  const row = (5 * column + 7) % JITTER_FRAMES;
  return [(column + 0.5) / JITTER_FRAMES - 0.5, (row + 0.5) / JITTER_FRAMES - 0.5];
}

const ACCUMULATE = {
  reads: ['gbuffer'],
  slots: {
    radiance: slot.texture(),
    blendedMotion: slot.texture(),
    history: slot.texture(),
    previousSurfaces: slot.texture(),
    bilinear: slot.sampler(),
    nearest: slot.sampler(),
  },
  wgsl: /* wgsl */ `
override HAS_BLENDED: bool;
const STILL_FRAMES = 12.0;
const MOVING_FRAMES = 6.0;
const STILL_PIXELS = 0.01;
const SKY_DISTANCE = 0.99 * BRIGHTEST;
// How far a still pixel's history may lie outside the colours around it: as a share of their range, and as a factor.
const STILL_LEEWAY = 0.25;
const FINE_DETAIL_RATIO = 3.0;
// Blended layers that take less of a pixel than this are not followed.
const FAINTEST_SHARE = 0.01;

fn historyAt(place: vec2f) -> vec4f { return textureSampleLevel(history, bilinear, place / view.size, 0.0); }

// Catmull-Rom from five bilinear taps (Jimenez 2016). A bilinear lookup alone would blur more with every frame.
fn sharpHistory(place: vec2f) -> vec4f {
  let centre = floor(place - 0.5) + 0.5;
  let t = place - centre;
  let before = t * (t * (1.0 - 0.5 * t) - 0.5);
  let after = t * t * (0.5 * t - 0.5);
  let inner = 1.0 - before - after;
  let middle = centre + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
  let sides = vec4f(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
  let sum = historyAt(middle) * (inner.x * inner.y) +
    historyAt(vec2f(centre.x - 1.0, middle.y)) * sides.x + historyAt(vec2f(centre.x + 2.0, middle.y)) * sides.y +
    historyAt(vec2f(middle.x, centre.y - 1.0)) * sides.z + historyAt(vec2f(middle.x, centre.y + 2.0)) * sides.w;
  return sum / (inner.x * inner.y + dot(sides, vec4f(1.0)));
}

// What a pixel and the four beside it show.
struct Neighbourhood {
  own: vec3f,
  low: vec3f,
  high: vec3f,
  // The nearest surface, and its pixel. An outline moves with what is in front.
  distance: f32,
  front: vec2i,
  sides: array<vec3f, 4>,
}

fn towardsSide(side: i32) -> vec2i { return vec2i(side % 2, 1 - side % 2) * (side / 2 * 2 - 1); }

fn neighbourhoodOf(pixel: vec2i) -> Neighbourhood {
  let own = textureSampleLevel(radiance, nearest, uvOf(pixel), 0.0);
  var found = Neighbourhood(own.rgb, own.rgb, own.rgb, own.a, pixel, array<vec3f, 4>());
  for (var side = 0; side < 4; side++) {
    let other = pixel + towardsSide(side);
    let tap = textureSampleLevel(radiance, nearest, uvOf(other), 0.0);
    found.front = select(found.front, other, tap.a < found.distance);
    found.distance = min(found.distance, tap.a);
    found.low = min(found.low, tap.rgb);
    found.high = max(found.high, tap.rgb);
    found.sides[side] = tap.rgb;
  }
  return found;
}

// A speck that covers part of a pixel may show only in a diagonal neighbour.
fn widenToCorners(pixel: vec2i, around: ptr<function, Neighbourhood>) {
  for (var corner = 0; corner < 4; corner++) {
    let tap = textureSampleLevel(radiance, nearest, uvOf(pixel + vec2i(corner % 2, corner / 2) * 2 - 1), 0.0).rgb;
    (*around).low = min((*around).low, tap);
    (*around).high = max((*around).high, tap);
  }
}

// The motion that the camera alone gives to something at this distance.
fn cameraMotion(uv: vec2f, distance: f32) -> vec2f {
  return motionFrom(view.previousClip * vec4f(positionAt(uv, distance), 1.0), uv);
}

fn skyMotion(uv: vec2f) -> vec2f {
  let clip = view.previousClip * vec4f(positionAt(uv + view.jitter, 1.0), 0.0);
  return select(vec2f(0.0), uvOfClip(clip) - uv, clip.w > 0.0);
}

struct Motion {
  // Leads to the pixel's history.
  followed: vec2f,
  // What the camera does not account for, in pixels. It is 0 for all that stands still in the world.
  own: vec2f,
}

fn motionAround(pixel: vec2i, around: Neighbourhood) -> Motion {
  var motion = Motion(skyMotion(uvOf(pixel)), vec2f(0.0));
  if (around.distance < SKY_DISTANCE) {
    motion.followed = motionOf(textureLoad(surfaces, around.front, 0));
    motion.own = (motion.followed - cameraMotion(uvOf(around.front), around.distance)) * view.size;
  }
  if (!HAS_BLENDED) { return motion; }
  var blended = textureSampleLevel(blendedMotion, nearest, uvOf(pixel), 0.0);
  for (var side = 0; side < 4; side++) {
    let tap = textureSampleLevel(blendedMotion, nearest, uvOf(pixel + towardsSide(side)), 0.0);
    blended = select(blended, tap, tap.w > blended.w);
  }
  if (blended.w > FAINTEST_SHARE) {
    let mean = blended.xyz / blended.w;
    motion.own = mix(motion.own, (mean.xy - cameraMotion(uvOf(pixel), mean.z)) * view.size, min(blended.w, 1.0));
    motion.followed = select(motion.followed, mean.xy, blended.w > 0.5);
  }
  return motion;
}

${HISTORY_WGSL}
// History is held within the colours around the pixel (Karis 2014). Detail finer than a pixel is missed by some frames,
// so while nothing moves it may stray from them.
fn heldHistory(past: vec3f, around: Neighbourhood, stillness: f32, verdict: Verdict) -> vec3f {
  if (verdict.hasFineDetail && verdict.hasReceded) { return past; }
  let leeway = (around.high - around.low) * (STILL_LEEWAY * stillness);
  let ratio = select(1.0, FINE_DETAIL_RATIO, verdict.hasFineDetail);
  return clamp(past, max(around.low - leeway, vec3f(0.0)) / ratio, (around.high + leeway) * ratio);
}

struct Outputs { @location(0) smoothed: vec4f, @location(1) surface: vec4f }

@fragment fn main(fragment: Pixel) -> Outputs {
  let pixel = vec2i(fragment.position.xy);
  var around = neighbourhoodOf(pixel);
  let motion = motionAround(pixel, around);
  let speed = length(motion.followed * view.size);
  var past: vec4f;
  if (speed < STILL_PIXELS) {
    past = textureSampleLevel(history, nearest, fragment.uv, 0.0);
  } else if (onScreen(fragment.uv + motion.followed)) {
    past = sharpHistory(fragment.position.xy + motion.followed * view.size);
  }

  var verdict = NO_HISTORY;
  if (past.a > 0.0) { verdict = judgeHistory(fragment.uv, around, motion); }
  let isOutside = any(past.rgb < around.low * (1.0 - LIGHT_NOISE)) || any(past.rgb > around.high * (1.0 + LIGHT_NOISE));
  if (isOutside && verdict.stale == 0.0) { widenToCorners(pixel, &around); }
  let stillness = saturate(1.0 - 2.0 * speed);
  let kept = heldHistory(past.rgb, around, stillness, verdict);
  let mostFrames = mix(MOVING_FRAMES, STILL_FRAMES, stillness);
  let frames = 1.0 + clamp(past.a, 0.0, mostFrames - 1.0) * squared(1.0 - verdict.stale);
  // Weighting against brightness keeps a highlight from flickering. Below white, it would only thin out what is pale.
  let weights = vec2f(1.0, frames - 1.0) / (2.0 + max(vec2f(largest(around.own), largest(kept)), vec2f(1.0)));
  let smoothed = min((around.own * weights.x + kept * weights.y) / (weights.x + weights.y), vec3f(BRIGHTEST));
  // A change of light is seldom over in the frame that shows it, so that frame counts for little in the next.
  let counted = frames - 0.9 * verdict.relit;
  return Outputs(vec4f(smoothed, counted), vec4f(motion.own, around.distance, f32(verdict.alarms + RECEDED * u32(verdict.hasReceded))));
}
`,
} satisfies Shader;

/** Temporal anti-aliasing, of a picture that was drawn with `jitterOf`. */
export function taa(frame: Frame): void {
  const { gpu, settings } = frame;
  frame.holdsDistance = false;
  if (!settings.antialias) return;
  const { current, previous, continues } = frame.history(SMOOTHED);
  const followed = frame.history(FOLLOWED);
  const blendedMotion = settings.view === 'final' ? frame.find(BLENDED_MOTION.name) : undefined;
  const resources = {
    radiance: frame.color.view,
    blendedMotion: blendedMotion?.view ?? blank(gpu, BLENDED_MOTION.format),
    history: continues ? previous.view : blank(gpu, SMOOTHED.format),
    previousSurfaces: followed.previous.view,
    bilinear: linearSampler(gpu),
    nearest: nearestSampler(gpu),
  };
  const constants = { HAS_BLENDED: Number(blendedMotion !== undefined) };
  frame.draw(ACCUMULATE, resources, { into: [current, followed.current], constants });
  frame.color = current;
}
