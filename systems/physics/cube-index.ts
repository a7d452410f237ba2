/** A cube along the axes, by its centre and half its side. */
export interface Cube {
  x: number;
  y: number;
  z: number;
  half: number;
}

interface Level<Item> {
  readonly side: number;
  readonly items: Set<Item>;
  /** By `keyOf`. Two cells may share a key, which costs only time. */
  readonly cells: Map<number, Set<Item>>;
}

/** Each level's cells are this many times as wide as those of the one below. */
const LEVEL_RATIO = 4;

/** How far apart two centres are, along the axis on which that is furthest. */
export function distanceBetween(a: Cube, b: Cube): number {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y), Math.abs(a.z - b.z));
}

function keyOf(column: number, layer: number, row: number): number {
  return (Math.imul(column, 73856093) ^ Math.imul(layer, 19349663) ^ Math.imul(row, 83492791)) >> 2;
}

function keyAt({ x, y, z }: Cube, side: number): number {
  return keyOf(Math.floor(x / side), Math.floor(y / side), Math.floor(z / side));
}

/** A hierarchical hash grid. An item is in the cell of its centre, on the finest level whose cells are as wide as it is. */
export class CubeIndex<Item extends { readonly bounds: Cube }> {
  readonly #finestSide: number;
  readonly #levels = new Map<number, Level<Item>>();

  constructor(finestSide: number) {
    this.#finestSide = finestSide;
  }

  /** Its bounds must not change until it has been deleted. */
  add(item: Item): void {
    const side = this.#sideFor(item.bounds);
    const level = this.#levels.get(side) ?? { side, items: new Set(), cells: new Map() };
    const key = keyAt(item.bounds, side);
    this.#levels.set(side, level);
    level.items.add(item);
    level.cells.set(key, (level.cells.get(key) ?? new Set()).add(item));
  }

  delete(item: Item): void {
    const level = this.#levels.get(this.#sideFor(item.bounds));
    if (!level?.items.delete(item)) return;
    const key = keyAt(item.bounds, level.side);
    const cell = level.cells.get(key);
    cell?.delete(item);
    if (cell?.size === 0) level.cells.delete(key);
  }

  /** The items that come within a margin of a cube. */
  near(cube: Cube, margin = 0): Item[] {
    const found: Item[] = [];
    const search = (items: Iterable<Item>): void => {
      for (const item of items) {
        if (distanceBetween(cube, item.bounds) <= cube.half + margin + item.bounds.half) found.push(item);
      }
    };
    for (const { side, items, cells } of this.#levels.values()) {
      const reach = cube.half + margin + side / 2;
      const first = (centre: number): number => Math.floor((centre - reach) / side);
      const count = (centre: number): number => Math.floor((centre + reach) / side) - first(centre) + 1;
      const [columns, layers, rows] = [count(cube.x), count(cube.y), count(cube.z)];
      if (!(columns * layers * rows < items.size)) {
        search(items);
        continue;
      }
      for (let at = 0; at < columns * layers * rows; at++) {
        const layer = Math.floor(at / columns) % layers;
        const row = Math.floor(at / (columns * layers));
        const cell = cells.get(keyOf(first(cube.x) + (at % columns), first(cube.y) + layer, first(cube.z) + row));
        if (cell) search(cell);
      }
    }
    return found;
  }

  #sideFor({ half }: Cube): number {
    let side = this.#finestSide;
    while (side < 2 * half) side *= LEVEL_RATIO;
    return side;
  }
}
