// What edits to the surface mean for a route that is being walked.
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { NO_LINK } from '../surface/link.js';
import { levelOf, riseBetween } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { OTHER_FLOOR_METRES, Walker } from '../surface/walker.js';
import { type Route, SIGHT_SHARE } from './route.js';

/** Past this many edits it is quicker to test every leg than to look for the legs that are near one. */
const MOST_EDITS_COMPARED = 32;
/** A short cut is looked for if it might save this much: metres, plus a share of what is left. */
const WORTHWHILE_METRES = 1;
const WORTHWHILE_SHARE = 0.02;
/** Where costs differ, a way that is this many times as long may yet be the cheaper. */
const CHEAPER_DETOUR = 1.5;
/** A route's corners lie this near to a link's ends, besides the agent's radius and a cell. */
const LINK_METRES = 1.5;
/** A route's corner is this near to the wall that it bends round, besides the agent's radius. */
const BEND_CELLS = 2;

const walker = new Walker();
walker.isOnRoute = true;

/** Whether an agent can go straight from one point to another. Their heights pick the floors. */
export function canWalk(surface: Surface, from: Vec3, to: Vec3, radius: number): boolean {
  [walker.x, , walker.z] = from;
  [walker.toX, walker.toY, walker.toZ] = to;
  walker.radius = radius;
  walker.floor = surface.floorAt(from[0], from[1], from[2], radius);
  return walker.sees(surface);
}

/** Whether an agent can walk all round a region, so that nothing in it parts any ground from any other. */
export function standsFree({ base }: Surface, { minX, minZ, maxX, maxZ }: Region, radius: number): boolean {
  const room = radius + base.cellSize;
  const [left, top, right, bottom] = [minX - room, minZ - room, maxX + room, maxZ + room];
  return (
    base.canSweep(left, top, right, top, radius) &&
    base.canSweep(left, bottom, right, bottom, radius) &&
    base.canSweep(left, top, left, bottom, radius) &&
    base.canSweep(right, top, right, bottom, radius)
  );
}

/** An agent on its route, and the edits since that was last checked. */
export interface Check {
  readonly surface: Surface;
  readonly changes: readonly Region[];
  readonly route: Route;
  readonly here: Vec3;
  readonly radius: number;
  readonly toGo: number;
}

/** Whether the edits have closed what is left of the route. */
export function isCut({ surface, changes, route, here, radius }: Check): boolean {
  const size = SIGHT_SHARE * radius;
  const last = route.field ? route.next + Number(route.linkAhead !== NO_LINK) : route.last;
  for (let corner = route.next; corner <= last; corner++) {
    if (route.link(corner) !== NO_LINK) {
      if (!isLinked(surface, route, corner, radius)) return true;
      continue;
    }
    const compares = corner > 0 && changes.length <= MOST_EDITS_COMPARED && !route.cut;
    if (compares && !legIsNear(route, corner, changes, radius)) continue;
    const to = route.point(corner, surface);
    if (corner > 0 && canWalk(surface, route.point(corner - 1, surface), to, size)) continue;
    // The part of this leg that is behind the agent does not matter.
    if (corner > route.next || !canWalk(surface, here, to, size)) return true;
  }
  return false;
}

/** Whether the edits have the target pick another floor than the route ends on, as when its tile has only now been built. */
export function missesFloor({ surface, changes, route, radius }: Check, target: Vec3): boolean {
  const [x, , z] = target;
  if (surface.tiles.size === 0 || route.partial || !changes.some((change) => distanceTo(change, x, z) === 0))
    return false;
  const end: Vec3 = [route.x(route.last), route.endHeight, route.z(route.last)];
  return Math.abs(riseBetween(surface, end, [x, levelOf(surface, target, radius), z])) > OTHER_FLOOR_METRES;
}

/** Whether a way through one of the edits could be shorter than what is left of the route. */
export function mayBeOutdated({ surface, changes, route, here, radius, toGo }: Check): boolean {
  const { weighted } = surface.base.grid;
  const longest = weighted ? CHEAPER_DETOUR * toGo : (1 - WORTHWHILE_SHARE) * toGo - WORTHWHILE_METRES;
  const [x, , z] = here;
  const [endX, endZ] = [route.x(route.last), route.z(route.last)];
  if (!route.partial && distanceTo({ minX: x, minZ: z, maxX: x, maxZ: z }, endX, endZ) > longest) return false;
  const bend = radius + BEND_CELLS * surface.base.cellSize;
  for (const change of changes) {
    if (!route.partial && distanceTo(change, x, z) + distanceTo(change, endX, endZ) > longest) continue;
    if (weighted || !surface.isPlain) return true;
    for (let corner = route.next; corner <= route.last; corner++) {
      if (distanceTo(change, route.x(corner), route.z(corner)) < bend) return true;
    }
    if (!standsFree(surface, change, radius)) return true;
  }
  return false;
}

export function distanceTo({ minX, minZ, maxX, maxZ }: Region, x: number, z: number): number {
  const runX = Math.max(0, minX - x, x - maxX);
  const runZ = Math.max(0, minZ - z, z - maxZ);
  return Math.sqrt(runX * runX + runZ * runZ);
}

/** Whether the link to a corner is still switched on, and still leads there. */
function isLinked(surface: Surface, route: Route, corner: number, radius: number): boolean {
  const link = surface.links.get(route.link(corner));
  if (!link || radius > link.maxRadius) return false;
  const near = radius + LINK_METRES + surface.base.cellSize;
  const isAt = ([x, y, z]: Vec3, at: number): boolean =>
    Math.max(Math.abs(x - route.x(at)), Math.abs(y - route.y(at, surface)) || 0, Math.abs(z - route.z(at))) <= near;
  const joins = (entry: Vec3, exit: Vec3): boolean => isAt(entry, corner - 1) && isAt(exit, corner);
  return joins(link.from, link.to) || (link.twoWay && joins(link.to, link.from));
}

function legIsNear(route: Route, corner: number, changes: readonly Region[], radius: number): boolean {
  const left = Math.min(route.x(corner - 1), route.x(corner)) - radius;
  const right = Math.max(route.x(corner - 1), route.x(corner)) + radius;
  const top = Math.min(route.z(corner - 1), route.z(corner)) - radius;
  const bottom = Math.max(route.z(corner - 1), route.z(corner)) + radius;
  for (const { minX, minZ, maxX, maxZ } of changes) {
    if (minX <= right && maxX >= left && minZ <= bottom && maxZ >= top) return true;
  }
  return false;
}
