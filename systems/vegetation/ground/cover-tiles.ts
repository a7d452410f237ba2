// Keeps the quadtree of the layers' weights built round the cameras: each level to the same number of its tiles away.
import { type BiomeInputs, habitatReach } from '../../../assets/biomes/habitat.js';
import { type CoverTile, markReachAt, regionOfTile, type TileAddress } from '../../../assets/ground/cover-tile.js';
import type { GroundService } from '../../../assets/ground/ground.worker.js';
import { ATLAS_SIDE, cellMetresAt, MOST_LEVELS, tileMetresAt } from '../../../assets/ground/layout.js';
import { GROUND_WORKER } from '../../../assets/ground/load-ground.js';
import { heightsFor } from '../../../assets/ground/tile-heights.js';
import type { HeightField } from '../../../assets/terrain/height-field.js';
import { grownBy } from '../../../assets/terrain/regions.js';
import type { GroundQueries } from '../../../components/ground.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { WorkerClient } from '../../../engine/workers/client.js';
import { RevisionSender } from '../../../engine/workers/revisions.js';
import { fieldAround } from '../habitat-of.js';
import { framesUntilDue } from './due.js';

export interface HeldTile extends TileAddress {
  /** Its place in the atlas. */
  readonly slot: number;
  /** Undefined until it has first been built. It is replaced, never changed. */
  content?: CoverTile;
  /** The frame by which it should be built again, or Infinity. */
  due: number;
  isOrdered: boolean;
  wantedIn: number;
}

const SLOTS = ATLAS_SIDE * ATLAS_SIDE;
const MOST_ORDERS = 4;
/** Tiles are built a little before they show. */
const LOOK_AHEAD = 1.1;
/** What is wanted is worked out again once a camera has moved this far. */
const RESTING_METRES = 8;
/** In a paged world, a tile of more cells than this is built from the overview, so that it has no pages loaded. */
const MOST_PAGED_CELLS = 256;
const MOST_DEATHS = 3;

const keyOf = (level: number, x: number, z: number): number => (z * 2 ** 16 + x) * MOST_LEVELS + level;

export class CoverTiles {
  readonly tiles = new Map<number, HeldTile>();
  /** The level whose one tile covers the map. */
  topLevel = 0;
  /** How many of its own tiles away each level shows. It is less than was asked for if the atlas would overflow. */
  reach = 0;
  /** Counts the changes to what is built. */
  version = 0;
  busy = false;
  readonly #ground: GroundQueries;
  readonly #worker = new WorkerClient<GroundService>(GROUND_WORKER, {
    onStart: () => this.#send(new RevisionSender()),
  });
  #revisions!: RevisionSender;
  #inputs!: BiomeInputs;
  #sent: BiomeInputs | undefined;
  #wanted: HeldTile[] = [];
  #planned = '';
  #round = 0;
  #frame = 0;
  #deaths = 0;
  #failure: unknown;

  constructor(ground: GroundQueries) {
    this.#ground = ground;
  }

  /** The tile, or else the finest over it that has been built. */
  finestOver(level: number, x: number, z: number): HeldTile | undefined {
    const tile = this.tiles.get(keyOf(level, x, z));
    if (tile?.content) return tile;
    return level < this.topLevel ? this.finestOver(level + 1, x >> 1, z >> 1) : undefined;
  }

  /** Each centre's y is its height above the ground. */
  update(inputs: BiomeInputs, centres: readonly Vec3[], reach: number): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    this.#inputs = inputs;
    const { extent } = this.#ground;
    this.busy = false;
    if (!extent) return;
    const plan = [reach, ...centres.flat().map((metres) => Math.round(metres / RESTING_METRES))].join();
    if (plan !== this.#planned) this.#plan(centres, reach, extent);
    this.#planned = plan;
    this.#frame++;
    for (const tile of this.#wanted.filter(({ due }) => due < Infinity).sort((a, b) => a.due - b.due))
      this.#order(tile);
    this.busy = this.#worker.pending > 0;
  }

  /** `ofHeights` says that the heights changed, which rules read from afar. */
  invalidate(region: Region, ofHeights: boolean): void {
    const { grid } = this.#ground;
    for (const tile of this.tiles.values()) {
      const reach = grid && ofHeights ? habitatReach(grid, cellMetresAt(tile.level)) : 0;
      const frames = framesUntilDue(grownBy(regionOfTile(tile), markReachAt(tile.level)), region, reach);
      tile.due = Math.min(tile.due, this.#frame + frames + tile.level);
    }
  }

  /** For another terrain. */
  clear(): void {
    this.tiles.clear();
    this.#wanted = [];
    this.#planned = '';
    this.version++;
  }

  dispose(): Promise<void> {
    return this.#worker.dispose();
  }

  #plan(centres: readonly Vec3[], reach: number, extent: Region): void {
    const levels = Math.ceil(Math.log2(Math.max(extent.maxX, extent.maxZ) / tileMetresAt(0)));
    this.topLevel = Math.min(Math.max(levels, 0), MOST_LEVELS - 1);
    const addresses = this.#addressesNear(centres, reach, extent);
    if (addresses.length > SLOTS && reach > 0.1) {
      this.#plan(centres, 0.85 * reach, extent);
      return;
    }
    this.reach = reach;
    this.#round++;
    this.version++;
    const kept = addresses.slice(0, SLOTS);
    for (const { level, x, z } of kept) {
      const tile = this.tiles.get(keyOf(level, x, z));
      if (tile) tile.wantedIn = this.#round;
    }
    this.#wanted = kept.map(
      (address) => this.tiles.get(keyOf(address.level, address.x, address.z)) ?? this.#add(address),
    );
  }

  /** Coarse ones first. */
  #addressesNear(centres: readonly Vec3[], reach: number, extent: Region): TileAddress[] {
    const found: TileAddress[] = [{ level: this.topLevel, x: 0, z: 0 }];
    for (const parent of found) {
      for (let quadrant = 0; quadrant < 4 && parent.level > 0; quadrant++) {
        const child = { level: parent.level - 1, x: 2 * parent.x + (quadrant & 1), z: 2 * parent.z + (quadrant >> 1) };
        const { minX, minZ, maxX, maxZ } = regionOfTile(child);
        const isNear = ([x, y, z]: Vec3): boolean =>
          Math.hypot(Math.max(minX - x, 0, x - maxX), y, Math.max(minZ - z, 0, z - maxZ)) <
          LOOK_AHEAD * reach * (maxX - minX);
        if (minX < extent.maxX && minZ < extent.maxZ && centres.some(isNear)) found.push(child);
      }
    }
    return found;
  }

  /** Once the atlas is full, it takes the slot of the tile that was wanted longest ago. */
  #add(address: TileAddress): HeldTile {
    let slot = this.tiles.size;
    if (slot === SLOTS) {
      const oldest = [...this.tiles.values()].reduce((best, tile) => (tile.wantedIn < best.wantedIn ? tile : best));
      this.tiles.delete(keyOf(oldest.level, oldest.x, oldest.z));
      slot = oldest.slot;
    }
    // What is missing comes first, and coarse before fine, so that there is always something to show.
    const tile = { ...address, slot, due: -address.level, isOrdered: false, wantedIn: this.#round };
    this.tiles.set(keyOf(address.level, address.x, address.z), tile);
    return tile;
  }

  #order(tile: HeldTile): void {
    if (tile.isOrdered || this.#worker.pending >= MOST_ORDERS) return;
    const { level, x, z } = tile;
    const region = regionOfTile(tile);
    const source = this.#sourceOf(region);
    if (!source) return;
    const field = heightsFor(source, region, cellMetresAt(level));
    if (this.#sent && this.#sent !== this.#inputs) this.#send(this.#revisions);
    Object.assign(tile, { due: Infinity, isOrdered: true });
    this.#worker
      .call('tile', { field, address: { level, x, z } }, { transfer: [field.heights.buffer as ArrayBuffer] })
      .then(
        (content) => {
          Object.assign(tile, { content, isOrdered: false });
          this.#deaths = 0;
          this.version++;
        },
        (error) => {
          tile.isOrdered = false;
          const hasDied = error instanceof ScarpError && error.code === 'worker-died';
          if (hasDied && this.#deaths++ < MOST_DEATHS * MOST_ORDERS) tile.due = 0;
          else this.#failure = error;
        },
      );
  }

  #sourceOf(region: Region): HeightField | null {
    const ground = this.#ground;
    const { grid } = ground;
    if (!grid) return null;
    const isWide = region.maxX - region.minX > MOST_PAGED_CELLS * Math.min(...grid.cellSize);
    return isWide ? ground.overview : fieldAround(ground, grownBy(region, habitatReach(grid)));
  }

  /** A failure shows in the next tile. */
  #send(revisions: RevisionSender): void {
    this.#revisions = revisions;
    this.#sent = this.#inputs;
    this.#worker.call('setInputs', revisions.pack(this.#inputs)).catch(() => {});
  }
}
