import type * as Rapier from '@dimforge/rapier3d-compat';
import { EVERYWHERE, grownBy, overlaps } from '../../../assets/terrain/regions.js';
import { Camera } from '../../../components/camera.js';
import { Ground, GroundChanged, type GroundGrid, type GroundQueries } from '../../../components/ground.js';
import { CharacterController } from '../../../components/physics.js';
import { Terrain } from '../../../components/terrain.js';
import { Transform } from '../../../components/transform.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { Bodies } from '../bodies.js';
import { Character } from '../character.js';
import type { Cube } from '../cube-index.js';
import { Mover } from '../mover.js';
import { Pose } from '../pose.js';
import type { Tile } from './tile.js';
import { Tiles } from './tiles.js';

/** A tile is the whole number of cells that comes nearest to this side. */
const TILE_METRES = 16;
const MAX_TILE_CELLS = 32;
/** Ground is built this far round a body, and further by where it could get to in `LEAD_SECONDS`. */
const MARGIN_METRES = 6;
const LEAD_SECONDS = 1;
const MAX_LEAD_METRES = 48;
/** A body moves only while the ground is solid for its next step and this much more, in case it is struck. */
const SAFETY_METRES = 1;
/** A body that is slower than this, in metres a second, can wait for its ground. */
const IDLE_SPEED = 1;
/** A body that lands and comes to rest takes about as long as making this many triangles solid. */
const LANDING_TRIANGLES = 128;
/** Bodies this near to the player or a camera are set going as fast as their ground can be built. */
const IN_SIGHT_METRES = 48;

const viewer = new Pose();

/** Whether the world has ground, and if so whether tiles can be made of it yet. */
type State = 'none' | 'loading' | 'known';

/** Keeps the terrain and the other chunk layers solid round the bodies that move, nearest first and a few triangles a frame. */
export class SolidGround {
  readonly #world: World;
  readonly #rapier: typeof Rapier;
  readonly #bodies: Bodies;
  readonly #ground: GroundQueries;
  #grid: GroundGrid | null = null;
  #tiles: Tiles;
  /** As the bodies last met it. */
  #state: State = 'none';

  constructor(world: World, rapier: typeof Rapier, bodies: Bodies) {
    this.#world = world;
    this.#rapier = rapier;
    this.#bodies = bodies;
    this.#ground = world.resource(Ground);
    this.#tiles = this.#newTiles();
    world.on(GroundChanged, ({ region }) => {
      // A tile's terrain reaches one cell into its neighbours.
      this.#tiles.sculpt(region ? grownBy(region, Math.max(...(this.#grid?.cellSize ?? [0]))) : EVERYWHERE);
    });
  }

  get exists(): boolean {
    return this.#currentState() !== 'none';
  }

  get triangles(): number {
    return this.#tiles.triangles;
  }

  /** Whether there is anything to build now. Chunks that are yet to come are streaming's work. */
  get busy(): boolean {
    if (this.#grid !== this.#ground.fineGrid || this.#bodies.backlog.size > 0) return true;
    if (this.#currentState() !== 'known') return false;
    this.#tiles.watchAll();
    return this.#tiles.unfinished().length > 0;
  }

  /** `playing` says whether game time is passing. */
  update(triangles: number, playing: boolean): void {
    this.#followGrid();
    if (this.#state === 'none') return;
    const tiles = this.#tiles;
    const { backlog } = this.#bodies;
    if (backlog.size > 0) {
      this.#bodies.make(backlog.nearest(playing ? triangles / LANDING_TRIANGLES : Infinity, this.#viewers()));
    }
    for (const body of this.#bodies.active) {
      if (!(body instanceof Mover)) continue;
      this.#claim(body);
      tiles.watch(body);
    }
    tiles.nextFrame();
    if (this.#state !== 'known') return;
    let left = triangles;
    for (const { tile, idle } of this.#byUrgency(tiles.unfinished())) {
      if (left <= 0) break;
      const { dressings, solid } = tile;
      left = tiles.count(tile, () => tile.work(left));
      if (dressings > 0 && tile.dressings > dressings) this.#displaceOn(tile);
      // So that a map full of waiting bodies is set going a few at a time.
      if (!playing || solid || !tile.solid || idle <= IN_SIGHT_METRES ** 2) continue;
      left -= LANDING_TRIANGLES * (this.#bodiesOn(tile).length + backlog.over(cubeOver(tile)).length);
    }
  }

  /** Prepares every active mover. */
  prepareStep(seconds: number): void {
    this.#followState();
    const { backlog } = this.#bodies;
    const ready = this.#tiles.ready.splice(0);
    for (const { users } of ready) for (const mover of users) this.#bodies.active.add(mover);
    // Whatever moves is over solid tiles, so it cannot meet what is left in the backlog.
    this.#bodies.make(
      this.#state === 'none' ? [...backlog.entities()] : ready.flatMap((tile) => backlog.over(cubeOver(tile))),
    );
    for (const body of this.#bodies.active) if (body instanceof Mover) this.prepare(body, seconds);
  }

  /** Puts the ground round a body into its space, and has the body wait if its next step could reach any that is unbuilt. */
  prepare(mover: Mover, seconds: number): void {
    if (this.#state !== 'none') this.#claim(mover);
    if (this.#state !== 'known') mover.waiting = this.#state === 'loading';
    else mover.waiting = !this.#tiles.isSolid(this.#tilesRound(mover, SAFETY_METRES, seconds));
  }

  /** Whether there is ground, and none of it is solid under a cube. */
  isUnbuilt({ x, z, half }: Cube): boolean {
    return this.exists && !this.#tiles.isAnySolid(this.#tilesWithin(x, z, half));
  }

  release(mover: Mover): void {
    this.#tiles.release(mover);
  }

  free(): void {
    this.#tiles.free();
  }

  #currentState(): State {
    const world = this.#world;
    if (this.#grid !== this.#ground.fineGrid) return 'loading';
    if (this.#grid) return 'known';
    const [terrain] = world.query(Terrain);
    if (terrain === undefined) return 'none';
    if (!this.#ground.source) {
      throw new ScarpError('bad-usage', 'Nothing will load the Terrain for physics: add the streaming() plugin.');
    }
    return world.columns(Terrain).loadGround[terrain] ? 'loading' : 'known';
  }

  #followGrid(): void {
    if (this.#grid !== this.#ground.fineGrid) {
      this.#grid = this.#ground.fineGrid;
      this.#startOver();
    }
    this.#followState();
  }

  #followState(): void {
    const state = this.#currentState();
    if (state === this.#state) return;
    this.#state = state;
    if (state === 'none') this.#startOver();
    else this.#alertAll();
  }

  #startOver(): void {
    this.#tiles.free();
    this.#tiles = this.#newTiles();
    this.#alertAll();
  }

  #alertAll(): void {
    for (const mover of this.#bodies.movers) this.#bodies.active.add(mover);
  }

  #newTiles(): Tiles {
    const sideOf = (cell = 1): number => cell * clamp(Math.round(TILE_METRES / cell), 1, MAX_TILE_CELLS);
    return new Tiles(this.#rapier, this.#ground, [sideOf(this.#grid?.cellSize[0]), sideOf(this.#grid?.cellSize[1])]);
  }

  #claim(mover: Mover): void {
    this.#tiles.claim(mover, this.#tilesRound(mover, MARGIN_METRES, LEAD_SECONDS));
  }

  /** The first and last column and row of the tiles within a margin of where a body could get to in some time. */
  #tilesRound({ entity, radius, speed }: Mover, margin: number, seconds: number): Region {
    const { position } = this.#world.columns(Transform);
    const reach = radius + margin + Math.min(speed * seconds, MAX_LEAD_METRES);
    return this.#tilesWithin(position[3 * entity], position[3 * entity + 2], reach);
  }

  #tilesWithin(x: number, z: number, reach: number): Region {
    const { size } = this.#tiles;
    return {
      minX: Math.floor((x - reach) / size[0]),
      minZ: Math.floor((z - reach) / size[1]),
      maxX: Math.floor((x + reach) / size[0]),
      maxZ: Math.floor((z + reach) / size[1]),
    };
  }

  /** Where the cameras and the first character are. */
  #viewers(): Vec3[] {
    const world = this.#world;
    return [...world.query(Camera), ...world.query(CharacterController).subarray(0, 1)].map((entity) => {
      const [x, y, z] = viewer.ofEntity(world, entity).position;
      return [x, y, z];
    });
  }

  /** Those that a character or a fast body wants come first. The rest come by `idle`, their squared distance from a viewer. */
  #byUrgency(tiles: readonly Tile[]): { tile: Tile; idle: number }[] {
    if (tiles.length === 0) return [];
    const { position } = this.#world.columns(Transform);
    const viewers = this.#viewers();
    const ranked = tiles.map((tile) => {
      let urgent = Infinity;
      let underfoot = Infinity;
      let idle = Infinity;
      for (const mover of tile.users) {
        const gap = squaredGap(position[3 * mover.entity], position[3 * mover.entity + 2], tile.region);
        if (mover instanceof Character || mover.speed > IDLE_SPEED) urgent = Math.min(urgent, gap);
        underfoot = Math.min(underfoot, gap);
      }
      for (const point of viewers) idle = Math.min(idle, squaredGap(point[0], point[2], tile.region));
      return { tile, urgent, idle, underfoot };
    });
    return ranked.sort((a, b) => a.urgent - b.urgent || a.idle - b.idle || a.underfoot - b.underfoot);
  }

  /** Those that reach over it. */
  #bodiesOn({ region, users }: Tile): Mover[] {
    const { position } = this.#world.columns(Transform);
    return [...users].filter(({ entity, radius }) => {
      const [x, z] = [position[3 * entity], position[3 * entity + 2]];
      return overlaps(grownBy(region, radius), { minX: x, minZ: z, maxX: x, maxZ: z });
    });
  }

  /** A new rock may stand where they are. */
  #displaceOn(tile: Tile): void {
    for (const mover of this.#bodiesOn(tile)) {
      mover.displaced = true;
      this.#bodies.active.add(mover);
    }
  }
}

function squaredGap(x: number, z: number, { minX, minZ, maxX, maxZ }: Region): number {
  return (x - clamp(x, minX, maxX)) ** 2 + (z - clamp(z, minZ, maxZ)) ** 2;
}

function cubeOver({ region: { minX, minZ, maxX, maxZ } }: Tile): Cube {
  return { x: (minX + maxX) / 2, y: 0, z: (minZ + maxZ) / 2, half: Math.max(maxX - minX, maxZ - minZ) / 2 };
}
