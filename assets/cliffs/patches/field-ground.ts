import { clamp } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import { type HeightField, indexOf } from '../../terrain/height-field.js';
import { reliefSteps } from '../methods.js';
import type { CliffStyle } from '../style/style.js';
import { FieldSlope } from './field-slope.js';
import type { Ground } from './ground.js';
import { patchMargin } from './patches.js';

const MIN_BLOCK_CELLS = 32;
const MAX_BLOCK_CELLS = 128;
const TILES_IN_BLOCK = 2;

/** Part of a field as ground, with the margin that makes the result inside it the same as for the whole field. */
interface FieldGround extends Ground {
  /** 1 for each triangle of the region itself, and 0 for those of the margin. */
  readonly inside: Uint8Array;
}

function spacingOf({ cellSize }: HeightField, step: number): number {
  return step * Math.sqrt(cellSize[0] * cellSize[1]);
}

function blockCells({ tileSize }: CliffStyle, spacing: number): number {
  let cells = MIN_BLOCK_CELLS;
  while (cells < MAX_BLOCK_CELLS && cells * spacing < TILES_IN_BLOCK * tileSize) cells *= 2;
  return cells;
}

/** How far from a point, in metres, its slope and its place in the mask are read. */
export function slopeReach(field: HeightField, { depth }: CliffStyle): number {
  return (2 * new FieldSlope(field, depth).radius + 1) * Math.max(...field.cellSize);
}

/** How far beyond a region, in metres, `fieldGround` reads. */
export function groundReach(field: HeightField, style: CliffStyle, step: number): number {
  const spacing = spacingOf(field, step);
  const needed = Math.max(blockCells(style, spacing), reliefSteps(style, spacing));
  const cells = step * (needed + patchMargin(style, spacing) + 1);
  return cells * Math.max(...field.cellSize) + slopeReach(field, style);
}

interface Axis {
  /** The columns or rows of the field that the window keeps. */
  readonly samples: readonly number[];
  readonly blocks: readonly number[];
  /** For each cell of the window, whether the region holds its centre. */
  readonly inside: readonly boolean[];
}

interface AxisOptions {
  readonly sampleCount: number;
  readonly cellSize: number;
  readonly step: number;
  readonly block: number;
  /** The cells that smoothing reaches across, and that a slab may. */
  readonly margin: number;
  readonly walk: number;
}

function windowAxis(
  low: number,
  high: number,
  { sampleCount, cellSize, step, block, margin, walk }: AxisOptions,
): Axis {
  const last = Math.ceil((sampleCount - 1) / step);
  const sampleOf = (line: number) => Math.min(line * step, sampleCount - 1);
  const lineNear = (metres: number) => {
    const line = clamp(Math.floor(metres / (cellSize * step)), 0, last - 1);
    return ((sampleOf(line) + sampleOf(line + 1)) * cellSize) / 2 < metres ? line + 1 : line;
  };
  const [from, to] = [lineNear(low), lineNear(high)];
  // Blocks straddle the round numbers that regions tend to end on, so they hold most of the ground that slabs reach.
  const blockOf = (line: number) => Math.floor(line / block + 0.5);
  const start = Math.max(0, Math.min(from - walk, (blockOf(from) - 0.5) * block) - margin);
  const end = Math.min(last, Math.max(to + walk, (blockOf(to) + 0.5) * block) + margin);
  const lines = Array.from({ length: from < to ? end - start + 1 : 0 }, (_, index) => start + index);
  return {
    samples: lines.map(sampleOf),
    blocks: lines.map((line) => blockOf(line) - blockOf(start)),
    inside: lines.map((line) => line >= from && line < to),
  };
}

function triangulate(positions: Float64Array, across: Axis, down: Axis): Pick<FieldGround, 'indices' | 'inside'> {
  const width = across.inside.length;
  const indices = new Uint32Array(2 * positions.length);
  const inside = new Uint8Array(indices.length / 3);
  let count = 0;
  const add = (a: number, b: number, c: number, isInside: boolean) => {
    if (Number.isNaN(positions[3 * a + 1] + positions[3 * b + 1] + positions[3 * c + 1])) return;
    indices[3 * count] = a;
    indices[3 * count + 1] = b;
    indices[3 * count + 2] = c;
    inside[count++] = Number(isInside);
  };
  for (let row = 0; row + 1 < down.inside.length; row++) {
    for (let column = 0; column + 1 < width; column++) {
      const corner = row * width + column;
      const isInside = across.inside[column] && down.inside[row];
      add(corner, corner + width, corner + 1, isInside);
      add(corner + 1, corner + width, corner + width + 1, isInside);
    }
  }
  return { indices: indices.subarray(0, 3 * count), inside: inside.subarray(0, count) };
}

/** Meshes every `step`th sample round a region. Slopes come from the full field, so a coarse level finds the same cliffs. */
export function fieldGround(field: HeightField, region: Region, style: CliffStyle, step: number): FieldGround {
  const spacing = spacingOf(field, step);
  const [cellX, cellZ] = field.cellSize;
  const shared = {
    step,
    block: blockCells(style, spacing),
    margin: patchMargin(style, spacing),
    walk: reliefSteps(style, spacing),
  };
  const across = windowAxis(region.minX, region.maxX, { ...shared, sampleCount: field.width, cellSize: cellX });
  const down = windowAxis(region.minZ, region.maxZ, { ...shared, sampleCount: field.height, cellSize: cellZ });
  const slope = new FieldSlope(field, style.depth);
  const width = across.samples.length;
  const blocks = new Int32Array(width * down.samples.length);
  const positions = new Float64Array(3 * blocks.length);
  const facings = new Float64Array(3 * blocks.length);
  for (let vertex = 0; vertex < blocks.length; vertex++) {
    const east = vertex % width;
    const south = Math.floor(vertex / width);
    const column = across.samples[east];
    const row = down.samples[south];
    positions[3 * vertex] = column * cellX;
    positions[3 * vertex + 1] = field.heights[indexOf(field, column, row)];
    positions[3 * vertex + 2] = row * cellZ;
    facings[3 * vertex] = -slope.alongX(column, row);
    facings[3 * vertex + 1] = 1;
    facings[3 * vertex + 2] = -slope.alongZ(column, row);
    blocks[vertex] = down.blocks[south] * width + across.blocks[east];
  }
  return { positions, facings, blocks, spacing, ...triangulate(positions, across, down) };
}
