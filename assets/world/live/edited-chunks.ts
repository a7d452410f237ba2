import type { Region } from '../../../engine/math/types.js';
import { contains } from '../../terrain/regions.js';
import { type ChunkAddress, type ChunkGrid, childOf, nameOf, quadrantsOf, regionOf, rootOf } from '../grid.js';

/** What an edit makes out of date. */
export interface Edit {
  /** Where it was made. Its effects reach further. */
  readonly made: readonly Region[];
  /** Where obstructions may have come or gone. */
  readonly regions: readonly Region[];
  /** Whether only a game's own layers have changed, so that a chunk's others can be kept. */
  readonly keepsGround?: boolean;
  touches(address: ChunkAddress): boolean;
}

/** The chunks of a baked world that no longer match their files. */
export class EditedChunks {
  readonly #grid: ChunkGrid;
  /** By name: whether all its descendants were edited too, which are then not listed. */
  readonly #edited = new Map<string, boolean>();
  readonly #strays = new Map<string, number>();

  constructor(grid: ChunkGrid) {
    this.#grid = grid;
  }

  has(address: ChunkAddress): boolean {
    if (this.#edited.size === 0) return false;
    for (let up = rootOf(this.#grid).level - address.level; up >= 0; up--) {
      const whole = this.#edited.get(nameOf({ level: address.level + up, x: address.x >> up, z: address.z >> up }));
      if (whole !== false) return whole === true;
    }
    return true;
  }

  /** How many metres a chunk's heights may lie from those in its file. Undefined unless it has been sculpted. */
  strayOf(address: ChunkAddress): number | undefined {
    return this.#strays.get(nameOf(address));
  }

  /** `stray` is for an edit of the heights. */
  add(edit: Edit, stray?: number, address = rootOf(this.#grid)): void {
    if (!edit.touches(address)) return;
    const name = nameOf(address);
    const whole = edit.made.some((region) => contains(region, regionOf(this.#grid, address)));
    this.#edited.set(name, whole || this.#edited.get(name) === true);
    if (stray !== undefined) this.#strays.set(name, Math.max(stray, this.#strays.get(name) ?? 0));
    else if (whole) return;
    if (address.level === 0) return;
    for (const quadrant of quadrantsOf(this.#grid, address)) this.add(edit, stray, childOf(address, quadrant));
  }
}
