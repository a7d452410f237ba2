// Searches add whole numbers, so that equal lengths compare as equal. The ratio is a convergent of √2, off by 3e-10.
export const STRAIGHT_COST = 33461;
export const DIAGONAL_COST = 47321;

/** Scales an estimate by less than one unit, so that among equal totals the node nearest the goal goes first. */
export const TIE_BREAK = 1 + 2 ** -32;

/** The most that a route of straight and diagonal steps exceeds a straight line, which is at 22.5°. */
export const OCTILE_EXCESS = 1.0824;

// V8 folds a module's private constants into the code, but loads exported ones each time.
const STRAIGHT = STRAIGHT_COST;
const DIAGONAL_SAVING = 2 * STRAIGHT_COST - DIAGONAL_COST;

/** The cost of the shortest route over open ground. */
export function octile(runX: number, runY: number): number {
  const across = Math.abs(runX);
  const down = Math.abs(runY);
  return (Math.imul(across + down, STRAIGHT) - Math.imul(Math.min(across, down), DIAGONAL_SAVING)) | 0;
}

/** Like Math.sign, but it stays in integers. */
export function signOf(whole: number): number {
  return (whole >> 31) | ((0 - whole) >>> 31);
}
