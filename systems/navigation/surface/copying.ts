// Keeps a copy of a surface, on any thread, equal to the original.
import type { Vec2 } from '../../../engine/math/types.js';
import { type CellBox, wholeOf } from '../grid/cell-box.js';
import { type GridCells, NavGrid } from '../grid/nav-grid.js';
import type { Gap } from '../map/gaps.js';
import { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, Floor, type FloorData } from './floor.js';
import type { Link } from './link.js';
import { Surface } from './surface.js';

interface BaseData extends GridCells {
  readonly cellSize: number;
  readonly origin: Vec2;
  readonly plainCost: number;
  readonly costTables: readonly Uint8Array[];
  readonly gaps: readonly [readonly Gap[], readonly Gap[]];
}

interface Patch {
  readonly floor: number;
  readonly box: CellBox;
  readonly cells: Uint8Array;
}

/** Plain data. Its cells are its own, and may be transferred. */
export interface SurfaceUpdate {
  /** With this, it is the whole of another surface. */
  readonly base?: BaseData;
  readonly tiles: (readonly [key: number, floors: FloorData[] | undefined])[];
  readonly links: (readonly [id: number, link: Link | undefined])[];
  readonly patches: Patch[];
}

/** Remembers what one copy has been sent. */
export class SurfaceFeed {
  #surface: Surface | undefined;
  #version = -1;
  readonly #tiles = new Map<number, readonly Floor[]>();
  readonly #links = new Map<number, Link>();
  readonly #gridVersions = new WeakMap<NavMap, number>();

  /** What the copy lacks, if anything. */
  next(surface: Surface): SurfaceUpdate | undefined {
    const isNew = surface !== this.#surface;
    if (!isNew && surface.version === this.#version) return undefined;
    if (isNew) for (const sent of [this.#tiles, this.#links]) sent.clear();
    [this.#surface, this.#version] = [surface, surface.version];
    const { base, plainCost, costTables } = surface;
    const update: SurfaceUpdate = {
      base: isNew ? { ...this.#dataOf(base), gaps: base.gaps, plainCost, costTables } : undefined,
      tiles: differences(this.#tiles, surface.tiles).map(([key, floors]) => [key, floors?.map(this.#floorData)]),
      links: differences(this.#links, surface.links),
      patches: [],
    };
    for (const [floor, map] of surface.floors) {
      const { grid } = map;
      const version = this.#gridVersions.get(map) as number;
      if (version === grid.edits.version) continue;
      for (const box of grid.edits.since(version)) update.patches.push({ floor, box, cells: grid.read(box) });
      this.#gridVersions.set(map, grid.edits.version);
    }
    return update;
  }

  #dataOf(map: NavMap): Omit<BaseData, 'gaps' | 'plainCost' | 'costTables'> {
    const { grid, cellSize, originX, originZ } = map;
    this.#gridVersions.set(map, grid.edits.version);
    const cells = grid.read(wholeOf(grid));
    return { width: grid.width, height: grid.height, cells, cellSize, origin: [originX, originZ] };
  }

  readonly #floorData = (floor: Floor): FloorData => {
    const { id, tile, heights, flags } = floor;
    return { ...this.#dataOf(floor), id, tile, heights, flags };
  };
}

/** Returns the copy, which is another if the original is. */
export function applyUpdate(copy: Surface | undefined, { base, tiles, links, patches }: SurfaceUpdate): Surface {
  const surface = base
    ? new Surface(new NavMap(new NavGrid(base), base.cellSize, base.origin, base.gaps), base)
    : (copy as Surface);
  for (const [key, floors] of tiles) {
    surface.setTile(
      key,
      floors?.map((data) => new Floor(data)),
    );
  }
  for (const [id, link] of links) surface.setLink(id, link);
  for (const { floor, box, cells } of patches) {
    const map = surface.floors.get(floor) as NavMap;
    map.grid.write(box, cells);
    if (floor !== BASE_FLOOR) surface.noteChange(map.regionOf(box));
  }
  return surface;
}

export function copyOf(surface: Surface): Surface {
  return applyUpdate(undefined, new SurfaceFeed().next(surface) as SurfaceUpdate);
}

/** Makes `known` equal to `actual`, and returns the entries that it had to change. */
function differences<Value>(known: Map<number, Value>, actual: Map<number, Value>): [number, Value | undefined][] {
  const changes: [number, Value | undefined][] = [];
  for (const key of known.keys()) if (!actual.has(key)) changes.push([key, undefined]);
  for (const [key, value] of actual) if (known.get(key) !== value) changes.push([key, value]);
  for (const [key, value] of changes) {
    if (value === undefined) known.delete(key);
    else known.set(key, value);
  }
  return changes;
}
