// Where an agent can get from one floor to another.
import { cellX, cellY, packCell } from '../grid/cell.js';
import { BASE_FLOOR, CELL, type Floor } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import { centreOf, landingOf, layerOf, type Place } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';

const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;

/** A step between two floors, or a link. */
export interface Join {
  readonly from: Place;
  readonly to: Place;
  /** Metres, times what a cell costs. */
  readonly cost: number;
  readonly link: number;
}

const rims = new WeakMap<Floor, Int32Array>();

/** Each step from a floor's own cells into its border, as four times the packed cell plus the way. They are in order of way. */
function rimOf(floor: Floor): Int32Array {
  const known = rims.get(floor);
  if (known) return known;
  const { flags, heights } = floor;
  const { width, height } = floor.grid;
  const byWay: number[][] = STEPS.map(() => []);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (flags[at] & CELL.own || Number.isNaN(heights[at])) continue;
      if (x > 0 && flags[at - 1] & CELL.own) byWay[0].push(4 * packCell(x - 1, y));
      if (y > 0 && flags[at - width] & CELL.own) byWay[1].push(4 * packCell(x, y - 1) + 1);
      if (x + 1 < width && flags[at + 1] & CELL.own) byWay[2].push(4 * packCell(x + 1, y) + 2);
      if (y + 1 < height && flags[at + width] & CELL.own) byWay[3].push(4 * packCell(x, y + 1) + 3);
    }
  }
  const rim = Int32Array.from(byWay.flat());
  rims.set(floor, rim);
  return rim;
}

/** The steps off a tile's floor. Those on to the base floor can also be taken the other way. */
export function stepsOff(surface: Surface, floor: Floor, radius: number): Join[] {
  const { open } = layerOf(floor, radius);
  const joins: Join[] = [];
  for (const step of rimOf(floor)) {
    const cell = step >> 2;
    if (!open.has(cellX(cell), cellY(cell))) continue;
    const x = floor.x(cellX(cell) + STEPS[step & 3][0] + 0.5);
    const z = floor.z(cellY(cell) + STEPS[step & 3][1] + 0.5);
    const next = surface.floorAfter(floor.id, x, z, radius);
    if (next === floor.id) continue;
    const map = mapOf(surface, next);
    const column = Math.floor(map.column(x));
    const row = Math.floor(map.row(z));
    if (!layerOf(map, radius).open.contains(column, row)) continue;
    if (next === BASE_FLOOR && !map.canSweep(x, z, map.x(column + 0.5), map.z(row + 0.5), radius)) continue;
    const runX = map.x(column + 0.5) - floor.x(cellX(cell) + 0.5);
    const runZ = map.z(row + 0.5) - floor.z(cellY(cell) + 0.5);
    const cost = Math.sqrt(runX * runX + runZ * runZ) * surface.plainCost;
    joins.push({
      from: { floor: floor.id, cell },
      to: { floor: next, cell: packCell(column, row) },
      cost,
      link: NO_LINK,
    });
  }
  return joins;
}

export function reversed(join: Join): Join {
  return { ...join, from: join.to, to: join.from };
}

/** The crossings of one link: none if the agent is too wide for it, or an end is near no floor. */
export function crossingsOf(surface: Surface, id: number, radius: number): Join[] {
  const link = surface.links.get(id);
  if (!link || radius > link.maxRadius) return [];
  const [from, to] = [link.from, link.to].map((end) => landingOf(surface, end, radius));
  if (!from || !to) return [];
  const [[fromX, , fromZ], [toX, , toZ]] = [centreOf(surface, from), centreOf(surface, to)];
  const level = Math.sqrt((toX - fromX) * (toX - fromX) + (toZ - fromZ) * (toZ - fromZ));
  const join = { from, to, cost: Math.max(level, link.cost) * surface.plainCost, link: id };
  return link.twoWay ? [join, reversed(join)] : [join];
}

/** Every step between floors and every crossing of a link, once for each way that it can be taken. */
export function joinsOf(surface: Surface, radius: number): Join[] {
  const floors =
    radius > surface.widest ? [] : [...surface.tiles.values()].flat().sort((one, other) => one.id - other.id);
  const steps = floors.flatMap((floor) => stepsOff(surface, floor, radius));
  const crossings = [...surface.links.keys()]
    .sort((one, other) => one - other)
    .flatMap((id) => crossingsOf(surface, id, radius));
  return [...steps, ...steps.filter(({ to }) => to.floor === BASE_FLOOR).map(reversed), ...crossings];
}
