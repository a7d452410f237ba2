import { clamp } from '../../../engine/math/scalar.js';
import { bitsFrom, bitsUpTo, highestBit, lowestBit } from './bit-plane.js';
import { NO_CELL, packCell } from './cell.js';
import type { Layer } from './layers.js';
import { TILE_SIDE } from './regions.js';

export const ANY_REGION = -2;

/** Finds the open cell nearest to a point, by looking through rings of tiles until none can hold a nearer one. */
export class NearestCell {
  #x = 0;
  #y = 0;
  #best = NO_CELL;
  #bestSquared = 0;

  /** Whole coordinates are cells' centres here, and the point may lie off the grid. Returns a packed cell. */
  find(layer: Layer, x: number, y: number, within: number, region: number): number {
    const tilesAcross = Math.ceil(layer.open.width / TILE_SIDE);
    const tilesDown = Math.ceil(layer.open.height / TILE_SIDE);
    const centreX = clamp(Math.floor(x / TILE_SIDE), 0, tilesAcross - 1);
    const centreY = clamp(Math.floor(y / TILE_SIDE), 0, tilesDown - 1);
    this.#x = x;
    this.#y = y;
    this.#best = NO_CELL;
    this.#bestSquared = within * within;
    for (let ring = 0; ring < Math.max(tilesAcross, tilesDown); ring++) {
      if ((ring - 1) * TILE_SIDE > Math.sqrt(this.#bestSquared)) break;
      for (let tileY = Math.max(0, centreY - ring); tileY <= Math.min(tilesDown - 1, centreY + ring); tileY++) {
        const stride = Math.abs(tileY - centreY) === ring ? 1 : 2 * ring;
        for (let tileX = centreX - ring; tileX <= centreX + ring; tileX += stride) {
          if (tileX >= 0 && tileX < tilesAcross) this.#searchTile(layer, tileX, tileY, region);
        }
      }
    }
    return this.#best;
  }

  #searchTile(layer: Layer, tileX: number, tileY: number, region: number): void {
    const { open } = layer;
    const left = tileX * TILE_SIDE;
    const top = tileY * TILE_SIDE;
    const nearestX = clamp(this.#x, left, left + TILE_SIDE - 1);
    if (this.#squaredTo(nearestX, clamp(this.#y, top, top + TILE_SIDE - 1)) > this.#bestSquared) return;
    if (region !== ANY_REGION && !layer.regions.tileHolds(region, tileX, tileY)) return;
    for (let y = top; y < Math.min(open.height, top + TILE_SIDE); y++) {
      if (this.#squaredTo(nearestX, y) > this.#bestSquared) continue;
      const row = region === ANY_REGION ? open.words[open.wordOf(tileX, y)] : layer.regions.rowIn(region, tileX, y);
      const before = row & bitsUpTo(Math.floor(nearestX));
      const after = row & bitsFrom(Math.ceil(nearestX));
      if (before !== 0) this.#consider(left + highestBit(before), y);
      if (after !== 0) this.#consider(left + lowestBit(after), y);
    }
  }

  #consider(x: number, y: number): void {
    const squared = this.#squaredTo(x, y);
    if (squared > this.#bestSquared) return;
    this.#bestSquared = squared;
    this.#best = packCell(x, y);
  }

  #squaredTo(x: number, y: number): number {
    return (x - this.#x) * (x - this.#x) + (y - this.#y) * (y - this.#y);
  }
}
