/** A square of the atlas. Its corner is in texels. */
export interface Tile {
  readonly layer: number;
  readonly x: number;
  readonly y: number;
  readonly side: number;
  /** The tile that it is a quarter of. */
  readonly whole?: Tile;
}

const QUARTERS = [0, 1, 2, 3];

/** Hands out squares whose sides are powers of two. It is a buddy allocator: four free quarters are joined again. */
export class Atlas {
  readonly largestSide: number;
  readonly texels: number;
  /** By side. */
  readonly #free = new Map<number, Tile[]>();

  constructor(firstLayer: number, layers: number, size: number) {
    // The largest power of two that divides the size.
    const side = size & -size;
    this.largestSide = side;
    this.texels = layers * size * size;
    for (let layer = firstLayer; layer < firstLayer + layers; layer++) {
      for (let y = 0; y < size; y += side) {
        for (let x = 0; x < size; x += side) this.#freeOf(side).push({ layer, x, y, side });
      }
    }
  }

  /** All that were asked for, or none. */
  take(count: number, side: number): Tile[] | undefined {
    const tiles: Tile[] = [];
    while (tiles.length < count) {
      const tile = this.#takeOne(side);
      if (!tile) return void this.release(tiles);
      tiles.push(tile);
    }
    return tiles;
  }

  release(tiles: readonly Tile[]): void {
    for (const tile of tiles) {
      const { side, whole } = tile;
      const free = this.#freeOf(side);
      const others = free.filter((other) => other.whole !== whole);
      if (whole && free.length - others.length === QUARTERS.length - 1) {
        this.#free.set(side, others);
        this.release([whole]);
      } else free.push(tile);
    }
  }

  #takeOne(side: number): Tile | undefined {
    if (side > this.largestSide) return undefined;
    const free = this.#freeOf(side);
    const whole = free.length === 0 && this.#takeOne(2 * side);
    if (whole) {
      const { layer, x, y } = whole;
      for (const at of QUARTERS) free.push({ layer, x: x + side * (at & 1), y: y + side * (at >> 1), side, whole });
    }
    return free.pop();
  }

  #freeOf(side: number): Tile[] {
    if (!this.#free.has(side)) this.#free.set(side, []);
    return this.#free.get(side) as Tile[];
  }
}
