import type { Vec3 } from '../../../engine/math/types.js';
import { BLOCKED } from '../grid/nav-grid.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, CELL, Floor } from '../surface/floor.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';

/** How much of the floors round a goal is laid flat, in cells along a side. */
const SIDE_CELLS = 256;
const SIDES = [1, -1, SIDE_CELLS, -SIDE_CELLS];

/** One flat map of the ground round a goal: the base floor or, in a tile, the floors that join the goal's. */
export function groundRound(surface: Surface, [x, y, z]: Vec3, radius: number): NavMap {
  const floor = surface.floorAt(x, y, z, radius);
  return floor === BASE_FLOOR ? surface.base : flatten(surface, floor, [x, y, z], radius);
}

/** Where floors lie over each other, it has the one that a flood from the goal comes to first. */
function flatten(surface: Surface, floor: number, [x, y, z]: Vec3, radius: number): Floor {
  const map = mapOf(surface, floor);
  const { cellSize } = map;
  const half = SIDE_CELLS / 2;
  const [originX, originZ] = [map.x(Math.floor(map.column(x)) - half), map.z(Math.floor(map.row(z)) - half)];
  const cells = new Uint8Array(SIDE_CELLS * SIDE_CELLS).fill(BLOCKED);
  const heights = new Float32Array(cells.length).fill(Number.NaN);
  const floors = new Int32Array(cells.length);
  const front = [half * SIDE_CELLS + half];
  [cells[front[0]], heights[front[0]], floors[front[0]]] = [Number(map.isOpen(x, z)), map.heightAt(x, z, y), floor];
  for (const cell of front) {
    for (const side of SIDES) {
      const next = cell + side;
      const [column, row] = [next % SIDE_CELLS, Math.floor(next / SIDE_CELLS)];
      if (column === 0 || row === 0 || row >= SIDE_CELLS || cells[next] !== BLOCKED) continue;
      const [atX, atZ] = [originX + (column + 0.5) * cellSize, originZ + (row + 0.5) * cellSize];
      if (!mapOf(surface, floors[cell]).isOpen(atX, atZ)) continue;
      floors[next] = surface.floorAfter(floors[cell], atX, atZ, radius);
      heights[next] = mapOf(surface, floors[next]).heightAt(atX, atZ, heights[cell]);
      cells[next] = 1;
      front.push(next);
    }
  }
  const flags = new Uint8Array(cells.length).fill(CELL.own);
  const size = { width: SIDE_CELLS, height: SIDE_CELLS };
  return new Floor({ ...size, cells, heights, flags, cellSize, origin: [originX, originZ], id: floor, tile: 0 });
}
