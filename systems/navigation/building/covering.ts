// Blocks the cells that solids and obstacles stand on.
import { intersectionOf } from '../../../assets/terrain/regions.js';
import type { Region } from '../../../engine/math/types.js';
import { areaOf, type CellBox } from '../grid/cell-box.js';
import { BLOCKED } from '../grid/nav-grid.js';
import { boundsOf, type Footprint, overlapsCell } from '../map/footprint.js';
import type { NavMap } from '../map/nav-map.js';
import type { Floor } from '../surface/floor.js';
import type { Solid } from './solid.js';
import { FLUSH_METRES } from './treads.js';

/** An obstacle's position may be its middle, so a floor above it counts as this much further away. */
const ABOVE_WEIGHT = 2;

/** A floor with its cells as they were built, before any obstacle. */
export interface BareFloor {
  readonly floor: Floor;
  readonly cells: Uint8Array;
}

/** Blocks those of the base floor's cells in a box on which a solid's bounds could be in an agent's way. */
export function coverBase(map: NavMap, box: CellBox, cells: Uint8Array, solids: Solid[], headroom: number): void {
  for (const solid of solids) {
    const { left, top, right, bottom } = map.cellsUnder(intersectionOf(solid.region, map.regionOf(box)));
    for (let row = Math.max(top, box.top); row < Math.min(bottom, box.bottom); row++) {
      for (let column = Math.max(left, box.left); column < Math.min(right, box.right); column++) {
        const at = (row - box.top) * (box.right - box.left) + column - box.left;
        if (cells[at] === BLOCKED) continue;
        let lowest = Infinity;
        let highest = -Infinity;
        for (let corner = 0; corner < 4; corner++) {
          const height = map.heightAt(map.x(column + (corner & 1)), map.z(row + (corner >> 1)), 0);
          lowest = Math.min(lowest, height);
          highest = Math.max(highest, height);
        }
        if (solid.top > lowest + FLUSH_METRES && solid.bottom < highest + headroom) cells[at] = BLOCKED;
      }
    }
  }
}

/** Draws a region of a tile's floors again. In each column, an obstacle blocks the floor that is nearest to it. */
export function coverFloors(tile: readonly BareFloor[], region: Region, obstacles: Iterable<Footprint>): void {
  for (const bare of tile) {
    const { floor } = bare;
    const box = floor.cellsUnder(region);
    if (areaOf(box) === 0) continue;
    const width = box.right - box.left;
    const cells = new Uint8Array(areaOf(box));
    for (let row = box.top; row < box.bottom; row++) {
      const start = row * floor.grid.width + box.left;
      cells.set(bare.cells.subarray(start, start + width), (row - box.top) * width);
    }
    for (const obstacle of obstacles) {
      const { left, top, right, bottom } = floor.cellsUnder(boundsOf(obstacle));
      // As with solids, what is thick enough to leave no gap blocks only the cells whose centres it covers.
      const isThick = thicknessOf(obstacle) >= Math.SQRT2 * floor.cellSize;
      for (let row = Math.max(top, box.top); row < Math.min(bottom, box.bottom); row++) {
        for (let column = Math.max(left, box.left); column < Math.min(right, box.right); column++) {
          const at = (row - box.top) * width + column - box.left;
          if (cells[at] === BLOCKED || !overlapsCell(obstacle, floor, column, row, isThick)) continue;
          if (isNearest(tile, bare, floor.x(column + 0.5), obstacle.y, floor.z(row + 0.5))) cells[at] = BLOCKED;
        }
      }
    }
    floor.grid.write(box, cells);
  }
}

function thicknessOf({ sideX, sideZ, depthX, depthZ }: Footprint): number {
  return 2 * Math.sqrt(Math.min(sideX * sideX + sideZ * sideZ, depthX * depthX + depthZ * depthZ));
}

function isNearest(tile: readonly BareFloor[], one: BareFloor, x: number, y: number, z: number): boolean {
  const distanceTo = ({ floor, cells }: BareFloor): number => {
    const cell = floor.cellAt(x, z);
    if (cell < 0 || cells[cell] === BLOCKED) return Infinity;
    return Math.max(y - floor.heights[cell], ABOVE_WEIGHT * (floor.heights[cell] - y));
  };
  return tile.every((other) => other === one || !(distanceTo(other) < distanceTo(one)));
}
