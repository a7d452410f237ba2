// A skirt hangs from a chunk's edge to below the same edge at every other level, so any two levels meet.
import type { HeightField } from '../../terrain/height-field.js';
import { coarseSampleAt, type Lattice } from '../../terrain/lattice.js';
import type { SampleWindow } from '../../terrain/window.js';
import { type ChunkGrid, MESH_CELLS } from '../grid.js';

/** How much lower a skirt goes than it must, in lattice spacings. It covers rounding, and an edit half applied. */
const MARGIN_SPACINGS = 0.25;

/** One edge of a lattice, in the order that makes its skirt face outwards. */
export interface Skirt {
  /** Indices into the lattice's heights. */
  readonly vertices: readonly number[];
  /** The height of the skirt's foot below each. */
  readonly feet: readonly number[];
}

/** A column or row of the field. */
interface Line {
  readonly index: number;
  /** The last position along it. */
  readonly end: number;
  sampleAt(position: number, stride: number): number;
}

/** The height of a line at a position, as a lattice of some stride draws it. */
function profileAt(line: Line, position: number, stride: number): number {
  const before = position - (position % stride);
  const after = Math.min(before + stride, line.end);
  const first = line.sampleAt(before, stride);
  return position === before
    ? first
    : first + ((line.sampleAt(after, stride) - first) * (position - before)) / (after - before);
}

/** The lowest that any level draws a line within the two segments of `stride` that meet at a position. */
function lowestNear(line: Line, position: number, stride: number): number {
  let lowest = Infinity;
  const consider = (height: number): void => {
    if (height < lowest) lowest = height;
  };
  for (let finer = 1; finer < stride; finer *= 2) {
    const first = Math.max(0, Math.ceil(position / stride) * stride - stride);
    for (let at = first; at < position + stride + finer; at += finer) {
      consider(line.sampleAt(Math.min(at, line.end), finer));
    }
  }
  consider(line.sampleAt(position, stride));
  for (let coarser = 2 * stride; line.index % (coarser * MESH_CELLS) === 0; coarser *= 2) {
    consider(profileAt(line, position, coarser));
  }
  return lowest;
}

function lineOf(field: HeightField, index: number, isRow: boolean): Line {
  const sampleAt: Line['sampleAt'] = (position, step) =>
    isRow ? coarseSampleAt(field, position, index, step) : coarseSampleAt(field, index, position, step);
  return { index, end: (isRow ? field.width : field.height) - 1, sampleAt };
}

/** The lowest that a field's own levels draw a point, in cells, on the edge of a chunk. Infinity if no such edge is there. */
export function lowestOnLine(field: HeightField, across: number, down: number): number {
  const lowestAlong = (index: number, position: number, isRow: boolean): number => {
    if (index === 0 || index % (MESH_CELLS / 2) !== 0) return Infinity;
    const line = lineOf(field, index, isRow);
    return Math.min(lowestNear(line, Math.floor(position), 1), lowestNear(line, Math.ceil(position), 1));
  };
  return Math.min(lowestAlong(down, across, true), lowestAlong(across, down, false));
}

/** The skirts of a lattice. The map's own edges have none. `lowestAt` takes the place of the field's own levels. */
export function skirtsOf(
  field: HeightField,
  { stride, columns, rows }: Lattice,
  lowestAt?: (column: number, row: number) => number,
): Skirt[] {
  const margin = MARGIN_SPACINGS * stride * Math.min(...field.cellSize);
  const skirts: Skirt[] = [];
  const hang = (index: number, isRow: boolean, vertices: number[], reversed: boolean): void => {
    const line = lineOf(field, index, isRow);
    const feet = (isRow ? columns : rows).map((position) => {
      const given = isRow ? lowestAt?.(position, index) : lowestAt?.(index, position);
      return (given ?? lowestNear(line, position, stride)) - margin;
    });
    skirts.push(reversed ? { vertices: vertices.reverse(), feet: feet.reverse() } : { vertices, feet });
  };
  for (const down of [0, rows.length - 1]) {
    const index = rows[down];
    if (index === 0 || index === field.height - 1) continue;
    const vertices = columns.map((_, across) => down * columns.length + across);
    hang(index, true, vertices, down > 0);
  }
  for (const across of [0, columns.length - 1]) {
    const index = columns[across];
    if (index === 0 || index === field.width - 1) continue;
    const vertices = rows.map((_, down) => down * columns.length + across);
    hang(index, false, vertices, across === 0);
  }
  return skirts;
}

/** The cells beyond a window that its skirts depend on: they follow the coarsest lattice that shares one of its edges. */
export function skirtReachCells({ width, height }: ChunkGrid, { column, row, columns, rows }: SampleWindow): number {
  const lines = [
    ...[column, column + columns - 1].filter((line) => line < width - 1),
    ...[row, row + rows - 1].filter((line) => line < height - 1),
  ];
  // A number's lowest set bit is the largest power of two that divides it.
  const coarsestStride = Math.max(0, ...lines.map((line) => line & -line)) / MESH_CELLS;
  // A void looks half a stride further for its height.
  return Math.ceil(1.5 * coarsestStride);
}
