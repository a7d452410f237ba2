import { type BiomeInputs, habitatReach } from '../../../assets/biomes/habitat.js';
import { buildGrassTile, GRASS_TILE_METRES } from '../../../assets/ground/grass-tile.js';
import type { GroundQueries } from '../../../components/ground.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { framesUntilDue } from '../ground/due.js';
import { habitatOf } from '../habitat-of.js';

interface Tile {
  readonly region: Region;
  words?: Float32Array;
  /** The frame by which it should be built again, or Infinity. */
  due: number;
  /** To the nearest camera. */
  distance: number;
}

/** One takes about half a millisecond. */
const TILES_PER_FRAME = 3;

const keyOf = (across: number, down: number): number => down * 2 ** 24 + across;

/** The tiles that grass is sown from, within its range of the cameras. */
export class GrassTiles {
  busy = false;
  readonly #ground: GroundQueries;
  readonly #tiles = new Map<number, Tile>();
  #frame = 0;

  constructor(ground: GroundQueries) {
    this.#ground = ground;
  }

  wordsOf(across: number, down: number): Float32Array | undefined {
    return across < 0 ? undefined : this.#tiles.get(keyOf(across, down))?.words;
  }

  update(inputs: BiomeInputs, cameras: readonly Vec3[], range: number): void {
    this.#frame++;
    for (const tile of this.#tiles.values()) tile.distance = Infinity;
    for (const camera of cameras) this.#want(camera, range);
    const stale: Tile[] = [];
    for (const [key, tile] of this.#tiles) {
      if (tile.distance === Infinity) this.#tiles.delete(key);
      else if (tile.due < Infinity) stale.push(tile);
    }
    const kinds = Object.values(inputs.settings.grass);
    let left = TILES_PER_FRAME;
    this.busy = false;
    for (const tile of stale.sort((a, b) => a.due - b.due || a.distance - b.distance)) {
      this.busy = left === 0;
      if (this.busy) return;
      const habitat = habitatOf(
        this.#ground,
        { ...inputs, clearings: inputs.clearings?.filter(({ keepsGrass }) => !keepsGrass) },
        tile.region,
      );
      if (!habitat) continue;
      tile.words = buildGrassTile(habitat, kinds, tile.region);
      tile.due = Infinity;
      left--;
    }
  }

  invalidate(region: Region, ofHeights: boolean): void {
    const { grid } = this.#ground;
    const reach = grid && ofHeights ? habitatReach(grid) : 0;
    for (const tile of this.#tiles.values())
      tile.due = Math.min(tile.due, this.#frame + framesUntilDue(tile.region, region, reach));
  }

  #want([x, y, z]: Vec3, range: number): void {
    const { extent } = this.#ground;
    // From high above, even a cliff's top is out of range.
    if (!extent || y - this.#ground.heightAt(x, z) > 3 * range) return;
    const side = GRASS_TILE_METRES;
    const [left, top] = [x, z].map((metres) => Math.max(0, Math.floor((metres - range) / side)));
    for (let down = top; down * side < Math.min(z + range, extent.maxZ); down++) {
      for (let across = left; across * side < Math.min(x + range, extent.maxX); across++) {
        const [minX, minZ] = [across * side, down * side];
        const distance = Math.hypot(Math.max(minX - x, 0, x - minX - side), Math.max(minZ - z, 0, z - minZ - side));
        if (distance > range) continue;
        const tile = this.#tiles.get(keyOf(across, down)) ?? {
          region: { minX, minZ, maxX: minX + side, maxZ: minZ + side },
          due: 0,
          distance,
        };
        tile.distance = Math.min(tile.distance, distance);
        this.#tiles.set(keyOf(across, down), tile);
      }
    }
  }
}
