import { grownBy, holds, overlaps } from '../../../assets/terrain/regions.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { boundsOf, type Footprint } from '../map/footprint.js';
import { standsAt } from '../surface/places.js';
import { BORDER_CELLS, type Tiling } from '../surface/tiling.js';
import { isSmall, type Solid } from './solid.js';

/** With wider cells than this, the base floor does no obstacle justice. */
const COARSE_CELL_METRES = 2.6;
/** An obstacle that is longer than this is a wall. Its gap to another is a door up to this many cells of the base floor. */
const LONGEST_POST_METRES = 2;
const WIDEST_DOOR_CELLS = 4;
/** Anything that covers more tiles than this is left out: at 32 m, it is over 16 km square. */
const MOST_TILES_COVERED = 2 ** 18;

export interface TileContent {
  readonly solids: Set<Solid>;
  readonly obstacles: Set<Footprint>;
}

/** What stands in each tile, or so near that the tile's border or the base floor's cells beside it are affected. */
export class TileContents {
  readonly byTile = new Map<number, TileContent>();
  readonly solids = new Map<Entity, Solid>();
  /** The solids that are over two tiles wide both ways, and whether each is in its tiles: a buried one is in none. */
  readonly wide = new Map<Solid, boolean>();
  readonly #tiling: Tiling;
  readonly #baseCellSize: number;

  constructor(tiling: Tiling) {
    this.#tiling = tiling;
    this.#baseCellSize = tiling.subdivisions * tiling.cellSize;
  }

  /** Returns the tiles that it is in. */
  toggle(thing: Solid | Footprint, isThere: boolean): number[] {
    const keys = this.tilesNear('region' in thing ? thing.region : boundsOf(thing));
    for (const key of keys) {
      const content = this.byTile.get(key) ?? { solids: new Set(), obstacles: new Set() };
      const things: Set<Solid | Footprint> = 'region' in thing ? content.solids : content.obstacles;
      if (isThere) things.add(thing);
      else things.delete(thing);
      if (content.solids.size + content.obstacles.size > 0) this.byTile.set(key, content);
      else this.byTile.delete(key);
    }
    return keys;
  }

  isWide({ region }: Solid): boolean {
    return Math.min(region.maxX - region.minX, region.maxZ - region.minZ) > 2 * this.#tiling.metres;
  }

  /** The distance from a point to the furthest corner of the small solids that cover it, or 0. One with room for an agent does not cover a point on its top. */
  smallSolidAt([x, y, z]: Vec3, radius: number): number {
    let reach = 0;
    for (const solid of this.byTile.get(this.#tiling.keyAt(x, z))?.solids ?? []) {
      if (!holds(solid.region, x, z) || !isSmall(solid)) continue;
      const { minX, minZ, maxX, maxZ } = solid.region;
      if (standsAt(y - solid.top) && Math.min(maxX - minX, maxZ - minZ) > 2 * radius) continue;
      const [runX, runZ] = [Math.max(x - minX, maxX - x), Math.max(z - minZ, maxZ - z)];
      reach = Math.max(reach, Math.sqrt(runX * runX + runZ * runZ));
    }
    return reach;
  }

  tilesNear(region: Region): number[] {
    const near = grownBy(region, Math.max(BORDER_CELLS * this.#tiling.cellSize, this.#baseCellSize + 1));
    return this.#tiling.countIn(near) <= MOST_TILES_COVERED ? this.#tiling.keysIn(near) : [];
  }

  solidsIn(region: Region): Solid[] {
    const near =
      this.#tiling.countIn(region) < this.byTile.size
        ? this.#tiling.keysIn(region).flatMap((key) => [...(this.byTile.get(key)?.solids ?? [])])
        : this.solids.values();
    return [...new Set([...near, ...this.wide.keys()])].filter((solid) => overlaps(solid.region, region));
  }

  /** Whether the base floor's cells could close a way between a tile's obstacles. */
  hasNarrowWays(key: number): boolean {
    const obstacles = [...(this.byTile.get(key)?.obstacles ?? [])].map(boundsOf);
    if (this.#tiling.subdivisions === 1) return false;
    if (this.#baseCellSize > COARSE_CELL_METRES) return obstacles.length > 0;
    return obstacles.some((wall) => {
      if (Math.max(wall.maxX - wall.minX, wall.maxZ - wall.minZ) <= LONGEST_POST_METRES) return false;
      const near = grownBy(wall, WIDEST_DOOR_CELLS * this.#baseCellSize);
      return obstacles.some((other) => other !== wall && overlaps(near, other));
    });
  }
}
