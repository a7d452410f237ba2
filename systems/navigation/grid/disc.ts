import { clamp } from '../../../engine/math/scalar.js';
import type { BitPlane } from './bit-plane.js';

/** Short enough that a move cannot cross a cell, however it is pushed afterwards. */
const LONGEST_STEP_CELLS = 0.45;
const THINNEST_CELLS = 1e-3;
const TOUCH_CELLS = 1e-9;
/** Between two walls a disc shrinks to this share of its radius, since short cuts leave it a little less than all. */
const PINCHED_SHARE = 0.8;

/** A disc among walls, in continuous cell coordinates. Its centre never leaves the open cells. */
export class Disc {
  x = 0;
  y = 0;
  radius = 0;
  /** The move that `slide` makes. As arguments, these would be boxed on the heap for every agent. */
  runX = 0;
  runY = 0;
  /** How far the walls pushed it during the last `slide`. */
  pushedX = 0;
  pushedY = 0;
  // What the steps of `slide` hand each other, kept here for the same reason.
  /** An open point that the centre is moving away from. */
  #anchorX = 0;
  #anchorY = 0;
  /** The radius being tried, how far that reaches into the nearest wall, and the way out. */
  #size = 0;
  #depth = 0;
  #awayX = 0;
  #awayY = 0;

  slide(open: BitPlane): void {
    const { runX, runY } = this;
    // The sum is tried first, since which run is the longer cannot be predicted.
    const isShort = Math.abs(runX) + Math.abs(runY) < LONGEST_STEP_CELLS;
    const steps = isShort ? 1 : Math.floor(Math.max(Math.abs(runX), Math.abs(runY)) / LONGEST_STEP_CELLS) + 1;
    this.pushedX = 0;
    this.pushedY = 0;
    for (let step = 0; step < steps; step++) {
      const { x, y } = this;
      this.#anchorX = x;
      this.#anchorY = y;
      this.x += runX / steps;
      this.y += runY / steps;
      if (this.#isClear(open)) continue;
      this.#leaveWalls(open);
      this.pushedX += this.x - x - runX / steps;
      this.pushedY += this.y - y - runY / steps;
    }
  }

  #isClear(open: BitPlane): boolean {
    const reach = Math.max(this.radius, LONGEST_STEP_CELLS);
    const first = Math.floor(this.x - reach);
    const last = Math.floor(this.x + reach);
    for (let row = Math.floor(this.y - reach); row <= this.y + reach; row++) {
      if (!open.hasSpan(first, last, row)) return false;
    }
    return true;
  }

  /** Ends a step from the anchor, which is undone if it leads deeper into a gap that is too narrow. */
  #leaveWalls(open: BitPlane): void {
    const fromX = this.#anchorX;
    const fromY = this.#anchorY;
    this.#keepCentreOpen(open);
    this.#anchorX = this.x;
    this.#anchorY = this.y;
    if (!this.#pushOut(open, 1) || !this.#pushOut(open, PINCHED_SHARE)) return;
    const { x, y } = this;
    this.#size = this.radius;
    this.#measureDepth(open);
    const depthAfter = this.#depth;
    this.x = fromX;
    this.y = fromY;
    this.#measureDepth(open);
    if (depthAfter > this.#depth) return;
    this.x = x;
    this.y = y;
  }

  /** Takes the move from the anchor one axis at a time, and undoes the part that would enter a wall. */
  #keepCentreOpen(open: BitPlane): void {
    const fromX = this.#anchorX;
    const fromY = this.#anchorY;
    this.x = clamp(this.x, fromX - LONGEST_STEP_CELLS, fromX + LONGEST_STEP_CELLS);
    this.y = clamp(this.y, fromY - LONGEST_STEP_CELLS, fromY + LONGEST_STEP_CELLS);
    if (!open.contains(Math.floor(this.x), Math.floor(fromY))) this.x = fromX;
    if (!open.contains(Math.floor(this.x), Math.floor(this.y))) this.y = fromY;
  }

  /**
   * Puts the disc at the anchor and pushes it clear. The nearest wall goes first, so that the seams between a flat
   * wall's cells do not catch it. Returns whether it is still in a wall, being caught between two.
   */
  #pushOut(open: BitPlane, radiusShare: number): boolean {
    this.x = this.#anchorX;
    this.y = this.#anchorY;
    this.#size = radiusShare * this.radius;
    const twice = this.#leaveNearestWall(open) && this.#leaveNearestWall(open);
    this.#keepCentreOpen(open);
    if (!twice) return false;
    this.#measureDepth(open);
    return this.#depth > TOUCH_CELLS;
  }

  #leaveNearestWall(open: BitPlane): boolean {
    this.#measureDepth(open);
    if (this.#depth <= TOUCH_CELLS) return false;
    const scale = this.#depth / Math.sqrt(this.#awayX * this.#awayX + this.#awayY * this.#awayY);
    this.x += this.#awayX * scale;
    this.y += this.#awayY * scale;
    return true;
  }

  #measureDepth(open: BitPlane): void {
    const { x, y } = this;
    const radius = Math.max(this.#size, THINNEST_CELLS);
    let nearestSquared = radius * radius;
    for (let row = Math.floor(y - radius); row <= y + radius; row++) {
      for (let column = Math.floor(x - radius); column <= x + radius; column++) {
        if (open.contains(column, row)) continue;
        const gapX = x - clamp(x, column, column + 1);
        const gapY = y - clamp(y, row, row + 1);
        const squared = gapX * gapX + gapY * gapY;
        if (squared >= nearestSquared) continue;
        nearestSquared = squared;
        // A centre on the wall's very edge leaves towards the middle of its own cell.
        this.#awayX = squared > 0 ? gapX : Math.floor(x) - column;
        this.#awayY = squared > 0 ? gapY : Math.floor(y) - row;
      }
    }
    this.#depth = nearestSquared < radius * radius ? radius - Math.sqrt(nearestSquared) : 0;
  }
}
