export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
}

export const median = (values) => quantile(values, 0.5);

/**
 * The median milliseconds of each contender. They take turns, so that a busy spell slows all alike. `between` is awaited
 * after each turn, untimed.
 */
export async function race(contenders, { rounds = 30, warmUp = 10, between } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -warmUp; round < rounds; round++) {
    for (const [name, work] of Object.entries(contenders)) {
      const start = performance.now();
      await work();
      if (round >= 0) times[name].push(performance.now() - start);
      await between?.(name);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** Prints one figure, and whether it meets its target if it has one. A miss is reported, and fails nothing. */
export function report(label, value, unit, { atMost, atLeast } = {}) {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const bound = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  const verdict = (atMost ?? atLeast) === undefined ? '' : `  (${bound}: ${met ? 'met' : 'MISSED'})`;
  console.log(`${label.padEnd(64)} ${String(Number(value.toPrecision(3))).padStart(9)} ${unit}${verdict}`);
}
