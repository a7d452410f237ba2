import type { Region } from '../../../engine/math/types.js';
import type { HeightField } from '../height-field.js';
import { COMPASS_X, COMPASS_Z } from '../lattice.js';
import { overlaps, unionOf } from '../regions.js';
import type { Flood } from './flood.js';
import { keyOf } from './line.js';
import type { LakeSettings } from './plans.js';
import { type GroundFeature, type Lake, POINT } from './shaping.js';

const HECTARE = 10_000;
/** A survey cannot see the floor of a gorge, and shows a string of hollows. A lake has this share of its nodes clear of its shore. */
const LEAST_OPEN_SHARE = 0.3;
/** A lake lies at least this far below a plot in it or on its shore. */
const FREEBOARD_METRES = 0.5;

/** `margin` is how far a lake lies below the pass that it would spill over. It is lower if it would drown a plot. */
export function findLakes(
  field: HeightField,
  { filled }: Flood,
  settings: Required<LakeSettings>,
  margin: number,
  plots: readonly GroundFeature[],
): Lake[] {
  const { width, cellSize, heights } = field;
  const offsets = COMPASS_X.map((east, way) => east + COMPASS_Z[way] * width);
  const seen = new Uint8Array(heights.length);
  const lakes: Lake[] = [];
  const lowered = new Map<number, number>();
  for (let first = 0; first < heights.length; first++) {
    if (seen[first] || !(heights[first] < filled[first])) continue;
    const level = lowered.get(first) ?? filled[first] - margin;
    if (!(heights[first] < level)) continue;
    const nodes = [first];
    let [depth, open] = [0, 0];
    seen[first] = 1;
    for (const node of nodes) {
      const wet = offsets.map((offset) => node + offset).filter((near) => heights[near] < level);
      depth = Math.max(depth, level - heights[node]);
      if (wet.length === offsets.length) open++;
      for (const near of wet) if (!seen[near]) nodes.push(near);
      for (const near of wet) seen[near] = 1;
    }
    const isLarge = nodes.length * cellSize[0] * cellSize[1] >= settings.area * HECTARE;
    if (!isLarge || depth < settings.depth || open < LEAST_OPEN_SHARE * nodes.length) continue;
    const lake = lakeOver(field, nodes, level);
    const highest = highestBeside(lake, plots);
    if (level <= highest) lakes.push(lake);
    else {
      // It may part into several, so its nodes are looked at again.
      for (const node of nodes) lowered.set(node, highest);
      for (const node of nodes) seen[node] = 0;
      first--;
    }
  }
  return lakes;
}

/** The level that spares the highest of the plots that a lake would drown. Others may be out of it by then. */
function highestBeside({ level, region, strips }: Lake, plots: readonly GroundFeature[]): number {
  const touches = (plot: GroundFeature): boolean => {
    for (let at = 0; at < strips.length; at += 4) {
      const [minX, minZ, maxX, maxZ] = strips.subarray(at, at + 4);
      if (overlaps(plot.region, { minX, minZ, maxX, maxZ })) return true;
    }
    return false;
  };
  const limitOf = ({ points }: GroundFeature): number => points[POINT.y] - FREEBOARD_METRES;
  const drowned = plots.filter((plot) => limitOf(plot) < level && overlaps(plot.region, region) && touches(plot));
  return drowned.length > 0 ? drowned.map(limitOf).reduce((a, b) => Math.max(a, b)) : Infinity;
}

/** It covers every cell that has one of the nodes as a corner. */
function lakeOver({ width, cellSize }: HeightField, nodes: readonly number[], level: number): Lake {
  const cells = Int32Array.from(
    new Set(nodes.flatMap((node) => [node, node - 1, node - width, node - width - 1])),
  ).sort();
  const regions: Region[] = [];
  for (let first = 0, at = 1; at <= cells.length; at++) {
    if (cells[at] === cells[at - 1] + 1) continue;
    const [column, row] = [cells[first] % width, Math.floor(cells[first] / width)];
    const [minX, maxX] = [column * cellSize[0], (column + at - first) * cellSize[0]];
    regions.push({ minX, minZ: row * cellSize[1], maxX, maxZ: (row + 1) * cellSize[1] });
    first = at;
  }
  const strips = Float64Array.from(regions.flatMap(({ minX, minZ, maxX, maxZ }) => [minX, minZ, maxX, maxZ]));
  return { level, strips, region: regions.reduce(unionOf), key: keyOf(Math.round(256 * level), strips) };
}
