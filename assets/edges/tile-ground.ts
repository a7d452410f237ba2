// One tile's heights: the map's where it has any, and elsewhere the distant land's, drawn to the map's own samples.
import type { Region, Vec2 } from '../../engine/math/types.js';
import { habitatReach } from '../biomes/habitat.js';
import { type HeightField, heightAt, indexOf } from '../terrain/height-field.js';
import type { DistantLand } from './distant-land.js';
import { EDGE_CELLS, EDGE_MARGIN, type EdgeAddress, edgeCellOf } from './layout.js';

/** The samples along a side of what a tile is given of the map. */
export const GIVEN_SIDE = EDGE_CELLS + 1 + 2 * EDGE_MARGIN;
/** What the distant land misses the map by is made up over this many cells. */
const JOIN_CELLS = 4;
/** Rules need positions that are not negative, so a tile's field begins this far before the map, or further. */
const SHIFT_METRES = 2 ** 19;

/** The map's heights on a tile's lattice, from `EDGE_MARGIN` samples before it. NaN where it has none. */
export function givenHeights(source: HeightField, cellSize: Vec2, { level, x, z }: EdgeAddress): Float32Array {
  const [stepX, stepZ] = edgeCellOf(cellSize, level);
  const [left, top] = [x, z].map((tile) => EDGE_CELLS * tile - EDGE_MARGIN);
  return new Float32Array(GIVEN_SIDE ** 2).map((_, at) => {
    const [pointX, pointZ] = [stepX * (left + (at % GIVEN_SIDE)), stepZ * (top + Math.floor(at / GIVEN_SIDE))];
    const [column, row] = [pointX / source.cellSize[0], pointZ / source.cellSize[1]];
    const isSample = Math.abs(column - Math.round(column)) + Math.abs(row - Math.round(row)) < 1e-6;
    const isOnMap = column > -0.5 && row > -0.5 && column < source.width - 0.5 && row < source.height - 0.5;
    // A sample beside a void has a height, though the triangle after it has none.
    if (isSample && isOnMap) return source.heights[indexOf(source, Math.round(column), Math.round(row))];
    return heightAt(source, pointX, pointZ);
  });
}

export class TileGround {
  /** It holds what the tile's rules read. Its positions are the world's, less `origin`. */
  readonly field: HeightField;
  readonly origin: Vec2;
  /** The tile's first sample in the field, and what it covers there. */
  readonly column: number;
  readonly row: number;
  readonly region: Region;
  readonly #given: Float32Array | null;

  constructor(land: DistantLand, mapCell: Vec2, address: EdgeAddress, given: Float32Array | null) {
    this.#given = given;
    const cellSize = edgeCellOf(mapCell, address.level);
    const [cellX, cellZ] = cellSize;
    // The same number of the map's cells at every level, so that all levels grow the same trees.
    const shift = 2 ** (Math.ceil(Math.log2(SHIFT_METRES / Math.min(...mapCell))) - address.level);
    this.origin = [-shift * cellX, -shift * cellZ];
    const [column, row] = [address.x, address.z].map((tile) => shift + EDGE_CELLS * tile);
    [this.column, this.row] = [column, row];
    const [minX, minZ] = [column * cellX, row * cellZ];
    this.region = { minX, minZ, maxX: minX + EDGE_CELLS * cellX, maxZ: minZ + EDGE_CELLS * cellZ };

    const apron = Math.ceil(habitatReach({ cellSize }) / Math.max(cellX, cellZ));
    const side = EDGE_CELLS + 1 + 2 * apron;
    const window = { column: column - apron, row: row - apron, columns: side, rows: side };
    this.field = { width: 4 * shift, height: 4 * shift, cellSize, window, heights: new Float32Array(side * side) };
    this.#fill(land.sampler(Math.max(cellX, cellZ)), apron);
  }

  /** The map's height at a sample, counted from the tile's first. NaN where it has none. */
  givenAt(across: number, down: number): number {
    return this.#given?.[(down + EDGE_MARGIN) * GIVEN_SIDE + across + EDGE_MARGIN] ?? Number.NaN;
  }

  heightAt(across: number, down: number): number {
    return this.field.heights[indexOf(this.field, this.column + across, this.row + down)];
  }

  /** Whether a sample has one of the map's heights, and some neighbour has none. */
  isRim(across: number, down: number): boolean {
    if (Number.isNaN(this.givenAt(across, down))) return false;
    for (let near = 0; near < 9; near++) {
      if (Number.isNaN(this.givenAt(across + (near % 3) - 1, down + Math.floor(near / 3) - 1))) return true;
    }
    return false;
  }

  #fill(landAt: (x: number, z: number) => number, apron: number): void {
    const { field, origin, column, row } = this;
    const [cellX, cellZ] = field.cellSize;
    const inventedAt = (across: number, down: number): number =>
      landAt(origin[0] + (column + across) * cellX, origin[1] + (row + down) * cellZ);
    const isGiven = (place: number, inset = 0): boolean =>
      place >= inset - EDGE_MARGIN && place <= EDGE_CELLS + EDGE_MARGIN - inset;
    const misses = new Map<number, number>();
    const missAt = (across: number, down: number): number => {
      const key = down * GIVEN_SIDE + across;
      if (!misses.has(key)) {
        const isRim = isGiven(across, 1) && isGiven(down, 1) && this.isRim(across, down);
        misses.set(key, isRim ? this.givenAt(across, down) - inventedAt(across, down) : Number.NaN);
      }
      return misses.get(key) as number;
    };
    // Further out, rules read only the nodes of their own lattice.
    const stride = Math.round(apron / (habitatReach({ cellSize: [1e3, 1e3] }) / 1e3));
    for (let down = -apron, at = 0; down <= EDGE_CELLS + apron; down++) {
      for (let across = -apron; across <= EDGE_CELLS + apron; across++, at++) {
        const isNear = isGiven(across) && isGiven(down);
        if (!isNear && (across % stride !== 0 || down % stride !== 0)) continue;
        const given = isNear ? this.givenAt(across, down) : Number.NaN;
        if (!Number.isNaN(given)) field.heights[at] = given;
        else field.heights[at] = inventedAt(across, down) + (isNear && this.#given ? joined(missAt, across, down) : 0);
      }
    }
  }
}

/** The mean of what is missed at the rim nearby, fading out with the distance to it. */
function joined(missAt: (across: number, down: number) => number, across: number, down: number): number {
  let sum = 0;
  let total = 0;
  let nearest = JOIN_CELLS;
  for (let south = 1 - JOIN_CELLS; south < JOIN_CELLS; south++) {
    for (let east = 1 - JOIN_CELLS; east < JOIN_CELLS; east++) {
      const miss = missAt(across + east, down + south);
      if (Number.isNaN(miss)) continue;
      const square = east * east + south * south;
      sum += miss / (square * square);
      total += 1 / (square * square);
      nearest = Math.min(nearest, Math.sqrt(square));
    }
  }
  return total > 0 ? (sum / total) * (1 - nearest / JOIN_CELLS) : 0;
}
