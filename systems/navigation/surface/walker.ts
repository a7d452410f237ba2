import { Disc } from '../grid/disc.js';
import { isClear, Sweep } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, CELL, type Floor, NO_FLOOR } from './floor.js';
import { Passers } from './passers.js';
import { POST_SIGHT_METRES } from './posts.js';
import { LONGEST_SIDESTEP_METRES, Sidestep } from './sidestep.js';
import type { Surface } from './surface.js';

/** A move is made in pieces of at most this many of a tile's cells, so that none outruns a floor's border. */
const STRIDE_CELLS = 1.5;
/** A line of sight that ends this far above or below a point has come to another floor. */
export const OTHER_FLOOR_METRES = 0.9;
const PAST_EDGE_METRES = 1e-6;

/** A disc that moves and looks across the joins between floors. It is in metres, and takes fields, since arguments would be boxed. */
export class Walker {
  floor = BASE_FLOOR;
  x = 0;
  z = 0;
  radius = 0;
  /** The move that `slide` makes, and how far what it met pushed it from that. */
  runX = 0;
  runZ = 0;
  pushedX = 0;
  pushedZ = 0;
  /** Where `sees` looks. The y is NaN on the terrain where that is the only floor. */
  toX = 0;
  toY = Number.NaN;
  toZ = 0;
  /** Whether `sees` looks along a route, which ignores posts and must end at `toY`. A move of its own may end on any floor. */
  isOnRoute = false;
  /** False leaves out posts and passers, as a search must, to answer the same on any thread. */
  meetsAll = true;
  readonly #sidestep = new Sidestep();
  readonly #passers = new Passers();
  readonly #disc = new Disc();
  readonly #sweep = new Sweep();

  /** Changes `floor`, `x` and `z`. */
  slide(surface: Surface): void {
    const disc = this.#disc;
    const move = this.#passers;
    move.runX = this.runX;
    move.runZ = this.runZ;
    if (surface.passers.length > 0 && this.meetsAll) move.bend(surface, this);
    const { runX, runZ } = move;
    const longest = Math.max(Math.abs(runX), Math.abs(runZ));
    const step = this.#sidestep;
    const posts = this.meetsAll ? surface.posts : undefined;
    let pieces = posts ? Math.floor((Math.SQRT2 * longest) / LONGEST_SIDESTEP_METRES) + 1 : 1;
    if (surface.tiles.size > 0) pieces = Math.floor(longest / (STRIDE_CELLS * surface.tiling.cellSize)) + 1;
    this.pushedX = runX - this.runX;
    this.pushedZ = runZ - this.runZ;
    for (let piece = 0; piece < pieces; piece++) {
      const map = mapOf(surface, this.floor);
      disc.x = map.column(this.x);
      disc.y = map.row(this.z);
      disc.radius = this.radius * map.cellsPerMetre;
      disc.runX = (runX * map.cellsPerMetre) / pieces;
      disc.runY = (runZ * map.cellsPerMetre) / pieces;
      if (posts?.near(this) && this.#isOnTerrain(map)) {
        step.x = this.x;
        step.z = this.z;
        step.radius = this.radius;
        step.runX = runX / pieces;
        step.runZ = runZ / pieces;
        step.steer(posts, map);
        this.pushedX += step.runX - runX / pieces;
        this.pushedZ += step.runZ - runZ / pieces;
        disc.runX = step.runX * map.cellsPerMetre;
        disc.runY = step.runZ * map.cellsPerMetre;
      }
      disc.slide(map.open);
      this.pushedX += disc.pushedX * map.cellSize;
      this.pushedZ += disc.pushedY * map.cellSize;
      const x = map.x(disc.x);
      const z = map.z(disc.y);
      const floor = surface.tiles.size === 0 ? BASE_FLOOR : surface.floorAfter(this.floor, x, z, this.radius);
      // The base floor is coarser, so it may be closed just beyond a tile.
      if (floor !== this.floor && !mapOf(surface, floor).isOpen(x, z)) {
        this.pushedX -= x - this.x;
        this.pushedZ -= z - this.z;
        return;
      }
      this.floor = floor;
      this.x = x;
      this.z = z;
    }
  }

  /** Whether it could go straight to `toX`, `toY`, `toZ`. */
  sees(surface: Surface): boolean {
    if (surface.posts && !this.isOnRoute && !this.missesPosts(surface)) return false;
    if (surface.tiles.size === 0) return this.#isClear(surface.base, 0, 1);
    const floor = this.look(surface);
    if (floor === NO_FLOOR || !this.isOnRoute) return floor !== NO_FLOOR;
    const { toX, toY, toZ } = this;
    return !(Math.abs(mapOf(surface, floor).heightAt(toX, toZ, toY) - toY) > OTHER_FLOOR_METRES);
  }

  /** Whether the line to `toX`, `toZ` keeps clear of posts. */
  missesPosts(surface: Surface): boolean {
    const { posts } = surface;
    const map = mapOf(surface, this.floor);
    if (!posts || !this.#isOnTerrain(map)) return true;
    const step = this.#sidestep;
    const pieces = Math.floor((Math.abs(this.toX - this.x) + Math.abs(this.toZ - this.z)) / POST_SIGHT_METRES) + 1;
    step.radius = this.radius;
    step.runX = (this.toX - this.x) / pieces;
    step.runZ = (this.toZ - this.z) / pieces;
    for (let piece = 0; piece < pieces; piece++) {
      step.x = this.x + piece * step.runX;
      step.z = this.z + piece * step.runZ;
      if (posts.near(step) && !step.isClear(posts, map)) return false;
    }
    return true;
  }

  /** The floor on which a straight move to `toX`, `toZ` would end, or `NO_FLOOR`. `visit` is told of each floor's share. */
  look(surface: Surface, visit?: (map: NavMap, start: number, end: number) => void): number {
    let { floor } = this;
    for (let start = 0; ; ) {
      const map = mapOf(surface, floor);
      const end = floor === BASE_FLOOR ? this.#nextTile(surface, start) : this.#leaves(map as Floor, start);
      if (!this.#isClear(map, start, end)) return NO_FLOOR;
      visit?.(map, start, end);
      const x = this.x + end * (this.toX - this.x);
      const z = this.z + end * (this.toZ - this.z);
      floor = surface.floorAfter(floor, x, z, this.radius);
      if (end === 1) return floor;
      start = end;
    }
  }

  #isOnTerrain(map: NavMap): boolean {
    return this.floor === BASE_FLOOR || (map as Floor).isTerrain(this.x, this.z);
  }

  /** How far along the line it first enters a tile, as a share. */
  #nextTile(surface: Surface, start: number): number {
    if (surface.tiles.size === 0 || this.radius > surface.widest) return 1;
    const { originX, originZ, metres } = surface.tiling;
    const runX = this.toX - this.x;
    const runZ = this.toZ - this.z;
    for (let share = start; ; ) {
      const x = this.x + share * runX;
      const z = this.z + share * runZ;
      if (share > start && surface.tileAt(x, z, 0)) return share;
      share += Math.min(toEdge(x - originX, runX, metres), toEdge(z - originZ, runZ, metres));
      if (!(share < 1)) return 1;
    }
  }

  /** How far along the line it first leaves a floor's own cells. */
  #leaves(floor: Floor, start: number): number {
    const runX = this.toX - this.x;
    const runZ = this.toZ - this.z;
    const stride = (STRIDE_CELLS * floor.cellSize) / Math.max(Math.abs(runX), Math.abs(runZ));
    for (let share = start + stride; share < 1; share += stride) {
      const cell = floor.cellAt(this.x + share * runX, this.z + share * runZ);
      if (cell < 0 || !(floor.flags[cell] & CELL.own)) return share;
    }
    return 1;
  }

  #isClear(map: NavMap, start: number, end: number): boolean {
    const sweep = this.#sweep;
    const runX = this.toX - this.x;
    const runZ = this.toZ - this.z;
    sweep.fromX = map.column(this.x + start * runX);
    sweep.fromY = map.row(this.z + start * runZ);
    sweep.toX = map.column(end === 1 ? this.toX : this.x + end * runX);
    sweep.toY = map.row(end === 1 ? this.toZ : this.z + end * runZ);
    sweep.radius = this.radius * map.cellsPerMetre;
    return isClear(map.open, sweep);
  }
}

export function mapOf(surface: Surface, floor: number): NavMap {
  return floor === BASE_FLOOR ? surface.base : (surface.floors.get(floor) as NavMap);
}

/** The share of a run that takes a place just into the next tile. */
function toEdge(place: number, run: number, side: number): number {
  const inTile = place - Math.floor(place / side) * side;
  return ((run < 0 ? inTile : side - inTile) + PAST_EDGE_METRES) / Math.abs(run);
}
