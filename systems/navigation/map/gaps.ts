// A paged world's map leaves out the columns and rows between its parts, so distant parts fit in one small grid.

/** One blocked column or row, which also stands for the `skipped` that follow it in the world. */
export interface Gap {
  readonly at: number;
  readonly skipped: number;
}

/** Cells from `first` up to `end`, which is not among them. */
export type Span = readonly [first: number, end: number];

/** Lays spans of the world's cells side by side, in `cells` of a grid that starts at the world's cell `first`. */
export function packSpans(spans: readonly Span[]): { first: number; cells: number; gaps: Gap[] } {
  const sorted = [...spans].sort(([a], [b]) => a - b);
  const [[first]] = sorted;
  const gaps: Gap[] = [];
  let [reached, leftOut] = [first, 0];
  for (const [start, end] of sorted) {
    const skipped = start - reached - 1;
    if (skipped > 0) {
      gaps.push({ at: reached - first - leftOut, skipped });
      leftOut += skipped;
    }
    reached = Math.max(reached, end);
  }
  return { first, cells: reached - first - leftOut, gaps };
}

/** From a distance in the world's cells to a place in the grid. */
export function withoutGaps(gaps: readonly Gap[], cells: number): number {
  let place = cells;
  for (const { at, skipped } of gaps) if (place >= at + 1) place = Math.max(at + 0.5, place - skipped);
  return place;
}

/** How many of the world's cells are left out before a place in the grid. */
export function skippedBefore(gaps: readonly Gap[], place: number): number {
  let cells = 0;
  for (const { at, skipped } of gaps) if (place >= at + 1) cells += skipped;
  return cells;
}
