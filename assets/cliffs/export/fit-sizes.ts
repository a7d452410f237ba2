import { boxOfBoxes, boxOfPositions } from '../../geometry/bounds.js';
import type { HeightField } from '../../terrain/height-field.js';
import { BUILT_IN_SETTINGS, type CliffStyleSpec, DEFAULT_STYLE, isStyleName } from '../style/schema.js';
import type { SurfacePart } from './write-glb.js';

/** The built-in sizes suit cells up to this many metres, and meshes from this many metres across. */
const LARGEST_CELL = 10;
const SMALLEST_MESH = 150;
/** The cell, in metres, that coarser maps are dressed in proportion to. */
const MIDDLING_CELL = 5;

function longestSide(parts: readonly SurfacePart[]): number {
  const { min, max } = boxOfBoxes(parts.map(({ mesh }) => boxOfPositions(mesh.positions)));
  return Math.max(...max.map((high, axis) => high - min[axis]));
}

function scaleFor(input: HeightField | readonly SurfacePart[]): number {
  if (!('heights' in input)) return Math.min(1, longestSide(input) / SMALLEST_MESH);
  const cell = Math.max(...input.cellSize);
  return cell > LARGEST_CELL && !input.shaping?.erosion ? cell / MIDDLING_CELL : 1;
}

/**
 * The built-in styles are sized for a mountainside. For a small prop or a coarse map, this gives a depth and a tile
 * size in proportion to it, for whichever of them the spec leaves open. A style file keeps its own.
 */
export function fitCliffSizes(
  input: HeightField | readonly SurfacePart[],
  spec: CliffStyleSpec,
): { depth?: number; tileSize?: number } {
  const name = spec.style ?? DEFAULT_STYLE;
  const scale = scaleFor(input);
  if (scale === 1 || !isStyleName(name)) return {};
  const open = (['depth', 'tileSize'] as const).filter((size) => spec[size] == null);
  return Object.fromEntries(open.map((size) => [size, Number((scale * BUILT_IN_SETTINGS[name][size]).toPrecision(2))]));
}
