import { unionOf } from '../../../assets/terrain/regions.js';
import type { LoadedChunk } from '../../../assets/world/chunk.js';
import type { GroundQueries } from '../../../components/ground.js';
import type { Region } from '../../../engine/math/types.js';
import { isSameChunks, type Tile } from './tile.js';

export function isSameRegion(a: Region, b: Region | undefined): boolean {
  return a.minX === b?.minX && a.minZ === b.minZ && a.maxX === b.maxX && a.maxZ === b.maxZ;
}

/** The wanted tiles in one square of the world. Their chunks are held, and watched, as one region. */
export class Block {
  readonly tiles = new Set<Tile>();
  #hold: { readonly region: Region; readonly release: () => void } | undefined;
  #chunks: readonly LoadedChunk[] | null = null;

  /** Asks streaming for the chunks of its tiles as they are now. */
  hold(ground: GroundQueries): void {
    let region: Region | undefined;
    for (const { inputs } of this.tiles) region = unionOf(inputs, region ?? inputs);
    if (region && isSameRegion(region, this.#hold?.region)) return;
    this.#hold?.release();
    this.#hold = region && { region, release: ground.hold(region) };
  }

  /** Whether any of its chunks may have been loaded or built again since the last call. */
  chunksChanged(ground: GroundQueries): boolean {
    const known = this.#chunks;
    this.#chunks = this.#hold ? ground.chunksIn(this.#hold.region) : null;
    return !(this.#chunks && isSameChunks(this.#chunks, known));
  }
}
