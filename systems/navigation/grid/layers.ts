import { BitPlane } from './bit-plane.js';
import { type CellBox, grown } from './cell-box.js';
import { BLOCKED, type NavGrid } from './nav-grid.js';
import { Regions } from './regions.js';

/** The cells of all of a grid's layers together, which bounds the memory that many different radii can take. */
const MAX_LAYER_CELLS = 2 ** 28;

/** The cells on whose centres an agent of some radius can stand. */
export class Layer {
  readonly open: BitPlane;
  readonly grid: NavGrid;
  /** For each row away from a blocked cell, how many columns to either side it also closes. */
  readonly #halfWidths: number[] = [];
  #version = -1;
  #regions: Regions | undefined;
  #regionsVersion = -1;

  constructor(grid: NavGrid, sizeClass: number) {
    this.grid = grid;
    this.open = new BitPlane(grid.width, grid.height);
    for (let rows = 0; gapMeasure(rows) <= sizeClass; rows++) {
      this.#halfWidths.push(furthestWithin(sizeClass - gapMeasure(rows)));
    }
  }

  get regions(): Regions {
    return this.#regions && this.#regionsVersion === this.#version ? this.#regions : this.labelRegions();
  }

  get version(): number {
    return this.#version;
  }

  /** Boxes that cover the cells that have opened or closed after a version of the grid. */
  changesSince(version: number): CellBox[] {
    return this.grid.edits.since(version).map((box) => grown(box, this.#halfWidths[0], this.grid));
  }

  /** Labels are made and repaired only when they are asked for. */
  labelRegions(): Regions {
    this.#regions ??= new Regions(this.open);
    this.#regions.repair(this.changesSince(this.#regionsVersion));
    this.#regionsVersion = this.#version;
    return this.#regions;
  }

  catchUp(): this {
    if (this.#version === this.grid.edits.version) return this;
    for (const box of this.changesSince(this.#version)) this.#redraw(box);
    this.#version = this.grid.edits.version;
    return this;
  }

  #redraw(box: CellBox): void {
    const { width, height, cells } = this.grid;
    const reach = this.#halfWidths[0];
    for (let y = box.top; y < box.bottom; y++) {
      this.open.fillSpan(box.left, box.right, y, false);
      if (y < reach || y >= height - reach) continue;
      this.open.fillSpan(Math.max(box.left, reach), Math.min(box.right, width - reach), y, true);
    }
    const { left, top, right, bottom } = grown(box, reach, this.grid);
    for (let y = top; y < bottom; y++) {
      const row = cells.subarray(y * width + left, y * width + right);
      for (let x = row.indexOf(BLOCKED); x >= 0; x = row.indexOf(BLOCKED, x)) {
        const first = x;
        while (x < row.length && row[x] === BLOCKED) x++;
        this.#closeRound(left + first, left + x, y, box);
      }
    }
  }

  #closeRound(left: number, right: number, y: number, within: CellBox): void {
    const reach = this.#halfWidths[0];
    for (let row = Math.max(within.top, y - reach); row < Math.min(within.bottom, y + reach + 1); row++) {
      const halfWidth = this.#halfWidths[Math.abs(row - y)];
      this.open.fillSpan(
        Math.max(within.left, left - halfWidth),
        Math.min(within.right, right + halfWidth),
        row,
        false,
      );
    }
  }
}

/** Four times the squared gap, along one axis, from a cell's centre to the cell some steps away. It is a whole number. */
function gapMeasure(steps: number): number {
  return steps === 0 ? 0 : (2 * steps - 1) * (2 * steps - 1);
}

function furthestWithin(measure: number): number {
  return Math.floor((Math.sqrt(measure) + 1) / 2);
}

/** The measure of the furthest cell that a disc on a cell's centre overlaps. Radii of one class close the same cells. */
function sizeClassOf(radius: number): number {
  const limit = Math.ceil(4 * radius * radius) - 1;
  let sizeClass = 0;
  for (let rows = 0; gapMeasure(rows) <= limit; rows++) {
    sizeClass = Math.max(sizeClass, gapMeasure(rows) + gapMeasure(furthestWithin(limit - gapMeasure(rows))));
  }
  return sizeClass;
}

/** A grid's layers, each made when its radius is first asked for. */
export class Layers {
  readonly #grid: NavGrid;
  readonly #base: Layer;
  readonly #wider = new Map<number, Layer>();
  all: readonly Layer[];

  constructor(grid: NavGrid) {
    this.#grid = grid;
    this.#base = new Layer(grid, 0);
    this.all = [this.#base];
  }

  /** The up-to-date layer for a radius in cells. Up to half a cell, that is every open cell. */
  forRadius(radius: number): Layer {
    if (radius <= 0.5) return this.#base.catchUp();
    const { width, height } = this.#grid;
    const sizeClass = sizeClassOf(Math.min(radius, width, height));
    let layer = this.#wider.get(sizeClass);
    if (!layer) {
      const [oldest] = this.#wider.keys();
      if (this.#wider.size * width * height >= MAX_LAYER_CELLS) this.#wider.delete(oldest);
      layer = new Layer(this.#grid, sizeClass);
      this.#wider.set(sizeClass, layer);
      this.all = [this.#base, ...this.#wider.values()];
    }
    return layer.catchUp();
  }
}

const layersByGrid = new WeakMap<NavGrid, Layers>();

/** Everything that works on one grid shares its layers. */
export function layersOf(grid: NavGrid): Layers {
  const layers = layersByGrid.get(grid) ?? new Layers(grid);
  layersByGrid.set(grid, layers);
  return layers;
}
