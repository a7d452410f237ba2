import { overlaps } from '../../assets/terrain/regions.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';

interface Tile {
  readonly region: Region;
  entities: readonly EntityHandle[];
  isStale: boolean;
  wantedIn: number;
}

/** Squares of the world whose entities exist only while something is near. */
export class Tiles {
  readonly side: number;
  readonly #world: World;
  readonly #tiles = new Map<number, Tile>();
  #round = 0;

  constructor(world: World, side: number) {
    this.#world = world;
    this.side = side;
  }

  /** Keeps the tiles within a distance of a point until the next `sweep`. */
  want(x: number, z: number, radius: number, extent: Region): void {
    const { side } = this;
    for (
      let down = Math.max(0, Math.floor((z - radius) / side));
      down * side < Math.min(z + radius, extent.maxZ);
      down++
    ) {
      for (
        let across = Math.max(0, Math.floor((x - radius) / side));
        across * side < Math.min(x + radius, extent.maxX);
        across++
      ) {
        const [minX, minZ] = [across * side, down * side];
        if (Math.hypot(Math.max(minX - x, 0, x - minX - side), Math.max(minZ - z, 0, z - minZ - side)) > radius)
          continue;
        const key = down * 2 ** 24 + across;
        const tile = this.#tiles.get(key) ?? {
          region: { minX, minZ, maxX: minX + side, maxZ: minZ + side },
          entities: [],
          isStale: true,
          wantedIn: 0,
        };
        tile.wantedIn = this.#round;
        this.#tiles.set(key, tile);
      }
    }
  }

  /** Drops the tiles that were not wanted since the last call. */
  sweep(): void {
    for (const [key, tile] of this.#tiles) {
      if (tile.wantedIn === this.#round) continue;
      this.#replace(tile, []);
      this.#tiles.delete(key);
    }
    this.#round++;
  }

  invalidate(region: Region): void {
    for (const tile of this.#tiles.values()) tile.isStale ||= overlaps(tile.region, region);
  }

  /** Fills at most some of the tiles that are new or out of date, and returns whether more wait. `spawn` gives null while it cannot. */
  fill(most: number, spawn: (region: Region) => readonly EntityHandle[] | null): boolean {
    let left = most;
    for (const tile of this.#tiles.values()) {
      if (!tile.isStale) continue;
      if (left <= 0) return true;
      const entities = spawn(tile.region);
      if (!entities) continue;
      this.#replace(tile, entities);
      left--;
    }
    return false;
  }

  clear(): void {
    this.#round++;
    this.sweep();
  }

  #replace(tile: Tile, entities: readonly EntityHandle[]): void {
    for (const entity of tile.entities) if (entity.alive) this.#world.despawn(entity);
    tile.entities = entities;
    tile.isStale = false;
  }
}
