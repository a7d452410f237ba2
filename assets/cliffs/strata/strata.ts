import { mix } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { StrataStyle } from '../style/schema.js';
import type { Tile } from '../tile/tile.js';
import { bedTile } from './bed-tile.js';

/** The sequence of beds repeats after this many beds or blocks, whichever is the longer: too far apart to notice. */
const REPEAT_COUNT = 24;
const MOST_BLOCKS = 4096;

/** The length after which a style's beds repeat, as a multiple of the depth. */
export function strataPeriod({ bedThickness, blockWidth }: StrataStyle): number {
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
export function strataTile(style: StrataStyle, seed: number): Tile {
  const { bedThickness, blockWidth, disorder } = style;
  return bedTile({
    seed,
    period: strataPeriod(style),
    bedThickness,
    blockWidth,
    section: [
      [0, 0.45],
      [1, -0.45],
    ],
    bedPush: mix(0.4, 0.1, disorder),
    outcropPush: 0.15,
    blockPush: mix(0.04, 0.4, disorder),
    twist: mix(0.08, 0.25, disorder),
    lean: 0,
    slant: 0.5 * disorder,
    wander: 0.15,
    cracks: 0.3,
    bends: 0.35,
  });
}
