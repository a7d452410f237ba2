import { clamp } from '../../../engine/math/scalar.js';
import { cosDegrees } from '../../../engine/math/trig.js';
import { faceNormals } from '../../geometry/normals.js';
import { type Ground, normalizeAll, sumAtFaces } from './ground.js';
import type { CliffRule, RuleAt } from './masks.js';

/** A cliff fades in across this much of the cosine of the slope: about ten degrees, at 45. */
const EDGE_WIDTH = 0.12;
/** A ground face is a cliff from this value of `Cliffness` up. */
export const CLIFF_EDGE = 0.5;

/** From a rule and the cosine of a slope: 1 on a face, 0.5 at its edge, 0 on other ground, and -1 where it is ruled out. */
type Cliffness = (rule: CliffRule, levelness: number) => number;

export function cliffnessFor(minSlope: number): Cliffness {
  const edge = cosDegrees(minSlope);
  return (rule, levelness) => {
    if (rule === 'never') return -1;
    if (rule === 'always' || minSlope === 0) return 1;
    return clamp(CLIFF_EDGE + (edge - levelness) / EDGE_WIDTH, 0, 1);
  };
}

/** The `Cliffness` of each triangle. */
export function pickFaces(ground: Ground, minSlope: number, ruleAt: RuleAt): Float32Array {
  const { positions, indices, facings } = ground;
  const filtered = normalizeAll(sumAtFaces(indices, facings));
  const real = normalizeAll(faceNormals(ground));
  const centres = sumAtFaces(indices, positions);
  const cliffness = cliffnessFor(minSlope);
  // The filter smears a sheer wall over the level ground at its top and its foot.
  const tooLevel = cosDegrees(minSlope / 2);
  return new Float32Array(indices.length / 3).map((_, face) => {
    const at = 3 * face;
    return cliffness(ruleAt(centres[at] / 3, centres[at + 2] / 3), real[at + 1] > tooLevel ? 1 : filtered[at + 1]);
  });
}
