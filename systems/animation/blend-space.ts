// A blend space plays as a clip that lasts 1, so that its time is the phase which its clips share.
import type { BlendSpace, Playback } from '../../components/animation.js';
import type { BoundClip, Rig } from './rig.js';
import { mixPoses, samplePose } from './sample.js';

interface BoundPoint {
  readonly clip: BoundClip;
  readonly x: number;
  readonly y: number;
  readonly phase: number;
  weight: number;
}

export type Motion = BoundClip | BoundBlend;

const at: Playback = { clip: null, time: 0, speed: 1, loop: true, share: 1 };
let scratch = new Float64Array(0);

export class BoundBlend {
  readonly duration = 1;
  readonly points: readonly BoundPoint[];
  /** Of one cycle, at its present weights. */
  seconds = 1;

  constructor(rig: Rig, space: BlendSpace) {
    this.points = space.map(({ clip, at: place, phase = 0 }) => {
      const [x, y] = typeof place === 'number' ? [place, 0] : place;
      return { clip: rig.clip(clip), x, y, phase, weight: 0 };
    });
  }

  /** Gradient bands (Johansen 2009), which along a line are plain interpolation between neighbours. */
  weigh(x: number, y: number): void {
    let total = 0;
    for (const point of this.points) {
      point.weight = 1;
      for (const other of this.points) {
        const [east, north] = [other.x - point.x, other.y - point.y];
        const passed = ((x - point.x) * east + (y - point.y) * north) / (east * east + north * north);
        if (passed > 1 - point.weight) point.weight = Math.max(1 - passed, 0);
      }
      total += point.weight;
    }
    // Cycles in a second are mixed, so that a long idle does not drag a walk down. A single pose has no say.
    let [pace, paced] = [0, 0];
    for (const point of this.points) {
      point.weight /= total;
      if (point.clip.duration === 0) continue;
      pace += point.weight / point.clip.duration;
      paced += point.weight;
    }
    this.seconds = paced > 0 ? paced / pace : 1;
  }
}

export function sampleMotion(rig: Rig, motion: Motion, playback: Playback, pose: Float64Array): void {
  if (!(motion instanceof BoundBlend)) {
    samplePose(rig, motion, playback, pose);
    return;
  }
  if (scratch.length < pose.length) scratch = new Float64Array(pose.length);
  let mixed = 0;
  for (const { clip, phase, weight } of motion.points) {
    if (weight === 0) continue;
    const cycles = playback.time + phase;
    at.time = (cycles > 1 ? cycles - 1 : cycles) * clip.duration;
    samplePose(rig, clip, at, mixed === 0 ? pose : scratch);
    if (mixed > 0) mixPoses(rig, pose, scratch, { share: weight / (mixed + weight) });
    mixed += weight;
  }
}

/** Part of a clip that a step has played through. Past the end of a loop, `to` goes on counting. */
export interface Stretch {
  readonly clip: BoundClip;
  readonly from: number;
  readonly to: number;
  readonly weight: number;
}

/** The heaviest comes first. */
export function stretchesOf(motion: Motion, from: number, to: number): Stretch[] {
  if (!(motion instanceof BoundBlend)) return [{ clip: motion, from, to, weight: 1 }];
  return motion.points
    .filter(({ weight }) => weight > 0)
    .map(({ clip, phase, weight }) => ({
      clip,
      weight,
      from: (from + phase) * clip.duration,
      to: (to + phase) * clip.duration,
    }))
    .sort((a, b) => b.weight - a.weight);
}
