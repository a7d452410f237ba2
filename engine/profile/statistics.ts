/** The cost of one thing in each frame. A frame in which it did not run counts as 0. */
export interface Timing {
  readonly name: string;
  readonly meanMs: number;
  /** A tenth of frames are this quick. Other programs only ever add time, so it is the figure that they disturb least. */
  readonly p10Ms: number;
  readonly medianMs: number;
  readonly p99Ms: number;
  readonly worstMs: number;
  /** The standard error of the mean, which says how far the mean can be trusted. */
  readonly errorMs: number;
  /** For systems: the same without the time in which other threads had the core. Budgets and baselines go by it. */
  readonly unstarved?: Timing;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: Float64Array): number {
  return sum(values) / Math.max(1, values.length);
}

/** The nearest-rank quantile, so the result is always a value that was measured. */
export function quantileOfSorted(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? 0;
}

export function summarise(name: string, milliseconds: Float64Array): Timing {
  const sorted = milliseconds.toSorted();
  const meanMs = mean(sorted);
  const variance = mean(sorted.map((value) => (value - meanMs) ** 2));
  return {
    name,
    meanMs,
    p10Ms: quantileOfSorted(sorted, 0.1),
    medianMs: quantileOfSorted(sorted, 0.5),
    p99Ms: quantileOfSorted(sorted, 0.99),
    worstMs: quantileOfSorted(sorted, 1),
    errorMs: Math.sqrt(variance / Math.max(1, sorted.length - 1)),
  };
}
