import { overlaps } from '../../../assets/terrain/regions.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { EditLog } from '../grid/edit-log.js';
import { BLOCKED } from '../grid/nav-grid.js';
import type { Footprint } from '../map/footprint.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, CELL, type Floor } from './floor.js';
import type { Link } from './link.js';
import type { Posts } from './posts.js';
import { BORDER_CELLS, Tiling } from './tiling.js';

/** Two floors' copies of one cell differ by no more than rounding. */
const SAME_HEIGHT_METRES = 0.05;
/** The log of edits counts in metres, over a square of this side about the origin. */
const LOGGED_METRES = 2 ** 25;
/** A floor counts as this much further from a point if it is blocked there, as the ground under a low deck is. */
const BLOCKED_METRES = 1.2;
const NO_FLOORS: readonly Floor[] = [];

/**
 * All that agents walk on. The base floor covers the ground, and is blocked wherever anything stands on it or over it.
 * Tiles lie over such places, each with a finer floor for every layer. It knows no ECS, so workers hold copies.
 */
export class Surface {
  readonly base: NavMap;
  readonly tiling: Tiling;
  /** By id. A tile that is built again has new floors, and ids are not used twice. */
  readonly floors = new Map<number, NavMap>();
  /** By key. */
  readonly tiles = new Map<number, readonly Floor[]>();
  readonly links = new Map<number, Link>();
  /** Agents of a greater radius keep to the base floor. */
  readonly widest: number;
  /** What a cell of plain ground costs, and so of a link. */
  readonly plainCost: number;
  /** By kind of agent: the cost that each value of a cell stands for. With one kind there are none, and cells hold costs. */
  readonly costTables: readonly Uint8Array[];
  /** False while costs are being worked out, when a search would be wasted. */
  isDrawn = true;
  /** False while tiles or parts of the base floor wait to be built, when a way that is missing may yet appear. */
  isComplete = true;
  /** What agents step round on the terrain. Searches ignore them, and copies have none. */
  posts: Posts | undefined;
  /** Obstacles that are driving past. They stop agents, but are in no cells, so searches ignore them too. */
  passers: readonly Footprint[] = [];
  /** How far the small colliders at a point reach from it. Copies know none. */
  smallSolidAt: (point: Vec3, radius: number) => number = () => 0;
  readonly #edits = new EditLog({ width: LOGGED_METRES, height: LOGGED_METRES });
  #baseVersion: number;
  #lastChanges: { readonly boxes: unknown; readonly regions: readonly Region[] } | undefined;

  constructor(base: NavMap, { plainCost, costTables }: Pick<Surface, 'plainCost' | 'costTables'>) {
    this.costTables = costTables;
    this.plainCost = plainCost;
    this.base = base;
    this.tiling = new Tiling(base.cellSize, [base.originX, base.originZ]);
    this.floors.set(BASE_FLOOR, base);
    this.widest = (BORDER_CELLS - 2) * this.tiling.cellSize;
    this.#baseVersion = base.grid.edits.version;
  }

  /** Whether the base floor is all there is. */
  get isPlain(): boolean {
    return this.tiles.size === 0 && this.links.size === 0;
  }

  /** No metre costs less. */
  get lowestCost(): number {
    const { weighted, lowestCost } = this.base.grid;
    return weighted || lowestCost > 1 ? Math.min(lowestCost, this.plainCost) : this.plainCost;
  }

  /** It rises with every change to a floor or a link. */
  get version(): number {
    const { base } = this;
    const { edits } = base.grid;
    if (edits.version !== this.#baseVersion) {
      for (const box of edits.since(this.#baseVersion)) this.noteChange(base.regionOf(box));
      this.#baseVersion = edits.version;
    }
    return this.#edits.version;
  }

  /** Regions that cover every change after a version. */
  changesSince(version: number): readonly Region[] {
    const boxes = version === this.version ? [] : this.#edits.since(version);
    if (this.#lastChanges?.boxes !== boxes) {
      const half = LOGGED_METRES / 2;
      const regions = boxes.map(({ left, top, right, bottom }) => ({
        minX: left - half,
        minZ: top - half,
        maxX: right - half,
        maxZ: bottom - half,
      }));
      this.#lastChanges = { boxes, regions };
    }
    return this.#lastChanges.regions;
  }

  /** For whoever edits the cells of a tile's floor. */
  noteChange({ minX, minZ, maxX, maxZ }: Region): void {
    const half = LOGGED_METRES / 2;
    this.#edits.add({ left: minX + half, top: minZ + half, right: maxX + half, bottom: maxZ + half });
  }

  /** Without floors, the base floor takes the tile's place. */
  setTile(key: number, floors: readonly Floor[] | undefined): void {
    for (const { id } of this.tiles.get(key) ?? NO_FLOORS) this.floors.delete(id);
    for (const floor of floors ?? NO_FLOORS) this.floors.set(floor.id, floor);
    if (floors) this.tiles.set(key, floors);
    else this.tiles.delete(key);
    this.noteChange(this.tiling.regionOf(key));
  }

  setLink(id: number, link: Link | undefined): void {
    for (const one of [this.links.get(id), link]) {
      for (const [x, , z] of one ? [one.from, one.to] : []) this.noteChange({ minX: x, minZ: z, maxX: x, maxZ: z });
    }
    if (link) this.links.set(id, link);
    else this.links.delete(id);
  }

  /** The floors of the tile at a point, for an agent of some radius. Undefined where that is the base floor. */
  tileAt(x: number, z: number, radius: number): readonly Floor[] | undefined {
    return this.tiles.size === 0 || radius > this.widest ? undefined : this.tiles.get(this.tiling.keyAt(x, z));
  }

  /** The floors of the tiles that a region touches, in an order that depends on nothing else. */
  floorsIn(region: Region): Floor[] {
    const { tiles, tiling } = this;
    const keys =
      tiling.countIn(region) < tiles.size
        ? tiling.keysIn(region)
        : [...tiles.keys()].filter((key) => overlaps(tiling.regionOf(key), region)).sort((one, other) => one - other);
    return keys.flatMap((key) => tiles.get(key) ?? NO_FLOORS);
  }

  /** As a tile with colliders knows it. A worker has no other heights. */
  terrainHeightAt(x: number, z: number, fallback: number): number {
    const [first, ...others] = this.tileAt(x, z, 0) ?? NO_FLOORS;
    return others.length > 0 && first.isTerrain(x, z) ? first.heightAt(x, z, fallback) : fallback;
  }

  /** The floor that is nearest in height to a point. With a y of NaN, it is the lowest. Its cell there may be blocked. */
  floorAt(x: number, y: number, z: number, radius: number): number {
    let [best, least] = [BASE_FLOOR, Infinity];
    for (const floor of this.tileAt(x, z, radius) ?? NO_FLOORS) {
      const cell = floor.cellAt(x, z);
      if (cell < 0 || !(floor.flags[cell] & CELL.own)) continue;
      const rise = Number.isNaN(y) ? floor.heights[cell] : Math.abs(floor.heights[cell] - y);
      const distance = floor.grid.cells[cell] === BLOCKED ? rise + BLOCKED_METRES : rise;
      if (distance < least) [best, least] = [floor.id, distance];
    }
    return best;
  }

  /** The floor that an agent is on when a short move over another has brought it to a point. */
  floorAfter(id: number, x: number, z: number, radius: number): number {
    const from = id === BASE_FLOOR ? undefined : (this.floors.get(id) as Floor);
    const at = from ? from.cellAt(x, z) : -1;
    if (from && (at < 0 || from.flags[at] & CELL.own)) return id;
    const tile = this.tileAt(x, z, radius);
    const terrain = from ? from.flags[at] & CELL.terrain : CELL.terrain;
    if (!tile) return terrain ? BASE_FLOOR : id;
    for (const floor of tile) {
      const cell = floor.cellAt(x, z);
      if (cell < 0 || floor.flags[cell] !== (CELL.own | terrain)) continue;
      if (terrain || Math.abs(floor.heights[cell] - (from as Floor).heights[at]) < SAME_HEIGHT_METRES) return floor.id;
    }
    return id;
  }
}
