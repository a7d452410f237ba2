// Fractions travel in objects here: one passed as an argument would be boxed, and so allocated, for every track.
import type { Playback } from '../../components/animation.js';
import type { BoundClip, BoundTrack, Rig } from './rig.js';

/** Rotations nearer than this cosine are mixed along the chord, which is within 0.0001° of the arc. */
const NEARLY_EQUAL = 0.9995;

/** The two keys round a time, how far it is from the first to the second, and the seconds between them. */
const span = { from: 0, to: 0, along: 0.5, seconds: 0.5 };

/** Fills `pose` with a clip at a playback's time. What the clip leaves alone is at rest. */
export function samplePose(rig: Rig, { tracks }: BoundClip, playback: Playback, pose: Float64Array): void {
  pose.set(rig.restPose);
  let searched: Float32Array | undefined;
  for (let index = 0; index < tracks.length; index++) {
    const track = tracks[index];
    // Most files give all of a clip's tracks the same times.
    if (track.times !== searched) findSpan(track.times, playback);
    searched = track.times;
    if (track.interpolation === 'cubic') sampleCubic(track, pose);
    else if (track.interpolation === 'step') sampleStep(track, pose);
    else if (track.property === 'rotation') sampleArc(track, pose);
    else sampleLine(track, pose);
    if (track.property === 'rotation') normalize(pose, track.start);
  }
}

/** Moves `pose` towards `other`, by the share given. */
export function mixPoses(
  { channels, settings }: Pick<Rig, 'channels' | 'settings'>,
  pose: Float64Array,
  other: Float64Array,
  mix: { share: number },
): void {
  for (let index = 0; index < channels.length; index++) {
    const { property, start, width } = channels[index];
    let cosine = 0;
    if (property === 'rotation') for (let at = start; at < start + 4; at++) cosine += pose[at] * other[at];
    // A quaternion and its negative are one rotation, and the nearer of the two gives the short way round.
    const taken = cosine < 0 ? -mix.share : mix.share;
    for (let at = start; at < start + width; at++) pose[at] = pose[at] * (1 - mix.share) + other[at] * taken;
    if (property === 'rotation') normalize(pose, start);
  }
  for (let group = 0; group < settings.length; group++) {
    for (const { start, width } of settings[group]) {
      for (let at = start; at < start + width; at++) pose[at] += (other[at] - pose[at]) * mix.share;
    }
  }
}

function findSpan(times: Float32Array, { time }: Playback): void {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  const between = low + 1 < times.length && time > times[low];
  span.from = low;
  span.to = between ? low + 1 : low;
  span.seconds = times[span.to] - times[low];
  span.along = between ? (time - times[low]) / span.seconds : 0;
}

function sampleStep({ values, start, width }: BoundTrack, pose: Float64Array): void {
  for (let part = 0; part < width; part++) pose[start + part] = values[span.from * width + part];
}

function sampleLine({ values, start, width }: BoundTrack, pose: Float64Array): void {
  for (let part = 0; part < width; part++) {
    const first = values[span.from * width + part];
    pose[start + part] = first + (values[span.to * width + part] - first) * span.along;
  }
}

/** Turns at an even rate, the short way round (Shoemake 1985). The result is yet to be normalised. */
function sampleArc({ values, start }: BoundTrack, pose: Float64Array): void {
  const from = 4 * span.from;
  const to = 4 * span.to;
  let cosine = 0;
  for (let part = 0; part < 4; part++) cosine += values[from + part] * values[to + part];
  let first = 1 - span.along;
  let second = span.along;
  if (Math.abs(cosine) < NEARLY_EQUAL) {
    const angle = Math.acos(Math.abs(cosine));
    first = Math.sin(first * angle);
    second = Math.sin(second * angle);
  }
  if (cosine < 0) second = -second;
  for (let part = 0; part < 4; part++) pose[start + part] = first * values[from + part] + second * values[to + part];
}

/** A Hermite spline. Each key holds its slope in, its value and its slope out, and slopes are per second. */
function sampleCubic({ values, start, width }: BoundTrack, pose: Float64Array): void {
  const { along, seconds } = span;
  const left = 1 - along;
  const eased = along * along * (3 - 2 * along);
  const leaving = seconds * along * left * left;
  const arriving = -seconds * along * along * left;
  for (let part = 0; part < width; part++) {
    const from = (3 * span.from + 1) * width + part;
    const to = (3 * span.to + 1) * width + part;
    const bend = leaving * values[from + width] + arriving * values[to - width];
    pose[start + part] = (1 - eased) * values[from] + eased * values[to] + bend;
  }
}

/** A quaternion of no length becomes no rotation. */
function normalize(pose: Float64Array, start: number): void {
  let squared = 0;
  for (let at = start; at < start + 4; at++) squared += pose[at] * pose[at];
  const factor = squared > 0 ? 1 / Math.sqrt(squared) : 0;
  for (let at = start; at < start + 4; at++) pose[at] *= factor;
  if (factor === 0) pose[start + 3] = 1;
}
