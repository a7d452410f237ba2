// What can be learnt of a model's gaits from its names and its clips.
import { mat4 } from 'gl-matrix';
import type { Model } from '../../../assets/formats/models/model.js';
import { mix } from '../../../engine/math/scalar.js';
import { isBelow, modelMatrixOf } from '../model-space.js';
import { type BoundClip, type Rig, rigOf } from '../rig.js';
import { samplePose } from '../sample.js';

const PHASES = 24;
/** A foot is on the ground in this lowest share of its rise. */
const STANCE_SHARE = 0.3;
/** The share of a model's height that counts as near its floor. */
const LOW_SHARE = 0.15;
/** A rig's own handles, which no mesh follows. */
const IS_HANDLE = /ik|control|ctrl|roll|target|pole/i;

/** Of the names that fit the first pattern that any fits, the shortest: `Idle` before `2H_Melee_Idle`. */
export function suggested(names: readonly string[], ...patterns: RegExp[]): string | undefined {
  const fitting = patterns
    .map((pattern) => names.filter((name) => pattern.test(name)))
    .find(({ length }) => length > 0);
  return fitting?.reduce((best, name) => (name.length < best.length ? name : best));
}

const feetByModel = new WeakMap<Model, number[]>();

/** Of a chain of bones that are all called a foot, the first. A hand that rests near the floor is an animal's forefoot. */
export function feetOf(model: Model): number[] {
  const known = feetByModel.get(model);
  if (known) return known;
  const rig = rigOf(model, []);
  const { min, max } = model.bounds;
  const isLow = (node: number): boolean =>
    modelMatrixOf(model, rig, rig.restPose, node)[13] < mix(min[1], max[1], LOW_SHARE);
  const named = [...model.nodes.keys()].filter((node) => {
    const { name, parts } = model.nodes[node];
    if (IS_HANDLE.test(name) || parts.length > 0) return false;
    return /foot|ankle|paw|hoof/i.test(name) || (/hand/i.test(name) && isLow(node));
  });
  const feet = named.filter((node) => !isBelow(model, model.nodes[node].parent, named));
  feetByModel.set(model, feet);
  return feet;
}

function posesOf(rig: Rig, clip: BoundClip): Float64Array[] {
  return Array.from({ length: PHASES }, (_, phase) => {
    const pose = rig.restPose.slice();
    samplePose(rig, clip, { clip: null, time: (clip.duration * phase) / PHASES, speed: 0, loop: true, share: 1 }, pose);
    return pose;
  });
}

const pathOf = (model: Model, rig: Rig, poses: readonly Float64Array[], node: number): number[][] =>
  poses.map((pose) => [...mat4.getTranslation([0, 0, 0], modelMatrixOf(model, rig, pose, node))]);

/** How fast a clip's feet pass under it while they are down, in the model's units. Undefined if they do not. */
export function paceOf(model: Model, rig: Rig, clip: BoundClip): number | undefined {
  const poses = posesOf(rig, clip);
  const speeds = feetOf(model).flatMap((foot) => {
    const path = pathOf(model, rig, poses, foot);
    const heights = path.map(([, y]) => y);
    const highest = Math.min(...heights) + STANCE_SHARE * (Math.max(...heights) - Math.min(...heights));
    return path.flatMap(([x, y, z], phase) => {
      const [nextX, nextY, nextZ] = path[(phase + 1) % PHASES];
      return Math.max(y, nextY) <= highest ? (Math.hypot(nextX - x, nextZ - z) * PHASES) / clip.duration : [];
    });
  });
  return speeds.sort((a, b) => a - b)[speeds.length >> 1] || undefined;
}

/** The phase of a clip at which its feet are most like another's at its start. */
export function phaseInStep(model: Model, rig: Rig, clip: BoundClip, other: BoundClip): number {
  const [own, others] = [clip, other].map((one) => {
    const poses = posesOf(rig, one);
    return feetOf(model).map((foot) => pathOf(model, rig, poses, foot));
  });
  const gaps = Array.from({ length: PHASES }, (_, shift) =>
    others
      .flatMap((path, foot) =>
        path.flatMap((place, phase) => place.map((metres, axis) => metres - own[foot][(phase + shift) % PHASES][axis])),
      )
      .reduce((sum, gap) => sum + gap * gap, 0),
  );
  return gaps.indexOf(Math.min(...gaps)) / PHASES;
}
