import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { beddedSlabs } from '../slabs/beds.js';
import type { SlabPattern } from '../slabs/slab.js';
import type { StrataStyle } from '../style/schema.js';

/** The sequence of beds repeats after this many beds or blocks, whichever is the longer: too far apart to notice. */
const REPEAT_COUNT = 24;
const MOST_BLOCKS = 4096;

/** The length after which a style's beds repeat, as a multiple of the depth. */
function strataPeriod({ bedThickness, blockWidth }: StrataStyle): number {
  return Math.min(
    REPEAT_COUNT * Math.max(bedThickness, blockWidth),
    Math.sqrt(MOST_BLOCKS * bedThickness * blockWidth),
  );
}

/** The upward unit normal of the bedding planes. */
export function beddingNormal({ dip, strike }: StrataStyle): Vec3 {
  return [sinDegrees(dip) * cosDegrees(strike), cosDegrees(dip), sinDegrees(dip) * sinDegrees(strike)];
}

/**
 * The beds and blocks of a style, after the cliffs of Far Cry 5 (Carrier, GDC 2018). They are laid on a face by the
 * bedding planes themselves and pushed along them, so a bed runs round every corner, and its ledge lies in its plane.
 */
export function strataSlabs(style: StrataStyle, seed: number): SlabPattern {
  return beddedSlabs({ ...style, seed, period: strataPeriod(style) });
}
