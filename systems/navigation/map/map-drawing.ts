import { grownBy } from '../../../assets/terrain/regions.js';
import type { GroundQueries } from '../../../components/ground.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import { areaOf, type CellBox, wholeOf } from '../grid/cell-box.js';
import type { NavigationSettings } from '../options.js';
import { Surface } from '../surface/surface.js';
import type { NavMap } from './nav-map.js';
import { Obstacles } from './obstacles.js';
import { terrainCells } from './terrain-cells.js';

/** A paged world is drawn in squares of this many of the terrain's cells, and this many wait for their pages at once. */
const SQUARE_CELLS = 256;
const WAITING_SQUARES = 8;
/** A cell depends on the samples this far beyond it. */
const REACH_CELLS = 2;

/** A map with its obstacles, and the parts of it that are yet to be drawn from the ground or the game's own grid. */
export class MapDrawing {
  readonly map: NavMap;
  readonly surface: Surface;
  readonly obstacles: Obstacles;
  readonly stale: CellBox[];
  readonly #settings: NavigationSettings;
  readonly #parts: readonly CellBox[];

  /** Cells outside the `parts` are left as they are. */
  constructor(world: World, map: NavMap, settings: NavigationSettings, parts = [wholeOf(map.grid)]) {
    this.map = map;
    this.surface = new Surface(map);
    this.obstacles = new Obstacles(world, map);
    this.obstacles.update([]);
    this.stale = [...parts];
    this.#parts = parts;
    this.#settings = settings;
  }

  /** Whether some part that was waiting for its pages has them now. */
  get canDraw(): boolean {
    return this.stale.slice(0, WAITING_SQUARES).some((box) => this.#squaresOf(box).slice(0, 1).some(this.#isLoaded));
  }

  draw(): void {
    const { map, obstacles } = this;
    const { grid, maxSlope } = this.#settings;
    const { ground, cellSize } = map;
    for (const box of this.stale.splice(0).flatMap((whole) => this.#squaresOf(whole))) {
      if (this.stale.length >= WAITING_SQUARES || !this.#isLoaded(box)) {
        this.stale.push(box);
        continue;
      }
      const [left, top] = [map.x(box.left), map.z(box.top)].map((metres) => Math.round(metres / cellSize));
      const inWorld = { left, top, right: left + box.right - box.left, bottom: top + box.bottom - box.top };
      const cells = grid?.read(box) ?? (ground && terrainCells({ ground, cellSize, maxSlope }, inWorld));
      if (cells) map.grid.write(box, obstacles.cover(cells, box));
    }
  }

  /** Null where the cells can always be had. */
  get #pages(): GroundQueries['pages'] {
    return this.#settings.grid ? null : (this.map.ground?.pages ?? null);
  }

  #squaresOf(box: CellBox): CellBox[] {
    if (areaOf(box) === 0) return [];
    if (!this.#pages) return [box];
    const side = Math.ceil((SQUARE_CELLS * Math.min(...this.#pages.grid.cellSize)) / this.map.cellSize);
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

  readonly #isLoaded = ({ left, top, right, bottom }: CellBox): boolean => {
    const { map } = this;
    if (!this.#pages) return true;
    const region: Region = { minX: map.x(left), minZ: map.z(top), maxX: map.x(right), maxZ: map.z(bottom) };
    return map.ground?.isLoaded(grownBy(region, REACH_CELLS * Math.max(...this.#pages.grid.cellSize))) === true;
  };
}
