// A RAW file does not say where its rows end, but ground does: each row runs on from the one before it.

const MOST_PROBES = 16_384;
/** Steps of this share of a range spread probes evenly over it, and fall in with no row length. */
const GOLDEN_SHARE = 0.6180339887498949;
/** A grid with a shorter side than this, or a longer shape, has too few rows or columns to tell by. */
const SHORTEST_SIDE = 8;
const LONGEST_SHAPE = 256;
/** Rows line up at a length if they are at most this share as rough as when they are slid along each other. */
const LINED_UP = 0.6;
/** How far they are slid, as shares of their length. */
const SLIDES = [0.15, 0.25, 0.4];
/** Another length beats the square's if it is at most this share as rough. */
const CLEARLY_SMOOTHER = 0.8;
/** Up to this share it is a draw, as on a plane or under noise, and a seam decides. */
const ABOUT_AS_SMOOTH = 1.1;
/** A row repeats itself if it changes by less than this share of the change from row to row. */
const REPEATS = 0.5;
/** Where one row ends and the next starts, the step is at least this many times the usual one. */
const SEAM = 3;

/** A file's samples in order. A void, and whatever lies past the end, is NaN. */
export interface Samples {
  readonly length: number;
  at(index: number): number;
}

/** For a square number of samples: the length of their rows, if they show it to be other than the square's. */
export function oblongRowLength(values: Samples): number | undefined {
  const side = Math.sqrt(values.length);
  const linedUp = rowLengthsOf(values.length).filter((length) => linesUp(values, length));
  const [best] = linedUp.sort((a, b) => roughness(values, a) - roughness(values, b));
  if (!best) return undefined;
  const length = shortestAsSmooth(values, best, linedUp);
  // Several rows of a square line up as well as one does.
  if (length % side === 0 && (length === side || linedUp.includes(side))) return undefined;
  if (isPattern(values, length, side)) return undefined;
  const isSmoother = roughness(values, length) < CLEARLY_SMOOTHER * roughness(values, side);
  const isDraw = roughness(values, length) <= ABOUT_AS_SMOOTH * roughness(values, side);
  return isSmoother || (isDraw && hasSeams(values, length, side)) ? length : undefined;
}

function rowLengthsOf(count: number): number[] {
  const lengths: number[] = [];
  for (let length = SHORTEST_SIDE; length * length <= count; length++) {
    const other = count / length;
    if (Number.isInteger(other) && other <= LONGEST_SHAPE * length) lengths.push(...new Set([length, other]));
  }
  return lengths;
}

function shortestAsSmooth(values: Samples, best: number, lengths: readonly number[]): number {
  const bound = ABOUT_AS_SMOOTH * roughness(values, best);
  return Math.min(...lengths.filter((length) => best % length === 0 && roughness(values, length) <= bound));
}

/** The mean of a measure over up to `MOST_PROBES` of the numbers below `count`. It skips NaN. */
function meanOver(count: number, measure: (at: number) => number): number {
  let sum = 0;
  let taken = 0;
  for (let probe = 0; probe < Math.min(count, MOST_PROBES); probe++) {
    const value = measure(count <= MOST_PROBES ? probe : Math.floor(((probe * GOLDEN_SHARE) % 1) * count));
    if (Number.isNaN(value)) continue;
    sum += value;
    taken++;
  }
  return sum / taken;
}

/** The mean second difference down the columns, if rows have this length. */
function bending(values: Samples, length: number): number {
  return meanOver(values.length - 2 * length, (at) =>
    Math.abs(values.at(at) - 2 * values.at(at + length) + values.at(at + 2 * length)),
  );
}

/** With the mean slope down the columns, which tells one row from two under noise. */
function roughness(values: Samples, length: number): number {
  const slope = meanOver(values.length - length, (at) => Math.abs(values.at(at) - values.at(at + length)));
  return slope + bending(values, length) / 2;
}

function linesUp(values: Samples, length: number): boolean {
  const slid = (way: number): number =>
    meanOver(SLIDES.length, (slide) => bending(values, length + way * Math.round(SLIDES[slide] * length)));
  return bending(values, length) < LINED_UP * Math.min(slid(-1), slid(1));
}

/** Whether each row of the square repeats itself, as in a chequer, a wave or one tile laid several times. */
function isPattern(values: Samples, length: number, side: number): boolean {
  const change = (period: number, withinRow: boolean): number =>
    meanOver(values.length, (at) =>
      (at % side) + period < side === withinRow ? Math.abs(values.at(at + period) - values.at(at)) : Number.NaN,
    );
  // True rows of this length would change as much from one to the next wherever the square's rows end.
  if (change(length, true) < REPEATS * change(length, false)) return true;
  for (let period = 1; period <= side / 2; period++) if (change(period, true) === 0) return period > 1;
  return false;
}

/** Whether rows of this length end in a step, where those of the square would not end. */
function hasSeams(values: Samples, length: number, side: number): boolean {
  const stepBefore = (at: number): number =>
    at % side === 0 ? Number.NaN : Math.abs(values.at(at) - values.at(at - 1));
  return (
    meanOver(values.length / length, (row) => stepBefore(row * length)) > SEAM * meanOver(values.length, stepBefore)
  );
}
