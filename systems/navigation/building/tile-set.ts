import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Region } from '../../../engine/math/types.js';
import type { Trips } from '../map/agent-trips.js';
import { boundsOf, type Footprint } from '../map/footprint.js';
import type { NavigationSettings } from '../options.js';
import { Floor } from '../surface/floor.js';
import type { Surface } from '../surface/surface.js';
import { BORDER_CELLS } from '../surface/tiling.js';
import { type BareFloor, coverFloors } from './covering.js';
import type { Solid } from './solid.js';
import { TileBuilder, type TileGround } from './tile-builder.js';
import { TileContents } from './tile-contents.js';
import { rankTiles } from './tile-ranking.js';
import { Underground } from './underground.js';

/** An update builds tiles until their floors have this many cells. One with no solids counts for a share of its own. */
const CELLS_PER_UPDATE = 60_000;
const BARE_SHARE = 1 / 8;
/** While some tiles are not built, all are put in order again this often. */
const UPDATES_BETWEEN_RANKINGS = 60;

export interface TileSource extends TileGround {
  /** Whether the map reaches a region, and whether the ground there can be read now. */
  covers(region: Region): boolean;
  isLoaded(region: Region): boolean;
}

/** Keeps a surface's tiles equal to what stands in them. Those nearest to the agents' ways are built first. */
export class TileSet {
  readonly contents: TileContents;
  readonly #surface: Surface;
  readonly #source: TileSource;
  readonly #settings: NavigationSettings;
  readonly #builder: TileBuilder;
  readonly #underground: Underground;
  /** For the tiles that have something to stand on under the terrain: whether it was built as a cave. */
  readonly #caves = new Map<number, boolean>();
  #isUndergroundDue = false;
  readonly #built = new Map<number, BareFloor[]>();
  /** The tiles that are called for, and those of them that are not built as they now are. */
  readonly #wanted = new Set<number>();
  readonly #stale = new Set<number>();
  /** Whose content has changed since it was last judged. */
  readonly #unjudged = new Set<number>();
  /** The stale tiles that there is room for, with the most urgent last. Undefined when they must be ranked again. */
  #queue: number[] | undefined = [];
  #updates = 0;
  #lastFloor = 0;

  constructor(surface: Surface, source: TileSource, settings: NavigationSettings) {
    this.contents = new TileContents(surface.tiling);
    this.#surface = surface;
    this.#source = source;
    this.#settings = settings;
    this.#builder = new TileBuilder(surface.tiling, source, settings);
    this.#underground = new Underground(surface, this.contents, settings);
    surface.smallSolidAt = (point, radius) => this.contents.smallSolidAt(point, radius);
  }

  /** Whether all are built that there is room for. */
  get isComplete(): boolean {
    return this.#queue?.length === 0;
  }

  /** Whether a tile could be built now. */
  get busy(): boolean {
    return this.#queue?.some((key) => this.#stale.has(key) && this.#isLoaded(key)) ?? true;
  }

  /** Returns the regions that it has left and entered. */
  setSolid(entity: Entity, solid: Solid | undefined): Region[] {
    const { contents } = this;
    const both = [contents.solids.get(entity), solid].filter((one) => one !== undefined);
    if (solid) contents.solids.set(entity, solid);
    else contents.solids.delete(entity);
    for (const one of both) {
      if (contents.wide.get(one) ?? !contents.isWide(one)) this.#toggle(one, one === solid);
      if (one === solid && contents.isWide(one)) contents.wide.set(one, false);
      else contents.wide.delete(one);
      this.#underground.forget(one);
    }
    this.waysChanged();
    return both.map(({ region }) => region);
  }

  setObstacle(footprint: Footprint, isThere: boolean): void {
    const region = boundsOf(footprint);
    for (const key of this.contents.toggle(footprint, isThere)) {
      this.#unjudged.add(key);
      const tile = this.#built.get(key);
      if (!tile) continue;
      const versionOf = (): number => tile.reduce((sum, { floor }) => sum + floor.grid.edits.version, 0);
      const before = versionOf();
      coverFloors(tile, region, this.contents.byTile.get(key)?.obstacles ?? []);
      if (versionOf() !== before) this.#surface.noteChange(grownBy(region, this.#surface.tiling.cellSize));
    }
  }

  /** What leads under the terrain may have changed: a solid, a link, or the ground in a region. */
  waysChanged(region?: Region): void {
    this.#underground.outdate(region);
    this.#isUndergroundDue = true;
  }

  groundChanged(region: Region): void {
    this.waysChanged(region);
    for (const key of this.#built.keys()) if (overlaps(this.#reachOf(key), region)) this.#outdate(key);
  }

  /** A tile that an agent stands in is built at once, or the agent would have no floor. */
  update(trips: Trips, areTripsDue: boolean): void {
    this.#judge();
    const { tiling } = this.#surface;
    if (this.#stale.size > 0) {
      if (areTripsDue || this.#queue?.length !== 0) trips((x, z) => this.#refresh(tiling.keyAt(x, z)));
      if (++this.#updates % UPDATES_BETWEEN_RANKINGS === 0) this.#queue = undefined;
    }
    // In lockstep, what a tick finds must not depend on the frames before it.
    this.#buildNext(trips, this.#settings.lockstep ? Infinity : CELLS_PER_UPDATE);
  }

  /** Builds what a query needs: the tiles in a region or, without one, all that there is room for. */
  require(trips: Trips, region?: Region): void {
    this.#judge();
    if (!region) this.#buildNext(trips, Infinity);
    else if (this.#stale.size > 0) for (const key of this.#surface.tiling.keysIn(region)) this.#refresh(key);
  }

  #outdate(key: number): void {
    this.#unjudged.add(key);
    if (!this.#wanted.has(key)) return;
    this.#stale.add(key);
    this.#queue = undefined;
  }

  #toggle(solid: Solid, isThere: boolean): void {
    for (const key of this.contents.toggle(solid, isThere)) this.#outdate(key);
  }

  #judgeUnderground(): void {
    const { wide, byTile } = this.contents;
    this.#isUndergroundDue = false;
    for (const [solid, wasThere] of wide) {
      const isThere = !this.#underground.isBuried(solid);
      wide.set(solid, isThere);
      if (isThere !== wasThere) this.#toggle(solid, isThere);
    }
    for (const [key, wasCave] of this.#caves) {
      if (this.#underground.hasCave(byTile.get(key)?.solids ?? []) !== wasCave) this.#outdate(key);
    }
  }

  #judge(): void {
    const { contents } = this;
    if (this.#isUndergroundDue) this.#judgeUnderground();
    for (const key of this.#unjudged) {
      const hasSolids = (contents.byTile.get(key)?.solids.size ?? 0) > 0;
      const isNeeded = hasSolids || (!this.#settings.grid && contents.hasNarrowWays(key));
      if (!isNeeded || !this.#source.covers(this.#surface.tiling.regionOf(key))) {
        this.#wanted.delete(key);
        this.#drop(key);
      } else if (!this.#wanted.has(key)) {
        this.#wanted.add(key);
        this.#outdate(key);
      }
    }
    this.#unjudged.clear();
  }

  #buildNext(trips: Trips, cells: number): void {
    this.#queue ??= this.#rank(trips);
    const queue = this.#queue;
    for (let at = queue.length - 1, left = cells; at >= 0 && left > 0; at--) {
      left -= this.#refresh(queue[at]);
      if (!this.#stale.has(queue[at])) queue.splice(at, 1);
    }
  }

  /** It also drops the tiles that there is no room for. */
  #rank(trips: Trips): number[] {
    const { maxTiles } = this.#settings;
    if (this.#stale.size === 0) return [];
    const ranked = rankTiles(this.#wanted.size > maxTiles ? this.#wanted : this.#stale, this.#surface.tiling, trips);
    const kept = ranked.filter(({ key, isOccupied }, at) => {
      if (at < maxTiles || isOccupied) return this.#stale.has(key);
      this.#drop(key);
      return false;
    });
    return kept.map(({ key }) => key).reverse();
  }

  #drop(key: number): void {
    this.#caves.delete(key);
    if (this.#built.delete(key)) this.#surface.setTile(key, undefined);
    if (this.#wanted.has(key)) this.#stale.add(key);
    else this.#stale.delete(key);
  }

  /** Returns the work that it took, in cells. */
  #refresh(key: number): number {
    const content = this.#stale.has(key) && this.contents.byTile.get(key);
    if (!content || !this.#isLoaded(key)) return 0;
    const surface = this.#surface;
    this.#caves.delete(key);
    const hasCave = (): boolean => {
      const isCave = this.#caves.get(key) ?? this.#underground.hasCave(content.solids);
      this.#caves.set(key, isCave);
      return isCave;
    };
    const tile = this.#builder.build(key, content.solids, hasCave).map((data) => {
      return { floor: new Floor({ ...data, id: ++this.#lastFloor }), cells: data.cells };
    });
    if (content.obstacles.size > 0) coverFloors(tile, this.#reachOf(key), content.obstacles);
    for (const { floor } of tile) floor.ground = surface.base.ground;
    this.#built.set(key, tile);
    this.#stale.delete(key);
    surface.setTile(
      key,
      tile.map(({ floor }) => floor),
    );
    return tile.reduce((sum, { cells }) => sum + cells.length, 0) * (content.solids.size > 0 ? 1 : BARE_SHARE);
  }

  #isLoaded(key: number): boolean {
    return this.#source.isLoaded(this.#reachOf(key));
  }

  #reachOf(key: number): Region {
    const { tiling } = this.#surface;
    return grownBy(tiling.regionOf(key), BORDER_CELLS * tiling.cellSize);
  }
}
