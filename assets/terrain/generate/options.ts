import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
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

const OPTIONS = is.object<CanyonOptions>({
  seed: is.where('a 32-bit whole number', (seed) => seed === (Number(seed) | 0) || seed === Number(seed) >>> 0),
  size: is.integer({ min: 2 }),
  cellSize: is.number({ above: 0 }),
});

export function siteOf(call: string, options: CanyonOptions): Site {
  check(call, options, OPTIONS);
  const { seed = 1, size = 513, cellSize = 4 } = options;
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
