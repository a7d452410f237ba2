import { extentOf } from '../../../assets/terrain/height-field.js';
import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import { Ground, type GroundQueries } from '../../../components/ground.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { regionAbout } from '../../../components/region-about.js';
import { Water } from '../../../components/water.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import { coverBase } from '../building/covering.js';
import type { Solid } from '../building/solid.js';
import { TileSet, type TileSource } from '../building/tile-set.js';
import { areaOf, type CellBox, grown, wholeOf } from '../grid/cell-box.js';
import { BLOCKED } from '../grid/nav-grid.js';
import type { NavigationSettings } from '../options.js';
import { translate } from '../surface/kinds.js';
import { Surface } from '../surface/surface.js';
import { EARLY_SQUARE_CELLS } from './early-ground.js';
import { GROUND } from './ground-costs.js';
import type { LayerSamples } from './layer-samples.js';
import type { NavMap } from './nav-map.js';
import { Obstacles } from './obstacles.js';
import { gridSizeFor, terrainCells } from './terrain-cells.js';

/** A paged world is drawn in squares of this many of the terrain's cells, and this many wait for their pages at once. */
const SQUARE_CELLS = 256;
const WAITING_SQUARES = 8;
/** A cell depends on the samples this far beyond it. */
const REACH_CELLS = 2;

/** A surface with what stands on it, and the parts of its base floor that are yet to be drawn from the ground or the game's own grid. */
export class MapDrawing {
  readonly map: NavMap;
  readonly surface: Surface;
  readonly obstacles: Obstacles;
  readonly tiles: TileSet;
  readonly stale: CellBox[];
  readonly #settings: NavigationSettings;
  /** How the survey and `stale` stood after the last drawing. Nothing more can be drawn until one of them changes. */
  #waiting = '';
  readonly #world: World;
  readonly #layers: LayerSamples | undefined;
  readonly #parts: readonly CellBox[];

  /** Cells outside the `parts` are left as they are. */
  constructor(
    world: World,
    map: NavMap,
    settings: NavigationSettings,
    layers?: LayerSamples,
    parts = [wholeOf(map.grid)],
  ) {
    this.map = map;
    this.#world = world;
    this.#layers = layers;
    this.#parts = parts;
    this.#settings = settings;
    this.surface = new Surface(map, { plainCost: settings.costModel.plainCost, costTables: settings.costModel.tables });
    this.tiles = new TileSet(this.surface, this.#tileSource(), settings);
    this.obstacles = new Obstacles(world, this.surface, (footprint, isThere) =>
      this.tiles.setObstacle(footprint, isThere),
    );
    this.obstacles.update([]);
    this.stale = [...parts];
    if (this.#survey) map.grid.fill(wholeOf(map.grid), BLOCKED);
  }

  /** Whether some part that was waiting for its pages has them now. */
  get canDraw(): boolean {
    return this.stale.slice(0, WAITING_SQUARES).some((box) => this.#squaresOf(box).slice(0, 1).some(this.#isLoaded));
  }

  setSolid(entity: Entity, solid: Solid | undefined): void {
    for (const region of this.tiles.setSolid(entity, solid)) this.stale.push(this.map.cellsUnder(region));
  }

  /** The ground, or the game's own grid, has changed under some cells. */
  outdate(box: CellBox): void {
    this.stale.push(box);
    this.tiles.groundChanged(this.map.regionOf(box));
  }

  draw(): void {
    const { map, obstacles } = this;
    const waiting = this.#survey && [this.#survey.partsLeft, this.stale.length].join();
    if (waiting && waiting === this.#waiting) return;
    for (const box of this.stale.splice(0).flatMap((whole) => this.#squaresOf(whole))) {
      if ((this.#pages && this.stale.length >= WAITING_SQUARES) || !this.#isLoaded(box)) {
        this.stale.push(box);
        continue;
      }
      const region = map.regionOf(box);
      const left = Math.round((region.minX - this.#origin[0]) / map.cellSize);
      const top = Math.round((region.minZ - this.#origin[1]) / map.cellSize);
      const cells = this.#bareCells({
        left,
        top,
        right: left + box.right - box.left,
        bottom: top + box.bottom - box.top,
      });
      coverBase(map, box, cells, this.tiles.contents.solidsIn(region), this.#settings.headroom);
      map.grid.write(box, obstacles.cover(cells, box));
    }
    this.#waiting = [this.#survey?.partsLeft, this.stale.length].join();
  }

  /** Where the cells of the ground, or of the game's own grid, start. */
  get #origin(): readonly number[] {
    return this.#settings.origin;
  }

  /** The cells of a box, counted from `origin`, with nothing on them. Those off the map are blocked. */
  #bareCells(box: CellBox): Uint8Array {
    const { grid, costModel } = this.#settings;
    const { ground, cellSize } = this.map;
    const size = grid ?? (ground?.grid ? gridSizeFor(extentOf(ground.grid), cellSize) : { width: 0, height: 0 });
    const inside = grown(box, 0, size);
    if (areaOf(inside) === 0) return new Uint8Array(areaOf(box));
    const known = translate(grid?.read(inside) ?? this.#terrainTypes(inside), costModel.stored);
    if (known.length === areaOf(box)) return known;
    const cells = new Uint8Array(areaOf(box));
    const width = inside.right - inside.left;
    for (let row = inside.top; row < inside.bottom; row++) {
      const start = (row - inside.top) * width;
      cells.set(
        known.subarray(start, start + width),
        (row - box.top) * (box.right - box.left) + inside.left - box.left,
      );
    }
    return cells;
  }

  #terrainTypes(box: CellBox): Uint8Array {
    const world = this.#world;
    const { maxSlope, costModel: model } = this.#settings;
    const floods = Array.from(world.query(Water), (entity) => ({
      region: regionAbout(world, entity, world.get(entity, Water).size),
      level: worldMatrixOf(world, entity)[13],
    }));
    const ground = this.map.ground as GroundQueries;
    return terrainCells({ ground, cellSize: this.map.cellSize, maxSlope, model, layers: this.#layers, floods }, box);
  }

  #tileSource(): TileSource {
    const { map } = this;
    const { grid } = this.#settings;
    const [across, down] = [map.originX, map.originZ].map((at, axis) =>
      Math.round((at - this.#origin[axis]) / map.cellSize),
    );
    return {
      builtCost: grid ? null : this.#settings.costModel.stored[GROUND.land],
      cellsOf: ({ left, top, right, bottom }) =>
        this.#bareCells({ left: left + across, top: top + down, right: right + across, bottom: bottom + down }),
      heightAt: (x, z) => map.heightAt(x, z, grid ? 0 : Number.NaN),
      covers: (region) => !(grid ?? this.#pages) || this.#parts.some((part) => overlaps(map.regionOf(part), region)),
      isLoaded: (region) => this.#hasPages(grownBy(region, map.cellSize)),
    };
  }

  /** Null where the cells can always be had. */
  get #pages(): GroundQueries['pages'] {
    return this.#settings.grid ? null : (this.map.ground?.pages ?? null);
  }

  get #survey(): GroundQueries['survey'] {
    return this.#settings.grid ? null : this.#world.resource(Ground).survey;
  }

  #squaresOf(box: CellBox): CellBox[] {
    if (areaOf(box) === 0) return [];
    const samples = this.#pages?.grid ?? (this.#survey && !this.#isLoaded(box) && this.#world.resource(Ground).grid);
    if (!samples) return [box];
    const side = Math.ceil(
      ((this.#pages ? SQUARE_CELLS : EARLY_SQUARE_CELLS) * Math.min(...samples.cellSize)) / this.map.cellSize,
    );
    const squares: CellBox[] = [];
    for (const part of this.#parts) {
      const [right, bottom] = [Math.min(box.right, part.right), Math.min(box.bottom, part.bottom)];
      for (let top = Math.max(box.top, part.top); top < bottom; top += side) {
        for (let left = Math.max(box.left, part.left); left < right; left += side) {
          squares.push({ left, top, right: Math.min(right, left + side), bottom: Math.min(bottom, top + side) });
        }
      }
    }
    return squares;
  }

  readonly #isLoaded = (box: CellBox): boolean => this.#hasPages(this.map.regionOf(box));

  #hasPages(region: Region): boolean {
    const ground = this.#world.resource(Ground);
    if (!(ground.grid && (this.#pages || this.#survey))) return true;
    const read = grownBy(region, REACH_CELLS * Math.max(...ground.grid.cellSize));
    return this.#survey ? this.#survey.covers(read, false) : ground.isLoaded(read);
  }
}
