import { seededRandom } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import { centred, divide, type Slab, type SlabPattern, swell } from './slab.js';

interface BedOptions {
  readonly seed: number;
  readonly period: number;
  readonly bedThickness: number;
  readonly blockWidth: number;
  /** From 0, where a bed stands out as one ledge, to 1, where each block goes its own way. */
  readonly disorder: number;
}

/** Neighbours overlap by this much, so that they still meet where the ground bulges. */
const OVERLAP = 0.25;
/** The share of blocks that have fallen out, and that have an open crack beside them. */
const FALLEN = 0.12;
const CRACKED = 0.3;
/** How far a hard bed stands out of the mean, and a soft one back from it, in the most orderly rock. */
const UNDERCUT = 0.4;

/** Slices rock into beds of varying thickness, breaks each into blocks, and pushes those in and out. */
export function beddedSlabs({ seed, period, bedThickness, blockWidth, disorder }: BedOptions): SlabPattern {
  const random = seededRandom(seed);
  // Ribs and gullies cross many beds, while a ledge comes and goes along one.
  const ribs = swell(period, period / (2 * blockWidth), period / (10 * bedThickness), random);
  const ledges = swell(period, period / (5 * blockWidth), period / bedThickness, random);
  const slabs = divide(period, bedThickness, random).flatMap((bed, index) => {
    const bulk = Math.min(1.5, bed.size / bedThickness);
    // Hard beds take turns with soft ones that weather back under them, and the thick ones are the hardest.
    const turn = (index % 2 === 0 ? 1 : -1) * UNDERCUT * (1 - disorder) * (1 - disorder);
    const hardness = turn + mix(0.3, 0.08, disorder) * (0.6 * (bulk - 0.9) + 0.8 * centred(random));
    const tone = 1 + 0.1 * centred(random);
    return divide(period, blockWidth, random).map((block): Slab => {
      const own = random() < FALLEN ? -0.3 : mix(0.04, 0.25, disorder) * centred(random);
      const height = 0.52 + hardness + 0.16 * ribs(block.middle, bed.middle) + 0.1 * ledges(block.middle, bed.middle);
      const stray = disorder * bed.size * random() * random();
      return {
        x: block.middle,
        z: (period + bed.middle + 0.5 * stray * centred(random)) % period,
        width: block.size + (random() < CRACKED ? 0 : 2 * OVERLAP),
        length: bed.size + OVERLAP + stray,
        height: clamp(height + own, 0.22, 0.85),
        turn: mix(0.2, 0.5, disorder) * centred(random),
        lean: bulk * (0.5 * disorder + 0.2 * centred(random)),
        arris: 0.35 * random(),
        slant: 0.4 * disorder * centred(random),
        tilt: 0.12 * disorder * centred(random),
        wear: mix(0.15, 0.35, disorder),
        tone: tone + 0.05 * centred(random),
        seed: Math.floor(random() * 2 ** 31),
      };
    });
  });
  return { period, slabs };
}
