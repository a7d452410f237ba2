// Finds the cells that stand for points.
import { grownBy } from '../../../assets/terrain/regions.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { cellX, cellY, NO_CELL, packCell } from '../grid/cell.js';
import { footingOf } from '../grid/footing.js';
import type { Layer } from '../grid/layers.js';
import { ANY_REGION } from '../grid/nearest.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, CELL, Floor } from './floor.js';
import type { Surface } from './surface.js';
import { mapOf } from './walker.js';

/** A link's end joins a floor that is this near to it, besides the agent's radius. */
const LINK_REACH_METRES = 1;
/** A point stands on a floor from this far below it to this far above. */
const SOLID_DEPTH_METRES = 0.25;
const STANDING_METRES = 1.8;
const ANYWHERE = [ANY_REGION];

/** A cell of a floor on which some agent fits. */
export interface Place {
  readonly floor: number;
  /** Packed. */
  readonly cell: number;
}

export interface NearestOptions {
  readonly radius: number;
  /** Measured on the level. */
  readonly within: number;
  /** By floor: the regions to look in. Default: all. */
  readonly among?: ReadonlyMap<number, readonly number[]>;
}

export function layerOf(map: NavMap, radius: number): Layer {
  return map.layers.forRadius(radius * map.cellsPerMetre);
}

/** Its height is NaN on the terrain. */
export function centreOf(surface: Surface, { floor, cell }: Place): Vec3 {
  const map = mapOf(surface, floor);
  const [x, z] = [map.x(cellX(cell) + 0.5), map.z(cellY(cell) + 0.5)];
  return [x, builtHeight(map, x, z), z];
}

/** NaN on the terrain. */
export function builtHeight(map: NavMap, x: number, z: number): number {
  return map instanceof Floor && !map.isTerrain(x, z) ? map.heightAt(x, z, Number.NaN) : Number.NaN;
}

/** The cell that stands for a point in a search, on the floor nearest to it. The margin is as for `footingOf`. */
export function placeOf(surface: Surface, [x, y, z]: Vec3, radius: number, margin: number): Place | undefined {
  return placeOn(surface, surface.floorAt(x, y, z, radius), x, z, radius, margin);
}

export function placeOn(
  surface: Surface,
  floor: number,
  x: number,
  z: number,
  radius: number,
  margin: number,
): Place | undefined {
  const map = mapOf(surface, floor);
  const cell = footingOf(map.layers, map.column(x), map.row(z), radius * map.cellsPerMetre, margin);
  return cell === NO_CELL
    ? undefined
    : floor === BASE_FLOOR
      ? { floor, cell }
      : onOwnFloor(surface, { floor, cell }, radius);
}

/** A cell in a floor's border is better known to the floor that owns it. */
function onOwnFloor(surface: Surface, place: Place, radius: number): Place {
  const [x, , z] = centreOf(surface, place);
  const floor = surface.floorAfter(place.floor, x, z, radius);
  if (floor === place.floor) return place;
  const map = mapOf(surface, floor);
  const [column, row] = [Math.floor(map.column(x)), Math.floor(map.row(z))];
  return layerOf(map, radius).open.contains(column, row) ? { floor, cell: packCell(column, row) } : place;
}

/** The height of the floor that a point picks, or NaN if that is the terrain. */
export function levelOf(surface: Surface, [x, y, z]: Vec3, radius: number): number {
  return builtHeight(mapOf(surface, surface.floorAt(x, y, z, radius)), x, z);
}

/** Whether a point plainly stands on the floor that it picks, and is not in a building, deep in the ground or high in the air. */
export function standsOnFloor(surface: Surface, [x, y, z]: Vec3, radius: number): boolean {
  const floor = surface.floorAt(x, y, z, radius);
  if (floor === BASE_FLOOR) return true;
  const map = mapOf(surface, floor) as Floor;
  return standsAt(y - map.heights[map.cellAt(x, z)]);
}

/** Whether a point that is so far above a floor stands on it. */
export function standsAt(rise: number): boolean {
  return rise >= -SOLID_DEPTH_METRES && rise <= STANDING_METRES;
}

/** The places on all floors of a tile above and below a point, nearest first. */
export function placesAt(surface: Surface, [x, y, z]: Vec3, radius: number, margin: number): Place[] {
  const riseTo = (floor: Floor): number => Math.abs(floor.heights[floor.cellAt(x, z)] - y);
  return (surface.tileAt(x, z, radius) ?? [])
    .filter((floor) => floor.flags[floor.cellAt(x, z)] & CELL.own && !Number.isNaN(riseTo(floor)))
    .sort((one, other) => riseTo(one) - riseTo(other))
    .flatMap(({ id }) => placeOn(surface, id, x, z, radius, margin) ?? []);
}

/** How far one point is above another, where a y of NaN is on the terrain. Between two of those it is 0. */
export function riseBetween(surface: Surface, from: Vec3, to: Vec3): number {
  if (Number.isNaN(from[1]) && Number.isNaN(to[1])) return 0;
  const [built, open] = Number.isNaN(to[1]) ? [from, to] : [to, from];
  const heightOf = ([x, y, z]: Vec3): number => {
    if (!Number.isNaN(y)) return y;
    return surface.terrainHeightAt(x, z, surface.terrainHeightAt(built[0], built[2], built[1]));
  };
  return (built === to ? 1 : -1) * (built[1] - heightOf(open));
}

/** The place that is nearest to a point in all three directions. Its y is NaN for one on the terrain. */
export function nearestTo(surface: Surface, point: Vec3, { radius, within, among }: NearestOptions): Place | undefined {
  const [x, , z] = point;
  let best: Place | undefined;
  let least = Infinity;

  function lookOn(floor: number, map: NavMap): void {
    const [column, row] = [map.column(x), map.row(z)];
    const reach = Math.min(within, least) * map.cellsPerMetre;
    if (column < -reach || row < -reach || column > map.grid.width + reach || row > map.grid.height + reach) return;
    for (const region of among ? (among.get(floor) ?? []) : ANYWHERE) {
      const cell = map.nearest.find(layerOf(map, radius), column - 0.5, row - 0.5, reach, region);
      if (cell === NO_CELL || map.hasGapBetween([column, row], [cellX(cell), cellY(cell)])) continue;
      const centre = centreOf(surface, { floor, cell });
      const [runX, runY, runZ] = [centre[0] - x, riseBetween(surface, point, centre), centre[2] - z];
      const distance = Math.sqrt(runX * runX + runY * runY + runZ * runZ);
      if (distance < least) [best, least] = [{ floor, cell }, distance];
    }
  }

  lookOn(BASE_FLOOR, surface.base);
  for (const floor of surface.tileAt(x, z, radius) ?? []) lookOn(floor.id, floor);
  const around = grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, Math.min(within, least));
  for (const floor of radius > surface.widest ? [] : surface.floorsIn(around)) lookOn(floor.id, floor);
  return best && best.floor !== BASE_FLOOR ? onOwnFloor(surface, best, radius) : best;
}

/** The nearest centre of a cell on which an agent fits. */
export function nearestPlace(surface: Surface, point: Vec3, radius: number, within: number): Vec3 | null {
  const place = nearestTo(surface, [point[0], levelOf(surface, point, radius), point[2]], { radius, within });
  if (!place) return null;
  const [x, , z] = centreOf(surface, place);
  return [x, mapOf(surface, place.floor).heightAt(x, z, point[1]), z];
}

/** Where a link's end joins a floor. It may hang just over an edge, as the top of a ladder does. */
export function landingOf(surface: Surface, end: Vec3, radius: number): Place | undefined {
  const [x, , z] = end;
  const reach = radius + LINK_REACH_METRES;
  const isInTile = surface.tileAt(x, z, radius) !== undefined;
  const near = isInTile && nearestTo(surface, end, { radius, within: reach });
  if (near && Math.abs(riseBetween(surface, end, centreOf(surface, near))) <= reach) return near;
  const within = reach + (isInTile ? 0 : surface.base.cellSize);
  return nearestTo(surface, [x, levelOf(surface, end, radius), z], { radius, within });
}
