import { hash, hashUnit } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { clamp, mix, smoothstep } from '../../../engine/math/scalar.js';

/** A hard bed that stands as a cliff, on a soft one that lies under its talus. All in metres. */
export interface Formation {
  readonly seed: number;
  /** How far the cliff's foot has retreated from the canyon's floor. */
  readonly foot: number;
  readonly thickness: number;
  /** The height of the talus where it meets the cliff, on average. */
  readonly talus: number;
  /** The cliff's width on the map. */
  readonly run: number;
}

/** From the floor to the rim: each formation's thickness, the share of it under talus, and the bench before it. */
const COLUMN = [
  { thickness: 74, buried: 0.17, bench: 0 },
  { thickness: 30, buried: 0.5, bench: 26 },
  { thickness: 104, buried: 0.34, bench: 34 },
  { thickness: 34, buried: 0.55, bench: 50 },
  { thickness: 92, buried: 0.42, bench: 22 },
];

/** Rise over run of loose rock at rest, and of a cliff. */
const TALUS_GRADE = 0.62;
const CLIFF_GRADE = 3.6;
/** A narrower cliff would show the grid as saw teeth. */
const MIN_CLIFF_CELLS = 3.5;
/** The talus curves into its bench over this height. */
const TOE_METRES = 7;
/** No noise moves a formation further than this from its mean line, apart from its talus. */
const MAX_WANDER_METRES = 90;

export function layFormations(seed: number, cellSize: number): Formation[] {
  let edge = 0;
  return COLUMN.map((bed, index) => {
    const thickness = bed.thickness * mix(0.85, 1.15, hashUnit(seed, index, 1));
    const talus = thickness * bed.buried;
    const foot = edge + bed.bench * mix(0.6, 1.4, hashUnit(seed, index, 2)) + talus / TALUS_GRADE;
    const run = Math.max(thickness / CLIFF_GRADE, MIN_CLIFF_CELLS * cellSize);
    edge = foot + run;
    return { seed: hash(seed, index), foot, thickness, talus, run };
  });
}

/** Zero, then `value`, joined by a parabola. */
function rampUp(value: number, rounding: number): number {
  const blend = Math.max(rounding - Math.abs(value), 0);
  return Math.max(value, 0) + (blend * blend) / (4 * rounding);
}

/** How much of a formation is left at a point, in metres of height. */
export function remainderOf(formation: Formation, retreat: number, x: number, z: number): number {
  const { seed, foot, thickness, talus, run } = formation;
  if (retreat > foot + run + MAX_WANDER_METRES) return thickness;
  if (retreat < foot - (2 * talus) / TALUS_GRADE - MAX_WANDER_METRES) return 0;
  const wander = smoothstep(-40, 90, retreat) * 52 * noise2(seed, x / 210, z / 210);
  const inside = retreat - foot + wander;
  // Folded noise has creases, which become the clefts between rounded buttresses.
  const buttresses = 30 * Math.abs(noise2(seed + 1, x / 74, z / 74)) + 9 * Math.abs(noise2(seed + 2, x / 29, z / 29));
  const face = clamp((inside + buttresses - 7) / run, 0, 1);
  const cliff = thickness * mix(face, smoothstep(0, 1, face), 0.7);
  const cone = talus * (1 + 1.1 * noise2(seed + 3, x / 120, z / 120));
  const apron = rampUp(cone + inside * TALUS_GRADE, TOE_METRES);
  return Math.max(cliff, Math.min(apron, thickness));
}
