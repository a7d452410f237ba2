import { EVERYWHERE, grownBy, overlaps, unionOf } from '../../../assets/terrain/regions.js';
import { Ground, GroundChanged, type GroundGrid, type GroundQueries } from '../../../components/ground.js';
import { Terrain } from '../../../components/terrain.js';
import { Transform } from '../../../components/transform.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { Region, Vec2 } from '../../../engine/math/types.js';
import type { Mover } from '../mover.js';
import type { Space } from '../space.js';
import { Tile } from './tile.js';

/** A tile is the whole number of cells that comes nearest to this side. */
const TILE_METRES = 16;
const MAX_TILE_CELLS = 32;
/** Ground is built this far round a body, and further by where it could get to in `LEAD_SECONDS`. */
const MARGIN_METRES = 6;
const LEAD_SECONDS = 1;
const MAX_LEAD_METRES = 48;
/** A body moves only while the ground is solid for its next step and this much more, in case it is struck. */
const SAFETY_METRES = 1;
/** A tile that no body is near is kept for this many frames, since bodies often come back. */
const KEEP_FRAMES = 120;
/** Streaming tests its chunks against every region that is held, so those of the tiles in such a square are joined. */
const BLOCK_METRES = 128;

/** One number for a pair of whole numbers, each within some thirty million of zero. */
function keyOf(column: number, row: number): number {
  return row * 2 ** 26 + column;
}

function isSameRegion(a: Region, b: Region | undefined): boolean {
  return a.minX === b?.minX && a.minZ === b.minZ && a.maxX === b.maxX && a.maxZ === b.maxZ;
}

/** Keeps the terrain and the other chunk layers solid round the bodies that move, nearest first and a few triangles a frame. */
export class SolidGround {
  readonly #world: World;
  readonly #space: Space;
  readonly #tiles = new Map<number, Tile>();
  readonly #ground: GroundQueries;
  /** By block: the region that is held, and its release. */
  readonly #holds = new Map<number, { readonly region: Region; readonly release: () => void }>();
  #grid: GroundGrid | null = null;
  #tileSize: Vec2 = [TILE_METRES, TILE_METRES];
  #frame = 0;

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
    this.#ground = world.resource(Ground);
    world.on(GroundChanged, ({ region }) => {
      // A tile's terrain reaches one cell into its neighbours.
      const reached = region ? grownBy(region, Math.max(...(this.#grid?.cellSize ?? [0]))) : EVERYWHERE;
      for (const tile of this.#tiles.values()) tile.sculpted ||= overlaps(reached, tile.region);
    });
  }

  get triangles(): number {
    return [...this.#tiles.values()].reduce((sum, { triangles }) => sum + triangles, 0);
  }

  /** Whether there is anything to build now. Chunks that are yet to come are streaming's work. */
  get busy(): boolean {
    return this.#grid !== this.#ground.grid || this.#unfinished().length > 0;
  }

  update(movers: ReadonlySet<Mover>, triangles: number): void {
    this.#frame++;
    this.#followGrid();
    for (const tile of this.#tiles.values()) tile.distance = Infinity;
    if (this.#state !== 'none') for (const mover of movers) this.#want(mover);
    for (const [key, tile] of this.#tiles) {
      if (this.#frame - tile.keptIn <= KEEP_FRAMES) continue;
      tile.free();
      this.#tiles.delete(key);
    }
    this.#hold();
    let left = triangles;
    for (const tile of this.#unfinished().sort((a, b) => a.distance - b.distance)) {
      const { dressings } = tile;
      left = tile.work(left);
      if (dressings > 0 && tile.dressings > dressings) this.#displaceOn(tile, movers);
    }
  }

  isReadyFor(mover: Mover, seconds: number): boolean {
    const state = this.#state;
    if (state !== 'known') return state === 'none';
    const reach = mover.radius + SAFETY_METRES + Math.min(mover.speed * seconds, MAX_LEAD_METRES);
    const { minX, minZ, maxX, maxZ } = this.#tilesRound(mover, reach);
    for (let row = minZ; row <= maxZ; row++) {
      for (let column = minX; column <= maxX; column++) if (!this.#tiles.get(keyOf(column, row))?.solid) return false;
    }
    return true;
  }

  place(): void {
    for (const tile of this.#tiles.values()) tile.place();
  }

  /** Whether the world has ground, and if so whether tiles can be made of it yet. */
  get #state(): 'none' | 'loading' | 'known' {
    const world = this.#world;
    if (this.#grid !== this.#ground.grid) return 'loading';
    if (this.#grid) return 'known';
    const [terrain] = world.query(Terrain);
    if (terrain === undefined) return 'none';
    if (!this.#ground.source) {
      throw new ScarpError('bad-usage', 'Nothing will load the Terrain for physics: add the streaming() plugin.');
    }
    return world.columns(Terrain).loadGround[terrain] ? 'loading' : 'known';
  }

  #followGrid(): void {
    const { grid } = this.#ground;
    if (grid === this.#grid && this.#state !== 'none') return;
    for (const tile of this.#tiles.values()) tile.free();
    this.#tiles.clear();
    this.#grid = grid;
    const sideOf = (cell = 1): number => cell * clamp(Math.round(TILE_METRES / cell), 1, MAX_TILE_CELLS);
    this.#tileSize = [sideOf(grid?.cellSize[0]), sideOf(grid?.cellSize[1])];
  }

  /** The first and last column and row of the tiles within reach of a body. */
  #tilesRound({ entity }: Mover, reach: number): Region {
    const { position } = this.#world.store(Transform);
    const [width, depth] = this.#tileSize;
    return {
      minX: Math.floor((position[3 * entity] - reach) / width),
      minZ: Math.floor((position[3 * entity + 2] - reach) / depth),
      maxX: Math.floor((position[3 * entity] + reach) / width),
      maxZ: Math.floor((position[3 * entity + 2] + reach) / depth),
    };
  }

  /** A new rock may stand where they are. */
  #displaceOn({ region }: Tile, movers: Iterable<Mover>): void {
    for (const mover of movers) {
      const [x, , z] = mover.pose.position;
      mover.displaced ||= overlaps(grownBy(region, mover.radius), { minX: x, minZ: z, maxX: x, maxZ: z });
    }
  }

  #want(mover: Mover): void {
    const { position } = this.#world.store(Transform);
    const x = position[3 * mover.entity];
    const z = position[3 * mover.entity + 2];
    const reach = mover.radius + MARGIN_METRES + Math.min(mover.speed * LEAD_SECONDS, MAX_LEAD_METRES);
    const { minX, minZ, maxX, maxZ } = this.#tilesRound(mover, reach);
    for (let row = minZ; row <= maxZ; row++) {
      for (let column = minX; column <= maxX; column++) {
        const tile = this.#tileAt(column, row);
        const { region } = tile;
        const gapX = x - clamp(x, region.minX, region.maxX);
        const gapZ = z - clamp(z, region.minZ, region.maxZ);
        tile.distance = Math.min(tile.distance, Math.sqrt(gapX * gapX + gapZ * gapZ));
        tile.keptIn = this.#frame;
      }
    }
  }

  #tileAt(column: number, row: number): Tile {
    const known = this.#tiles.get(keyOf(column, row));
    if (known) return known;
    const [width, depth] = this.#tileSize;
    const region = { minX: column * width, minZ: row * depth, maxX: (column + 1) * width, maxZ: (row + 1) * depth };
    const tile = new Tile(this.#space, region);
    this.#tiles.set(keyOf(column, row), tile);
    return tile;
  }

  /** Asks streaming for the chunks of the tiles that are wanted. */
  #hold(): void {
    const blocks = new Map<number, Region>();
    for (const { distance, inputs } of this.#tiles.values()) {
      if (distance === Infinity) continue;
      const key = keyOf(Math.floor(inputs.minX / BLOCK_METRES), Math.floor(inputs.minZ / BLOCK_METRES));
      blocks.set(key, unionOf(inputs, blocks.get(key) ?? inputs));
    }
    for (const [key, { region, release }] of this.#holds) {
      if (isSameRegion(region, blocks.get(key))) continue;
      release();
      this.#holds.delete(key);
    }
    for (const [key, region] of blocks) {
      if (!this.#holds.has(key)) this.#holds.set(key, { region, release: this.#ground.hold(region) });
    }
  }

  /** Starts the builds that are due, and lists the wanted tiles that have one. */
  #unfinished(): Tile[] {
    if (this.#state !== 'known') return [];
    const wanted = [...this.#tiles.values()].filter(({ distance }) => distance < Infinity);
    for (const tile of wanted) tile.refresh(this.#ground);
    return wanted.filter(({ building }) => building);
  }
}
