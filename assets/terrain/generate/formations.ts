import { hash, hashUnit } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { clamp, mix, smoothstep } from '../../../engine/math/scalar.js';

/** A hard bed that stands as a cliff, on a soft one that lies under its talus. Lengths are in metres. */
interface Bed {
  readonly seed: number;
  /** How far the cliff's foot has retreated from the canyon's floor. */
  readonly foot: number;
  readonly thickness: number;
  /** The share of the thickness that lies under talus, on average. */
  readonly buried: number;
  /** The cliff's rise over its run. */
  readonly grade: number;
}

export interface Formation extends Bed {
  /** The cliff's width on the map. */
  readonly run: number;
}

/** From the floor to the rim, each with the width of the bench that lies before it. */
const COLUMN = [
  { thickness: 78, buried: 0.17, grade: 4, bench: 0 },
  { thickness: 26, buried: 0.45, grade: 3, bench: 24 },
  { thickness: 112, buried: 0.28, grade: 4.6, bench: 30 },
  { thickness: 30, buried: 0.5, grade: 3, bench: 34 },
  { thickness: 92, buried: 0.36, grade: 4.2, bench: 16 },
];

/** Rise over run of loose rock at rest. */
const TALUS_GRADE = 0.62;
/** A narrower cliff would show the grid as saw teeth. */
const MIN_CLIFF_CELLS = 3.5;
/** The talus curves into its bench over this height. */
const TOE_METRES = 7;
/** Noise moves no cliff further than this from its mean line. */
const MAX_WANDER_METRES = 64;

export function formationOf(bed: Bed, cellSize: number): Formation {
  return { ...bed, run: Math.max(bed.thickness / bed.grade, MIN_CLIFF_CELLS * cellSize) };
}

export function layFormations(seed: number, cellSize: number): Formation[] {
  let edge = 0;
  return COLUMN.map(({ thickness: usual, buried, grade, bench }, index) => {
    const thickness = usual * mix(0.85, 1.15, hashUnit(seed, index, 1));
    const foot = edge + bench * mix(0.6, 1.4, hashUnit(seed, index, 2)) + (thickness * buried) / TALUS_GRADE;
    const formation = formationOf({ seed: hash(seed, index), foot, thickness, buried, grade }, cellSize);
    edge = foot + formation.run;
    return formation;
  });
}

/** Zero, then `value`, joined by a parabola. */
function rampUp(value: number, rounding: number): number {
  const blend = Math.max(rounding - Math.abs(value), 0);
  return Math.max(value, 0) + (blend * blend) / (4 * rounding);
}

/** Folded noise has creases, which become the clefts between buttresses. */
function buttressAt(seed: number, x: number, z: number): number {
  return 36 * Math.abs(noise2(seed, x / 78, z / 78)) + 11 * Math.abs(noise2(seed + 1, x / 31, z / 31)) - 9;
}

/** How much of a formation is left at a point, in metres of height. */
export function remainderOf(formation: Formation, retreat: number, x: number, z: number): number {
  const { seed, foot, thickness, buried, run } = formation;
  const talus = thickness * buried;
  if (retreat > foot + run + MAX_WANDER_METRES) return thickness;
  if (retreat < foot - (2 * talus) / TALUS_GRADE - MAX_WANDER_METRES) return 0;
  const inside = retreat - foot + 30 * noise2(seed, x / 210, z / 210);
  const face = clamp((inside + buttressAt(seed + 1, x, z)) / run, 0, 1);
  const cliff = thickness * mix(face, smoothstep(0, 1, face), 0.7);
  const cone = talus * (1 + 1.1 * noise2(seed + 3, x / 120, z / 120));
  const apron = rampUp(cone + inside * TALUS_GRADE, TOE_METRES);
  return Math.max(cliff, Math.min(apron, thickness));
}
