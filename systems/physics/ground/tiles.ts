import type * as Rapier from '@dimforge/rapier3d-compat';
import { overlaps } from '../../../assets/terrain/regions.js';
import type { GroundQueries } from '../../../components/ground.js';
import type { Region, Vec2 } from '../../../engine/math/types.js';
import type { Mover } from '../mover.js';
import type { Space } from '../space.js';
import { Block, isSameRegion } from './block.js';
import { Tile } from './tile.js';

/** A tile that no body is near is kept for this many frames, since bodies often come back. */
const KEEP_FRAMES = 120;
/** Streaming tests its chunks against every region that is held, so those of the tiles in such a square are joined. */
const BLOCK_METRES = 128;
/** How many blocks are asked for new chunks in a frame, besides those with a body that is awake. */
const QUIET_BLOCKS_PER_FRAME = 2;

/** The tiles that a body wants. */
interface Claim {
  /** Their first and last column and row. */
  readonly range: Region;
  readonly space: Space;
  readonly tiles: readonly Tile[];
  readonly blocks: readonly Block[];
}

/** One number for a pair of whole numbers, each within some thirty million of zero. */
function keyOf(column: number, row: number): number {
  return row * 2 ** 26 + column;
}

function blockKeyOf({ inputs }: Tile): number {
  return keyOf(Math.floor(inputs.minX / BLOCK_METRES), Math.floor(inputs.minZ / BLOCK_METRES));
}

/** The tiles of one grid, and who wants each. It takes time only for the claims that change and the tiles that are due. */
export class Tiles {
  /** The width and depth of each. */
  readonly size: Vec2;
  /** The wanted tiles that are not built, or may be out of date. */
  readonly due = new Set<Tile>();
  /** Those that have become solid, until whoever tells their users takes them. */
  readonly ready: Tile[] = [];
  triangles = 0;
  readonly #rapier: typeof Rapier;
  readonly #ground: GroundQueries;
  readonly #tiles = new Map<number, Tile>();
  readonly #claims = new Map<Mover, Claim>();
  /** The tiles that nothing wants, each with the frame since which that is so, oldest first. */
  readonly #unwanted = new Map<Tile, number>();
  readonly #blocks = new Map<number, Block>();
  /** The keys of the blocks that have gained or lost a tile. */
  readonly #reshaped = new Set<number>();
  readonly #watched = new Set<Block>();
  #quiet = this.#blocks.values();
  #frame = 0;

  constructor(rapier: typeof Rapier, ground: GroundQueries, size: Vec2) {
    this.#rapier = rapier;
    this.#ground = ground;
    this.size = size;
  }

  /** Has the tiles of a range of columns and rows made solid in a body's space, in place of those that it had. */
  claim(mover: Mover, range: Region): void {
    const known = this.#claims.get(mover);
    if (known?.space === mover.space && isSameRegion(range, known.range)) return;
    const tiles: Tile[] = [];
    for (let row = range.minZ; row <= range.maxZ; row++) {
      for (let column = range.minX; column <= range.maxX; column++) tiles.push(this.#tileAt(column, row));
    }
    // The new come first, so that a tile which is in both keeps its colliders, and its contacts.
    for (const tile of tiles) tile.countIn(mover.space, 1);
    const blocks = new Set(tiles.map((tile) => this.#want(tile, mover)));
    if (known) this.#giveUp(mover, known, new Set(tiles));
    this.#claims.set(mover, { range, space: mover.space, tiles, blocks: [...blocks] });
  }

  release(mover: Mover): void {
    const known = this.#claims.get(mover);
    if (known) this.#giveUp(mover, known, new Set());
    this.#claims.delete(mover);
  }

  /** Has the chunks round a body looked at in this frame. */
  watch(mover: Mover): void {
    for (const block of this.#claims.get(mover)?.blocks ?? []) this.#watched.add(block);
  }

  watchAll(): void {
    for (const block of this.#blocks.values()) this.#watched.add(block);
  }

  isSolid({ minX, minZ, maxX, maxZ }: Region): boolean {
    for (let row = minZ; row <= maxZ; row++) {
      for (let column = minX; column <= maxX; column++) if (!this.#tiles.get(keyOf(column, row))?.solid) return false;
    }
    return true;
  }

  isAnySolid({ minX, minZ, maxX, maxZ }: Region): boolean {
    for (let row = minZ; row <= maxZ; row++) {
      for (let column = minX; column <= maxX; column++) if (this.#tiles.get(keyOf(column, row))?.solid) return true;
    }
    return false;
  }

  sculpt(region: Region): void {
    for (const tile of this.#tiles.values()) {
      if (!overlaps(region, tile.region)) continue;
      tile.sculpted = true;
      if (tile.users.size > 0) this.due.add(tile);
    }
  }

  /** Frees the tiles that have long been unwanted, and holds the chunks of those that are wanted. */
  nextFrame(): void {
    this.#frame++;
    for (const [tile, since] of this.#unwanted) {
      if (this.#frame - since < KEEP_FRAMES) break;
      this.#drop(tile);
    }
    this.#hold();
    for (let count = 0; count < QUIET_BLOCKS_PER_FRAME; count++) {
      const { value: block } = this.#quiet.next();
      if (block) this.#watched.add(block);
      else this.#quiet = this.#blocks.values();
    }
  }

  /** Starts the builds that are due, and lists the tiles that have one. */
  unfinished(): Tile[] {
    for (const block of this.#watched) {
      if (block.chunksChanged(this.#ground)) for (const tile of block.tiles) this.due.add(tile);
      this.#watched.delete(block);
    }
    const building: Tile[] = [];
    for (const tile of this.due) {
      this.count(tile, () => tile.refresh(this.#ground));
      if (tile.building) building.push(tile);
      else if (tile.solid && !tile.sculpted) this.due.delete(tile);
    }
    return building;
  }

  /** Keeps `triangles` and `ready` right through some work on a tile. */
  count<Result>(tile: Tile, work: () => Result): Result {
    const { triangles, solid } = tile;
    const result = work();
    this.triangles += tile.triangles - triangles;
    if (tile.solid && !solid) this.ready.push(tile);
    return result;
  }

  free(): void {
    for (const mover of this.#claims.keys()) this.release(mover);
    for (const tile of this.#tiles.values()) this.#drop(tile);
    this.#hold();
  }

  #tileAt(column: number, row: number): Tile {
    const known = this.#tiles.get(keyOf(column, row));
    if (known) return known;
    const [width, depth] = this.size;
    const region = { minX: column * width, minZ: row * depth, maxX: (column + 1) * width, maxZ: (row + 1) * depth };
    const tile = new Tile(this.#rapier, region);
    this.#tiles.set(keyOf(column, row), tile);
    return tile;
  }

  /** Returns the tile's block. */
  #want(tile: Tile, mover: Mover): Block {
    const key = blockKeyOf(tile);
    const block = this.#blocks.get(key) ?? new Block();
    if (tile.users.size === 0) {
      this.#blocks.set(key, block);
      block.tiles.add(tile);
      this.#reshaped.add(key);
      this.#unwanted.delete(tile);
      this.due.add(tile);
    }
    tile.users.add(mover);
    return block;
  }

  #giveUp(mover: Mover, { tiles, space }: Claim, kept: ReadonlySet<Tile>): void {
    for (const tile of tiles) {
      tile.countIn(space, -1);
      if (kept.has(tile)) continue;
      tile.users.delete(mover);
      if (tile.users.size > 0) continue;
      this.#blocks.get(blockKeyOf(tile))?.tiles.delete(tile);
      this.#reshaped.add(blockKeyOf(tile));
      this.#unwanted.set(tile, this.#frame);
      this.due.delete(tile);
    }
  }

  #hold(): void {
    for (const key of this.#reshaped) {
      const block = this.#blocks.get(key) as Block;
      block.hold(this.#ground);
      if (block.tiles.size === 0) this.#blocks.delete(key);
      this.#reshaped.delete(key);
    }
  }

  #drop(tile: Tile): void {
    const { minX, minZ } = tile.region;
    this.count(tile, () => tile.free());
    this.#unwanted.delete(tile);
    this.#tiles.delete(keyOf(Math.round(minX / this.size[0]), Math.round(minZ / this.size[1])));
  }
}
