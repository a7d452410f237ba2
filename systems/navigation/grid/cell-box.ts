/** A rectangle of cells. It holds its left and top edges, and not its right and bottom edges. */
export interface CellBox {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** A grid's columns and rows. */
export interface GridSize {
  readonly width: number;
  readonly height: number;
}

export function wholeOf({ width, height }: GridSize): CellBox {
  return { left: 0, top: 0, right: width, bottom: height };
}

/** The box with a margin round it, cut to the grid. */
export function grown({ left, top, right, bottom }: CellBox, margin: number, { width, height }: GridSize): CellBox {
  return {
    left: Math.max(0, left - margin),
    top: Math.max(0, top - margin),
    right: Math.min(width, right + margin),
    bottom: Math.min(height, bottom + margin),
  };
}

export function areaOf({ left, top, right, bottom }: CellBox): number {
  return Math.max(0, right - left) * Math.max(0, bottom - top);
}
