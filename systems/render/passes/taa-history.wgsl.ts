// Decides whether a pixel's history still shows what the pixel does. A jump in distance or a change of light raises an
// alarm. So does detail that is finer than a pixel, but at the same steps in every round of the jitter, so each pixel
// remembers the last round's alarms and heeds only new ones.
import { JITTER_FRAMES } from '../view.js';

/** Defines `judgeHistory`. Needs the anti-aliasing pass's bindings, its `Neighbourhood` and its `Motion`. */
export const HISTORY_WGSL = /* wgsl */ `
// History is dropped as what it shows slides against the pixel by from this much to that much in a frame.
const SLIP_PIXELS = vec2f(0.1, 0.5);
// The share by which one surface may change its distance in a frame.
const DISTANCE_CHANGE = 0.05;
// The share by which filtered reflections and occlusion make light vary between frames.
const LIGHT_NOISE = 0.01;
// History is dropped as a change of light grows from this to that multiple of what noise and jitter explain.
const CHANGE_RATIO = vec2f(1.2, 2.0);
// A bit for each step of the jitter.
const ALL_ALARMS = ${2 ** JITTER_FRAMES - 1}u;
// The bit above those: the alarms have changed, and are not yet known to repeat.
const UNSETTLED = ALL_ALARMS + 1u;
// The next bit, which holds hasReceded.
const RECEDED = 2u * UNSETTLED;

// Whether the nearest surface around a pixel is at another distance than the one in its history.
fn hasJumped(uv: vec2f, distance: f32, before: f32) -> bool {
  let clip = view.previousClip * vec4f(positionAt(uv, distance), 1.0);
  // It may stand still, or travel with the camera.
  let travelled = abs(min(linearDepth(clip.z / clip.w), BRIGHTEST) - distance);
  return abs(before - distance) > travelled + DISTANCE_CHANGE * min(before, distance);
}

// From 0 to 1: how sure it is that the history shows something which has slid off the pixel.
fn disocclusion(uv: vec2f, distance: f32, motion: Motion, before: vec4f) -> f32 {
  let parallax = (cameraMotion(uv, before.z) - cameraMotion(uv, distance)) * view.size;
  let slip = length(parallax + before.xy - motion.own);
  // One surface may double its speed, and motions are stored coarsely.
  let allowed = min(length(before.xy), length(motion.own)) + 0.01 * length(motion.followed * view.size);
  return smoothstep(SLIP_PIXELS.x, SLIP_PIXELS.y, slip - allowed);
}

fn contrast(now: vec3f, before: vec3f) -> vec3f { return (now - before) / (largest(now + before) + 1e-6); }

// From 0 to 1: how sure it is that the light has changed, as where a shadow passes. Fine detail makes some pixels
// brighter than their history and those beside them darker, whereas a real change takes them all one way.
fn changeOfLight(place: vec2f, around: Neighbourhood) -> f32 {
  let sampled = place - view.jitter * view.size;
  var sum = contrast(around.own, historyAt(sampled).rgb);
  if (largest(abs(sum)) < LIGHT_NOISE) { return 0.0; }
  var squares = sum * sum;
  for (var side = 0; side < 4; side++) {
    let change = contrast(around.sides[side], historyAt(sampled + vec2f(towardsSide(side))).rgb);
    sum += change;
    squares += change * change;
  }
  let mean = sum / 5.0;
  let deviation = sqrt(max(squares / 5.0 - mean * mean, vec3f(0.0)));
  return smoothstep(CHANGE_RATIO.x, CHANGE_RATIO.y, largest(abs(mean) / (deviation + LIGHT_NOISE)));
}

struct Verdict {
  // From 0 to 1: how much of the history to drop.
  stale: f32,
  // The part of that which is owed to a change of light.
  relit: f32,
  // For the next frame.
  alarms: u32,
  // Whether the latest jump was away from the camera.
  hasReceded: bool,
  // Whether the pixel stands still and repeats its last round, in which some frames missed a detail.
  hasFineDetail: bool,
}

// Until a pixel has seen a round, any alarm may be fine detail.
const NO_HISTORY = Verdict(0.0, 0.0, ALL_ALARMS, false, false);

// A moving shadow may raise an alarm twice at one step by chance, so only a jump that recurs settles a pixel.
fn withAlarm(alarms: u32, phase: u32, jumped: bool, changed: bool) -> u32 {
  let steps = select(alarms & ~phase, alarms | phase, jumped || changed) & ALL_ALARMS;
  let isUnsettled = steps != (alarms & ALL_ALARMS) || (alarms >= UNSETTLED && !jumped);
  return select(steps, steps | UNSETTLED, isUnsettled && steps != 0u);
}

fn judgeHistory(uv: vec2f, around: Neighbourhood, motion: Motion) -> Verdict {
  let before = textureSampleLevel(previousSurfaces, nearest, uv + motion.followed, 0.0);
  let jumped = hasJumped(uv, around.distance, before.z);
  let isFarther = around.distance > before.z;
  let isStill = length(motion.followed * view.size) < STILL_PIXELS;
  let alarms = u32(before.w) & ~RECEDED;
  let phase = 1u << (view.frame % ${JITTER_FRAMES}u);
  let hasSettled = isStill && alarms != 0u && alarms < ALL_ALARMS;
  var verdict = Verdict();
  verdict.hasReceded = select(u32(before.w) > RECEDED, isFarther, jumped);
  // A frame that misses a known detail differs from its history for that reason alone.
  var change = 0.0;
  if (!(hasSettled && verdict.hasReceded)) { change = changeOfLight((uv + motion.followed) * view.size, around); }
  // An outline is smoothed with what lay behind it.
  if (isFarther || !jumped) { verdict.stale = disocclusion(uv, around.distance, motion, before); }
  if ((alarms & phase) == 0u) {
    // Fine detail that moves raises alarms at any step, so then only a jump away is heeded, after a round with none.
    let isHeeded = jumped && (isStill || (alarms == 0u && isFarther));
    verdict.stale = max(max(verdict.stale, change), f32(isHeeded));
    verdict.relit = change;
  }
  verdict.alarms = withAlarm(alarms, phase, jumped, change > 0.0);
  verdict.hasFineDetail = hasSettled && verdict.alarms == alarms;
  return verdict;
}
`;
