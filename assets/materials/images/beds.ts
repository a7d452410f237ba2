import { seededRandom } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';

/** One tone from -1 to 1 for each row, in beds of uneven thickness that average `meanRows`. */
export function bedTones(seed: number, rows: number, meanRows: number): Float32Array {
  const random = seededRandom(seed);
  const tones = new Float32Array(rows);
  for (let row = 0; row < rows; ) {
    const thickness = Math.ceil(meanRows * (0.2 + 3.2 * random() * random()));
    tones.fill(2 * random() - 1, row, row + thickness);
    row += thickness;
  }
  return tones;
}

/** The tone between rows. The beds repeat. */
export function toneAt(tones: Float32Array, row: number): number {
  const above = Math.floor(row);
  const last = tones.length - 1;
  return mix(tones[above & last], tones[(above + 1) & last], row - above);
}
