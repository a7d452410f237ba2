// Reads lines as exporters write them, without making a string of each word. Whatever is unusual or wrong is declined,
// and is then read, or refused, as a `Statement`.
import { MAX_EXACT_DIGITS, parseDecimal } from '../../word-scanner.js';
import type { Lines } from './statements.js';

/** Stands for a UV or a normal that a corner does not name. */
export const ABSENT = -1;

const SPACE = 0x20;
const MINUS = 0x2d;
const POINT = 0x2e;
const SLASH = 0x2f;
const ZERO = 0x30;

/** Reads the numbers after the first `skip` characters into `numbers`. Returns how many there were, or 0 to decline. */
export function readPlainNumbers({ text, start, end }: Lines, skip: number, numbers: Float64Array): number {
  let count = 0;
  for (let at = start + skip; at < end; at++) {
    if (text.charCodeAt(at) === SPACE) continue;
    if (count === numbers.length) return 0;
    const first = at;
    const negative = text.charCodeAt(at) === MINUS;
    let whole = 0;
    let digits = 0;
    let divisor = 0;
    let plain = true;
    for (at += Number(negative); at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        whole = 10 * whole + (code - ZERO);
        divisor *= 10;
        digits++;
      } else if (code === SPACE) break;
      else if (code === POINT && divisor === 0) divisor = 1;
      else plain = false;
    }
    if (plain && digits > 0 && digits <= MAX_EXACT_DIGITS)
      numbers[count] = (negative ? -whole : whole) / (divisor || 1);
    else numbers[count] = parseDecimal(text.slice(first, at)) ?? Number.NaN;
    if (!Number.isFinite(Math.fround(numbers[count++]))) return 0;
  }
  return count;
}

/**
 * Adds a face's corners to `corners`, given how many positions, UVs and normals there are so far. Returns false to
 * decline, and may have added some by then.
 */
export function readPlainCorners({ text, start, end }: Lines, counts: readonly number[], corners: number[]): boolean {
  for (let at = start + 2; at < end; at++) {
    if (text.charCodeAt(at) === SPACE) continue;
    for (let list = 0; list < 3; list++) {
      if (list > 0 && at < end && text.charCodeAt(at) === SLASH) at++;
      else if (list > 0) {
        corners.push(ABSENT);
        continue;
      }
      const first = at;
      const negative = at < end && text.charCodeAt(at) === MINUS;
      let written = 0;
      for (at += Number(negative); at < end; at++) {
        const digit = text.charCodeAt(at) - ZERO;
        if (digit < 0 || digit > 9) break;
        written = 10 * written + digit;
      }
      const index = negative ? counts[list] - written : written - 1;
      if (list > 0 && at === first) corners.push(ABSENT);
      else if (written === 0 || index < 0 || at - first > MAX_EXACT_DIGITS) return false;
      else corners.push(index);
    }
    if (at < end && text.charCodeAt(at) !== SPACE) return false;
  }
  return true;
}
