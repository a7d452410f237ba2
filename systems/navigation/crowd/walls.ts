// Distances here are in cells, and are measured from cells' centres.
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec2 } from '../../../engine/math/types.js';
import type { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY, packCell } from '../grid/cell.js';
import { canSweep } from '../grid/sight.js';

/** A crowd stands round an obstacle that is no longer than this, such as a tree, as if it were not there. */
const LONGEST_POST_RADII = 8;
/** Ground that is this wide in every direction is open. */
const OPEN_WIDTH_RADII = 32;
/** A passage leads on both ways for at least this share of its width. A room's corner does not. */
const PASSAGE_LENGTH_SHARE = 0.75;
const DIRECTION_COUNT = 16;
const DIRECTIONS = Array.from({ length: DIRECTION_COUNT }, (_, i): Vec2 => {
  const degrees = (180 * i) / DIRECTION_COUNT;
  return [cosDegrees(degrees), sinDegrees(degrees)];
});

/** The shortest line from wall to wall through a cell. */
export interface Chord {
  readonly width: number;
  /** The unit vector at right angles to it, if the cell is in a passage, which leads on both ways. */
  readonly along?: Vec2;
}

/** The obstacles that are long enough to divide a crowd. It remembers its answers, so an edit calls for a new one. */
export class Walls {
  /** The furthest from a cell that any answer about it looks. */
  readonly reach: number;
  readonly #open: BitPlane;
  readonly #longestPost: number;
  readonly #openWidth: number;
  readonly #isWall = new Map<number, boolean>();
  readonly #chords = new Map<number, Chord>();

  constructor(open: BitPlane, radius: number) {
    this.#open = open;
    this.#longestPost = Math.max(1, LONGEST_POST_RADII * radius);
    this.#openWidth = OPEN_WIDTH_RADII * Math.max(radius, 0.5);
    this.reach = 2 * this.#openWidth + this.#longestPost + radius + 1;
  }

  /** How far a line runs along a unit vector before it meets a wall, up to `limit`. `visit` is given each cell on the way. */
  cast(from: number, wayX: number, wayY: number, limit: number, visit?: (cell: number) => void): number {
    const stepX = 1 / Math.abs(wayX);
    const stepY = 1 / Math.abs(wayY);
    let x = cellX(from);
    let y = cellY(from);
    let crossesX = stepX / 2;
    let crossesY = stepY / 2;
    for (;;) {
      const distance = Math.min(crossesX, crossesY);
      if (distance >= limit) return limit;
      if (crossesX === distance) {
        x += wayX < 0 ? -1 : 1;
        crossesX += stepX;
      } else {
        y += wayY < 0 ? -1 : 1;
        crossesY += stepY;
      }
      if (this.#open.contains(x, y)) visit?.(packCell(x, y));
      else if (this.#isWallAt(x, y)) return distance;
    }
  }

  /** A radius round a cell within which no cell is closed. It is at least half the largest, up to `reach`. */
  clearanceAt(cell: number): number {
    const [x, y] = [cellX(cell) + 0.5, cellY(cell) + 0.5];
    let radius = this.reach;
    while (radius >= 1 && !canSweep(this.#open, x, y, x, y, radius)) radius /= 2;
    return radius;
  }

  chordAt(cell: number): Chord {
    const chord = this.#chords.get(cell) ?? this.#measure(cell);
    this.#chords.set(cell, chord);
    return chord;
  }

  #measure(cell: number): Chord {
    let width = this.#openWidth;
    let across: Vec2 | undefined;
    for (const direction of DIRECTIONS) {
      const ahead = this.cast(cell, direction[0], direction[1], width);
      const behind = this.cast(cell, -direction[0], -direction[1], width - ahead);
      if (behind >= width - ahead) continue;
      width = ahead + behind;
      across = direction;
    }
    if (!across) return { width };
    const along: Vec2 = [across[1], -across[0]];
    const run = PASSAGE_LENGTH_SHARE * width;
    const leadsOn = [1, -1].every((sign) => this.cast(cell, sign * along[0], sign * along[1], run) === run);
    return leadsOn ? { width, along } : { width };
  }

  #isOnGrid(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.#open.width && y < this.#open.height;
  }

  #isWallAt(x: number, y: number): boolean {
    return !this.#isOnGrid(x, y) || (this.#isWall.get(packCell(x, y)) ?? this.#classify(x, y));
  }

  /** Follows the closed cells that join one, until they end or prove too long for a post. */
  #classify(startX: number, startY: number): boolean {
    const joined = new Set([packCell(startX, startY)]);
    let [left, right, top, bottom] = [startX, startX, startY, startY];
    let isWall = false;
    for (const cell of joined) {
      const [x, y] = [cellX(cell), cellY(cell)];
      [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
      isWall = this.#isWall.get(cell) ?? Math.max(right - left, bottom - top) + 1 > this.#longestPost;
      if (isWall) break;
      for (let row = y - 1; row <= y + 1; row++) {
        for (let column = x - 1; column <= x + 1; column++) {
          if (this.#isOnGrid(column, row) && !this.#open.has(column, row)) joined.add(packCell(column, row));
        }
      }
    }
    for (const cell of joined) this.#isWall.set(cell, isWall);
    return isWall;
  }
}
