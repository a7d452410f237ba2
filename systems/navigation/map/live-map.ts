import { Ground, GroundChanged, type GroundGrid } from '../../../components/ground.js';
import type { EventReader } from '../../../engine/ecs/keys.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import { areaOf, type CellBox, type GridSize, grown, wholeOf } from '../grid/cell-box.js';
import { NavGrid } from '../grid/nav-grid.js';
import type { NavigationSettings } from '../options.js';
import { NavMap } from './nav-map.js';
import { Obstacles } from './obstacles.js';
import { defaultCellSize, gridSizeFor, terrainCells } from './terrain-cells.js';

/** Keeps the map equal to the ground, or to the game's own grid, with the obstacles on top. */
export class LiveMap {
  readonly #world: World;
  readonly #settings: NavigationSettings;
  readonly #groundChanges: EventReader<{ readonly region?: Region }>;
  readonly #stale: CellBox[] = [];
  #current: { readonly map: NavMap; readonly obstacles: Obstacles } | undefined;
  #samples: GroundGrid | null = null;
  #ownGridVersion = -1;

  constructor(world: World, settings: NavigationSettings) {
    this.#world = world;
    this.#settings = settings;
    this.#groundChanges = world.reader(GroundChanged);
  }

  /** The map with the ground as it is now, and the obstacles as of the last `update`. */
  get map(): NavMap | undefined {
    const { grid } = this.#settings;
    const ground = this.#world.resource(Ground);
    const changes = this.#groundChanges.read();
    if (grid) this.#followGrid(grid);
    else this.#followTerrain(ground.grid, changes);
    if (!this.#current) return undefined;
    this.#current.map.ground = ground.grid && ground;
    if (this.#stale.length > 0) this.#redraw(this.#current.map, this.#current.obstacles);
    return this.#current.map;
  }

  update(): NavMap | undefined {
    this.#current?.obstacles.update(this.#stale);
    return this.map;
  }

  #followGrid(grid: NavGrid): void {
    if (!this.#current) this.#replace(grid, this.#settings.cellSize ?? 1);
    else this.#stale.push(...grid.edits.since(this.#ownGridVersion));
    this.#ownGridVersion = grid.edits.version;
  }

  #followTerrain(samples: GroundGrid | null, changes: readonly { readonly region?: Region }[]): void {
    const map = this.#current?.map;
    const replaced = samples !== this.#samples;
    this.#samples = samples;
    if (!samples) this.#current = undefined;
    else if (replaced || !map) {
      const cellSize = this.#settings.cellSize ?? defaultCellSize(samples);
      this.#replace(gridSizeFor(samples, cellSize), cellSize);
    } else {
      // A sample on the region's edge tilts the squares of terrain outside it too.
      const margin = Math.ceil(Math.max(...samples.cellSize) / map.cellSize) + 1;
      for (const { region } of changes) {
        this.#stale.push(region ? grown(map.cellsUnder(region), margin, map.grid) : wholeOf(map.grid));
      }
    }
  }

  #replace({ width, height }: GridSize, cellSize: number): void {
    const map = new NavMap(new NavGrid({ width, height }), cellSize, this.#settings.origin);
    this.#current = { map, obstacles: new Obstacles(this.#world, map) };
    this.#current.obstacles.update([]);
    this.#stale.splice(0, Infinity, wholeOf(map.grid));
  }

  #redraw(map: NavMap, obstacles: Obstacles): void {
    const { grid, maxSlope } = this.#settings;
    const { ground, cellSize } = map;
    for (const box of this.#stale.splice(0)) {
      if (areaOf(box) === 0) continue;
      const cells = grid?.read(box) ?? (ground && terrainCells({ ground, cellSize, maxSlope }, box));
      if (cells) map.grid.write(box, obstacles.cover(cells, box));
    }
  }
}
