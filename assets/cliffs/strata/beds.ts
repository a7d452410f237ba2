import { seededRandom } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import { sinDegrees } from '../../../engine/math/trig.js';

/** Rock that is sliced into beds and broken into blocks. Lengths are in any one unit, and heights are relative. */
export interface BedPattern {
  readonly seed: number;
  /** The pattern repeats after this length, along the beds and across them. */
  readonly period: number;
  readonly bedThickness: number;
  readonly blockWidth: number;
  /** A bed's cross-section: for each edge that runs along it, its share of the thickness and its height. */
  readonly section: readonly (readonly [share: number, height: number])[];
  /** How much whole beds, whole outcrops and single blocks differ in height. */
  readonly bedPush: number;
  readonly outcropPush: number;
  readonly blockPush: number;
  /** How much a block's face is turned at random, and how much higher its start is than its end. */
  readonly twist: number;
  readonly lean: number;
  /** How far joints run askew, for each unit across a bed. */
  readonly slant: number;
  /** How far beds wander from straight, as a share of their thickness. */
  readonly wander: number;
  /** The share of joints that are open cracks, and the share that are only a bend in the face. */
  readonly cracks: number;
  readonly bends: number;
}

/** A corner of the rock. `shade` multiplies its colour. */
export interface BedPoint {
  readonly along: number;
  readonly across: number;
  readonly height: number;
  readonly shade: number;
}

/** One bed: a row of points for each edge of its section. All its rows have the same length. */
export type Bed = readonly (readonly BedPoint[])[];

type Random = () => number;

/** Where a block begins or ends, or a crack lies, all the way across a bed. */
interface Joint {
  readonly along: number;
  readonly slant: number;
  readonly height: number;
  /** The height gained across the bed. */
  readonly tilt: number;
  readonly shade: number;
}

/** The gap between beds, and the width of a joint, as shares of a middling bed's thickness. */
const BED_GAP = 0.05;
const JOINT_WIDTH = 0.09;
const CRACK_DEPTH = 0.3;
const CRACK_SHADE = 0.35;
const WAVES = 6;

const centred = (random: Random) => 2 * random() - 1;

/** Cuts a period into lengths that are mostly short, with a few long, as the spacing of real joints is. */
function divide(period: number, middling: number, random: Random): number[] {
  const lengths = Array.from({ length: Math.max(2, Math.round(period / middling)) }, () => {
    const draw = random();
    return 0.35 + 1.9 * draw * draw;
  });
  const total = lengths.reduce((sum, length) => sum + length);
  return lengths.map((length) => (length * period) / total);
}

/** A smooth field within about -1..1 that repeats with the period, and whose features are about `feature` long. */
function swell(period: number, feature: number, random: Random): (along: number, across: number) => number {
  const cycles = () => Math.round(centred(random) * Math.max(2.4, period / feature));
  const waves = Array.from({ length: WAVES }, () => [cycles(), cycles(), random()]);
  return (along, across) =>
    waves.reduce((sum, [x, y, phase]) => sum + sinDegrees(360 * ((x * along + y * across) / period + phase)), 0) /
    Math.sqrt(1.5 * WAVES);
}

function breakIntoBlocks(
  pattern: BedPattern,
  thickness: number,
  base: (along: number) => number,
  random: Random,
): Joint[] {
  const { period, bedThickness, blockWidth, blockPush, twist, lean, cracks, bends } = pattern;
  // Thick beds have their joints farther apart.
  const widths = divide(period, blockWidth * Math.sqrt(thickness / bedThickness), random);
  const halfJoint = Math.min(JOINT_WIDTH * bedThickness, Math.min(...widths) / 6);
  const slants = widths.map((width, block) => {
    const room = (0.6 * Math.min(width, widths.at(block - 1) as number)) / thickness;
    return Math.min(room, pattern.slant) * centred(random);
  });
  const joints: Joint[] = [];
  let start = random() * Math.min(...widths);
  widths.forEach((width, block) => {
    const height = base(start + width / 2) + blockPush * centred(random);
    const turn = twist * centred(random) + (lean * Math.min(1.5, width / blockWidth)) / 2;
    const face = { tilt: twist * centred(random), shade: 1 + 0.07 * centred(random) };
    const kind = random();
    const slant = slants[block];
    const last = joints.at(-1);
    if (last && kind < cracks) {
      const floor = Math.min(last.height, height + turn) - CRACK_DEPTH;
      joints.push({ along: start, slant, height: floor, tilt: 0, shade: CRACK_SHADE });
    }
    if (kind < 1 - bends) joints.push({ ...face, along: start + halfJoint, slant, height: height + turn });
    start += width;
    joints.push({
      ...face,
      along: start - halfJoint,
      slant: slants[(block + 1) % widths.length],
      height: height - turn,
    });
  });
  return joints;
}

/** Slices one period of rock into beds of varying thickness, breaks each into blocks, and pushes them in and out. */
export function sliceBeds(pattern: BedPattern): Bed[] {
  const { period, bedThickness, blockWidth, section, bedPush, outcropPush, wander } = pattern;
  const random = seededRandom(pattern.seed);
  const feature = 4 * Math.max(blockWidth, bedThickness);
  const outcrop = swell(period, feature / 2, random);
  const drift = swell(period, feature, random);
  const gap = BED_GAP * bedThickness;
  let next = 0;
  return divide(period, bedThickness, random).map((thickness) => {
    const top = next;
    next += thickness;
    const bulk = Math.min(1.4, thickness / bedThickness);
    // Thick beds are the hard ones, which weather least.
    const hardness = bedPush * (bulk - 0.9 + 0.5 * centred(random));
    const tone = 1 + 0.08 * centred(random);
    const base = (along: number) => hardness + outcropPush * outcrop(along, top + thickness / 2);
    const joints = breakIntoBlocks(pattern, thickness, base, random);
    return section.map(([share, rise], edge) =>
      joints.map(({ along, slant, height, tilt, shade }) => {
        const inner = edge > 0 && edge < section.length - 1;
        const chipped = share + (inner ? 0.12 * centred(random) : 0.16 * random() * (0.5 - share));
        const across = top + mix(gap / 2, thickness - gap / 2, chipped);
        return {
          along: along + slant * thickness * (chipped - 0.5),
          across: across + wander * bedThickness * drift(along, across),
          height: height + bulk * rise + tilt * (share - 0.5),
          shade: tone * shade * (1 + 0.5 * Math.min(0, rise)),
        };
      }),
    );
  });
}
