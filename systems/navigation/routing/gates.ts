// A long edge between two floors has a step at every cell. A search uses only a few of them, its gates.
import type { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY, packCell } from '../grid/cell.js';
import { TILE_STEPS } from '../search/tiles/tile-layout.js';
import { Floor } from '../surface/floor.js';
import { layerOf, type Place } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { BORDER_CELLS } from '../surface/tiling.js';
import { mapOf } from '../surface/walker.js';
import { type Join, stepsOff } from './joins.js';

/** There is a gate for each stretch of about this many cells: of a tile's floor, and of the base floor. */
const GATE_CELLS = 32;
const BASE_GATE_CELLS = 11;

/** One step for each pair of regions in each stretch, so that the gates connect all that the steps do. */
export function gatesOf(surface: Surface, floor: Floor, radius: number): Join[] {
  const { regions } = layerOf(floor, radius);
  const stretchOf = (place: number): number => Math.floor((place - BORDER_CELLS) / GATE_CELLS);
  const groups = new Map<string, Join[]>();
  let run = 0;
  let last: Place | undefined;
  for (const step of stepsOff(surface, floor, radius)) {
    const [x, y, toX, toY] = [cellX(step.from.cell), cellY(step.from.cell), cellX(step.to.cell), cellY(step.to.cell)];
    const next = mapOf(surface, step.to.floor);
    // The regions beyond the tile change with edits far away, so there an unbroken run of cells stands for one.
    const isInTile = next instanceof Floor && next.tile === floor.tile;
    if (!isInTile) {
      const steps =
        last?.floor === step.to.floor ? Math.abs(toX - cellX(last.cell)) + Math.abs(toY - cellY(last.cell)) : 2;
      if (steps > 1) run++;
      last = step.to;
    }
    const beyond = isInTile ? layerOf(next, radius).regions.at(toX, toY) : run;
    const key = `${step.to.floor} ${beyond} ${regions.at(x, y)} ${stretchOf(x)} ${stretchOf(y)}`;
    const group = groups.get(key);
    if (group) group.push(step);
    else groups.set(key, [step]);
  }
  return Array.from(groups.values(), (group) => group[group.length >> 1]);
}

/** Packed cells in the middle of the open stretches along a side of one of the base floor's squares. */
export function gatesAlong(open: BitPlane, x: number, y: number, stepX: number, stepY: number): number[] {
  const gates: number[] = [];
  for (let along = 0, first = 0; along <= TILE_STEPS + 1; along++) {
    const isOpen = along <= TILE_STEPS && open.contains(x + along * stepX, y + along * stepY);
    if (isOpen && along - first < BASE_GATE_CELLS) continue;
    const middle = (first + along - 1) >> 1;
    if (along > first) gates.push(packCell(x + middle * stepX, y + middle * stepY));
    first = isOpen ? along : along + 1;
  }
  return gates;
}
