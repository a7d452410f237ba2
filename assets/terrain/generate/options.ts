import { ScarpError } from '../../../engine/errors.js';

/** Which canyon to generate, and at what size. */
export interface CanyonOptions {
  /** A 32-bit whole number. Default: 1. */
  readonly seed?: number;
  /** Samples along each side. Default: 513. */
  readonly size?: number;
  /** Metres between samples. Landforms keep their size in metres, so a wider map holds more of them. Default: 4. */
  readonly cellSize?: number;
}

/** Checked options, with their defaults filled in. */
export interface Site extends Required<CanyonOptions> {
  /** Metres along each side. */
  readonly extent: number;
}

const MAX_SIZE = 16_385;
const MAX_EXTENT_METRES = 65_536;

export function siteOf({ seed = 1, size = 513, cellSize = 4 }: CanyonOptions): Site {
  if (seed !== (seed | 0) && seed !== seed >>> 0) {
    throw new ScarpError('bad-usage', `A terrain's seed must be a 32-bit whole number, not ${seed}.`);
  }
  if (!Number.isInteger(size) || size < 2) {
    throw new ScarpError('bad-usage', `A terrain's size must be a whole number of samples, at least 2, not ${size}.`);
  }
  if (!(cellSize > 0)) {
    throw new ScarpError('bad-usage', `A terrain's cellSize must be more than 0 metres, not ${cellSize}.`);
  }
  const extent = (size - 1) * cellSize;
  if (size > MAX_SIZE || extent > MAX_EXTENT_METRES) {
    throw new ScarpError(
      'limit',
      `A generated terrain has at most ${MAX_SIZE} samples and ${MAX_EXTENT_METRES} m to a side, ` +
        `not ${size} samples and ${extent} m. Lower size or cellSize.`,
    );
  }
  return { seed, size, cellSize, extent };
}
