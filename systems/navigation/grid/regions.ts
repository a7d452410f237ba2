import { type BitPlane, lowestBit } from './bit-plane.js';
import { type CellBox, grown } from './cell-box.js';

export const NO_REGION = -1;
export const TILE_SIDE = 32;
const PART_BITS = 10;
const PART_MASK = (1 << PART_BITS) - 1;
const SOUTHWARD = 1 << (2 * PART_BITS);

/** A square of cells, split into the parts that are connected inside it. */
interface Tile {
  partCount: number;
  /** Each open cell's part. A tile of one part needs none. */
  parts: Uint16Array | undefined;
  /** Pairs of a part here and one that it touches in the next tile east or south. */
  links: number[];
  /** The index of its first part among all tiles' parts. */
  firstPart: number;
}

/**
 * Labels for the connected areas of a grid. Without corner cutting, four neighbours connect whatever eight do.
 * An edit relabels only its own tiles, and the parts are joined anew only if the links between them have changed.
 */
export class Regions {
  readonly #tilesAcross: number;
  readonly #open: BitPlane;
  readonly #tiles: Tile[];
  readonly #unlabelled = new Int32Array(TILE_SIDE);
  readonly #flooded = new Int32Array(TILE_SIDE + 2);
  #regionOfPart = new Int32Array(0);

  constructor(open: BitPlane) {
    this.#open = open;
    this.#tilesAcross = Math.ceil(open.width / TILE_SIDE);
    const tilesDown = Math.ceil(open.height / TILE_SIDE);
    const createTile = (): Tile => ({ partCount: 0, parts: undefined, links: [], firstPart: 0 });
    this.#tiles = Array.from({ length: this.#tilesAcross * tilesDown }, createTile);
  }

  at(x: number, y: number): number {
    if (!this.#open.contains(x, y)) return NO_REGION;
    return this.#regionOfPart[this.#tileAt(x, y).firstPart + this.#partAt(x, y)];
  }

  /** The cells of one row of a tile that lie in a region, as bits. */
  rowIn(region: number, tileX: number, y: number): number {
    const { parts, firstPart } = this.#tileAt(tileX * TILE_SIDE, y);
    const open = this.#open.words[this.#open.wordOf(tileX, y)];
    if (!parts) return this.#regionOfPart[firstPart] === region ? open : 0;
    let row = 0;
    for (let rest = open; rest !== 0; rest &= rest - 1) {
      const part = parts[(y % TILE_SIDE) * TILE_SIDE + lowestBit(rest)];
      if (this.#regionOfPart[firstPart + part] === region) row |= rest & -rest;
    }
    return row;
  }

  tileHolds(region: number, tileX: number, tileY: number): boolean {
    const { firstPart, partCount } = this.#tiles[tileY * this.#tilesAcross + tileX];
    for (let part = 0; part < partCount; part++) if (this.#regionOfPart[firstPart + part] === region) return true;
    return false;
  }

  repair(boxes: readonly CellBox[]): void {
    let changed = false;
    for (const index of this.#tilesUnder(boxes, 0)) changed = this.#label(index) || changed;
    for (const index of this.#tilesUnder(boxes, TILE_SIDE)) changed = this.#link(index) || changed;
    if (changed) this.#join();
  }

  /** A tile holds its links to the east and south, so `reach` takes in those to the west and north. */
  #tilesUnder(boxes: readonly CellBox[], reach: number): Set<number> {
    const indices = new Set<number>();
    for (const box of boxes) {
      const { left, top } = grown(box, reach, this.#open);
      for (let tileY = top >> 5; tileY * TILE_SIDE < box.bottom; tileY++) {
        for (let tileX = left >> 5; tileX * TILE_SIDE < box.right; tileX++)
          indices.add(tileY * this.#tilesAcross + tileX);
      }
    }
    return indices;
  }

  #tileAt(x: number, y: number): Tile {
    return this.#tiles[(y >> 5) * this.#tilesAcross + (x >> 5)];
  }

  #partAt(x: number, y: number): number {
    const { parts } = this.#tileAt(x, y);
    return parts ? parts[(y & 31) * TILE_SIDE + (x & 31)] : 0;
  }

  /** Returns whether the number of parts has changed. */
  #label(index: number): boolean {
    const tile = this.#tiles[index];
    const open = this.#open;
    const unlabelled = this.#unlabelled;
    const top = Math.floor(index / this.#tilesAcross) * TILE_SIDE;
    for (let row = 0; row < TILE_SIDE; row++) {
      unlabelled[row] = top + row < open.height ? open.words[open.wordOf(index % this.#tilesAcross, top + row)] : 0;
    }
    const countBefore = tile.partCount;
    tile.partCount = 0;
    tile.parts = undefined;
    for (let row = 0; row < TILE_SIDE; row++) {
      while (unlabelled[row] !== 0) {
        this.#flood(row);
        this.#takePart(tile, row);
      }
    }
    return tile.partCount !== countBefore;
  }

  /** Floods from the first unlabelled cell of a row, a word at a time. `flooded` has a spare row at each end. */
  #flood(seedRow: number): void {
    const unlabelled = this.#unlabelled;
    const flooded = this.#flooded.fill(0);
    flooded[seedRow + 1] = spread(unlabelled[seedRow] & -unlabelled[seedRow], unlabelled[seedRow]);
    for (let row = seedRow + 1; row < TILE_SIDE; ) {
      const fresh = (flooded[row] | flooded[row + 2]) & unlabelled[row] & ~flooded[row + 1];
      if (fresh !== 0) flooded[row + 1] |= spread(fresh, unlabelled[row]);
      row += fresh !== 0 && row > seedRow ? -1 : 1;
    }
  }

  #takePart(tile: Tile, firstRow: number): void {
    const part = tile.partCount++;
    if (part === 1) tile.parts = new Uint16Array(TILE_SIDE * TILE_SIDE);
    for (let row = firstRow; row < TILE_SIDE; row++) {
      const cells = this.#flooded[row + 1];
      this.#unlabelled[row] &= ~cells;
      if (!tile.parts) continue;
      for (let rest = cells; rest !== 0; rest &= rest - 1) tile.parts[row * TILE_SIDE + lowestBit(rest)] = part;
    }
  }

  /** Returns whether the links have changed. */
  #link(index: number): boolean {
    const open = this.#open;
    const left = (index % this.#tilesAcross) * TILE_SIDE;
    const top = Math.floor(index / this.#tilesAcross) * TILE_SIDE;
    const links: number[] = [];
    const linkAcross = (x: number, y: number, nextX: number, nextY: number, side: number): void => {
      if (!open.contains(nextX, nextY) || !open.has(x, y)) return;
      const link = side | (this.#partAt(nextX, nextY) << PART_BITS) | this.#partAt(x, y);
      if (!links.includes(link)) links.push(link);
    };
    for (let along = 0; along < TILE_SIDE; along++) {
      linkAcross(left + TILE_SIDE - 1, top + along, left + TILE_SIDE, top + along, 0);
      linkAcross(left + along, top + TILE_SIDE - 1, left + along, top + TILE_SIDE, SOUTHWARD);
    }
    const tile = this.#tiles[index];
    const same = links.length === tile.links.length && links.every((link) => tile.links.includes(link));
    tile.links = links;
    return !same;
  }

  /** Union-find in which the lower index is always the root, so one pass in order flattens it. */
  #join(): void {
    let partCount = 0;
    for (const tile of this.#tiles) {
      tile.firstPart = partCount;
      partCount += tile.partCount;
    }
    const parents = new Int32Array(partCount);
    for (let part = 0; part < partCount; part++) parents[part] = part;
    this.#tiles.forEach(({ links, firstPart }, index) => {
      for (const link of links) {
        const next = this.#tiles[index + (link & SOUTHWARD ? this.#tilesAcross : 1)];
        const one = rootOf(parents, firstPart + (link & PART_MASK));
        const other = rootOf(parents, next.firstPart + ((link >> PART_BITS) & PART_MASK));
        parents[Math.max(one, other)] = Math.min(one, other);
      }
    });
    for (let part = 0; part < partCount; part++) parents[part] = parents[parents[part]];
    this.#regionOfPart = parents;
  }
}

/** Grows seeds both ways along their runs of open bits, doubling the stride each time (a Kogge-Stone fill). */
function spread(seeds: number, open: number): number {
  let filled = seeds;
  let upward = open;
  let downward = open;
  for (let stride = 1; stride < 32; stride *= 2) {
    filled |= (upward & (filled << stride)) | (downward & (filled >>> stride));
    upward &= upward << stride;
    downward &= downward >>> stride;
  }
  return filled;
}

function rootOf(parents: Int32Array, part: number): number {
  let at = part;
  while (parents[at] !== at) {
    parents[at] = parents[parents[at]];
    at = parents[at];
  }
  return at;
}
