import type { CellBox } from '../grid/cell-box.js';
import { BLOCKED } from '../grid/nav-grid.js';
import { CELL, type FloorData } from '../surface/floor.js';
import { BORDER_CELLS, type Tiling } from '../surface/tiling.js';
import { Columns } from './columns.js';
import { Layering } from './layering.js';
import { Rasterizer } from './rasterizer.js';
import type { Solid } from './solid.js';
import { type BodyRule, NO_NEIGHBOUR, type TerrainSquare, Treads } from './treads.js';

export type FloorCells = Omit<FloorData, 'id'> & { readonly cells: Uint8Array };

/** What lies under a tile. */
export interface TileGround {
  /** The cost of a step on a collider. Null where the game's own cells hold on every floor. */
  readonly builtCost: number | null;
  /** The base floor's cells before anything stands on them. The box may reach off the map, where they are blocked. */
  cellsOf(box: CellBox): Uint8Array;
  heightAt(x: number, z: number): number;
}

/** Makes a tile's floors from the ground and the solids on it. The terrain's floor comes first. */
export class TileBuilder {
  readonly #tiling: Tiling;
  readonly #ground: TileGround;
  readonly #rule: BodyRule;
  /** With the border. */
  readonly #side: number;
  readonly #columns = new Columns();
  readonly #rasterizer = new Rasterizer(this.#columns);
  readonly #treads = new Treads(this.#columns);
  readonly #layering = new Layering(this.#treads);
  /** All tiles without solids share these. */
  #bare: Pick<FloorData, 'heights' | 'flags'> | undefined;

  constructor(tiling: Tiling, ground: TileGround, rule: BodyRule) {
    this.#tiling = tiling;
    this.#ground = ground;
    this.#rule = rule;
    this.#side = tiling.cells + 2 * BORDER_CELLS;
  }

  /** `hasCave` is asked only if there is something to stand on under the terrain. */
  build(tile: number, solids: ReadonlySet<Solid>, hasCave: () => boolean): FloorCells[] {
    const side = this.#side;
    const { cellSize } = this.#tiling;
    const { minX, minZ } = this.#tiling.regionOf(tile);
    const [originX, originZ] = [minX - BORDER_CELLS * cellSize, minZ - BORDER_CELLS * cellSize];
    this.#bare ??= { heights: new Float32Array(side * side), flags: this.#terrainFlags() };
    const cells = this.#terrainCells(originX, originZ);
    const whole: FloorCells = {
      tile,
      cellSize,
      origin: [originX, originZ],
      width: side,
      height: side,
      cells,
      ...this.#bare,
    };
    if (solids.size === 0) return [whole];

    const terrain = { cells, heights: this.#terrainHeights(originX, originZ) };
    this.#columns.reset(side, this.#rule.headroom);
    const frame = { originX, originZ, cellSize, maxSlope: this.#rule.maxSlope };
    for (const solid of solids) this.#rasterizer.draw(solid, frame);
    this.#treads.find(terrain, this.#rule, cellSize, hasCave);
    const built = this.#layering.split().flatMap((layer) => this.#builtFloor(whole, layer));
    return terrain.heights.every(Number.isNaN) ? built : [this.#terrainFloor(whole, terrain), ...built];
  }

  #terrainFlags(): Uint8Array {
    const side = this.#side;
    const flags = new Uint8Array(side * side).fill(CELL.terrain);
    for (let row = BORDER_CELLS; row < side - BORDER_CELLS; row++) {
      flags.fill(CELL.terrain | CELL.own, row * side + BORDER_CELLS, (row + 1) * side - BORDER_CELLS);
    }
    return flags;
  }

  #terrainCells(originX: number, originZ: number): Uint8Array {
    const side = this.#side;
    const { subdivisions, cellSize } = this.#tiling;
    const firstColumn = Math.round((originX - this.#tiling.originX) / cellSize);
    const firstRow = Math.round((originZ - this.#tiling.originZ) / cellSize);
    const coarse = (fine: number): number => Math.floor(fine / subdivisions);
    const [left, top] = [coarse(firstColumn), coarse(firstRow)];
    const [right, bottom] = [coarse(firstColumn + side - 1) + 1, coarse(firstRow + side - 1) + 1];
    const source = this.#ground.cellsOf({ left, top, right, bottom });
    const cells = new Uint8Array(side * side);
    for (let row = 0; row < side; row++) {
      const start = (coarse(firstRow + row) - top) * (right - left) - left;
      if (row > 0 && (firstRow + row) % subdivisions !== 0) cells.copyWithin(row * side, (row - 1) * side, row * side);
      else for (let x = 0; x < side; x++) cells[row * side + x] = source[start + coarse(firstColumn + x)];
    }
    return cells;
  }

  #terrainHeights(originX: number, originZ: number): Float32Array {
    const side = this.#side;
    const { cellSize } = this.#tiling;
    const heights = new Float32Array(side * side);
    for (let row = 0, at = 0; row < side; row++) {
      for (let column = 0; column < side; column++) {
        heights[at++] = this.#ground.heightAt(originX + (column + 0.5) * cellSize, originZ + (row + 0.5) * cellSize);
      }
    }
    return heights;
  }

  /** It keeps the heights of blocked terrain, so that a point in a wall is not taken for one on the wall's top. */
  #terrainFloor(whole: FloorCells, terrain: TerrainSquare): FloorCells {
    const treads = this.#treads;
    const { held } = this.#layering;
    const { heights } = terrain;
    const [cells, flags] = [whole.cells.slice(), whole.flags.slice()];
    held.set(treads.terrain.subarray(0, cells.length));
    const edge: number[] = [];
    for (let column = 0; column < cells.length; column++) {
      if (held[column] !== NO_NEIGHBOUR) continue;
      cells[column] = BLOCKED;
      for (let way = 0; way < 4; way++) {
        const next = held[column + treads.steps[way]];
        if (next >= 0 && treads.leadsOn(column, way)) edge.push(next);
      }
    }
    for (const span of this.#layering.spread(edge)) {
      const column = treads.column[span];
      cells[column] = this.#ground.builtCost ?? whole.cells[column];
      heights[column] = treads.heights[span];
      flags[column] = 0;
    }
    return { ...whole, cells, heights, flags };
  }

  /** None if it is too narrow for anyone, as the top of a wall is. */
  #builtFloor(whole: FloorCells, layer: Int32Array): FloorCells[] {
    const side = this.#side;
    const { column: columnOf, heights: heightOf, terrain } = this.#treads;
    const { held } = this.#layering;
    const border = this.#layering.spread(this.#layering.hold(layer));
    const spans = new Int32Array(layer.length + border.length);
    spans.set(layer);
    spans.set(border, layer.length);
    const hasRoom = spans.some((span) => this.#treads.steps.every((step) => held[columnOf[span] + step] >= 0));
    let [left, top, right, bottom] = [side, side, 0, 0];
    for (let index = 0; index < spans.length; index++) {
      const column = columnOf[spans[index]];
      const row = (column / side) | 0;
      held[column] = NO_NEIGHBOUR;
      left = Math.min(left, column - row * side);
      right = Math.max(right, column - row * side + 1);
      top = Math.min(top, row);
      bottom = Math.max(bottom, row + 1);
    }
    if (!hasRoom) return [];
    const [width, height] = [right - left, bottom - top];
    const [cells, flags] = [new Uint8Array(width * height), new Uint8Array(width * height)];
    const heights = new Float32Array(width * height).fill(Number.NaN);
    for (let index = 0; index < spans.length; index++) {
      const column = columnOf[spans[index]];
      const row = (column / side) | 0;
      const at = (row - top) * width + column - row * side - left;
      const isTerrain = terrain[column] === spans[index];
      cells[at] = (isTerrain ? null : this.#ground.builtCost) ?? whole.cells[column];
      heights[at] = heightOf[spans[index]];
      flags[at] = index < layer.length ? CELL.own : isTerrain ? CELL.terrain : 0;
    }
    const { cellSize, origin } = whole;
    return [
      {
        ...whole,
        origin: [origin[0] + left * cellSize, origin[1] + top * cellSize],
        width,
        height,
        cells,
        heights,
        flags,
      },
    ];
  }
}
