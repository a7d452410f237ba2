const numbers = Int32Array.from({ length: 2048 }, (_, index) => index);

/**
 * The milliseconds of a small job that never changes. A processor that shares its core or has lowered its clock runs
 * everything slower, in every frame, and only this can tell that from a slower game. A built-in function needs no
 * warm-up, and this one makes no garbage.
 */
export function timeYardstick(): number {
  const startMs = performance.now();
  numbers.sort();
  return performance.now() - startMs;
}
