import { unionOf } from '../../../assets/terrain/regions.js';
import {
  NavAgent,
  type NavigationQueries,
  type NavQueryOptions,
  type RandomPointOptions,
} from '../../../components/navigation.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { seededRandom } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { isAmount } from '../checks.js';
import { wholeOf } from '../grid/cell-box.js';
import { isConnected } from '../routing/reach.js';
import { isInPost, offPosts } from '../surface/off-posts.js';
import { Passers } from '../surface/passers.js';
import { layerOf, nearestPlace } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import type { LiveMap } from './live-map.js';

/** After this many misses a random point is looked for within half the distance, so that a small island gets one too. */
const TRIES_AT_EACH_REACH = 64;
/** `nearestWalkable` has the tiles built that are this near. */
const NEAR_METRES = 8;

// A game may give one object to every query.
const QUERY = { radius: isAmount, within: isAmount, seed: is.integer() };
const OPTIONS = is.object(QUERY);
const RANDOM_OPTIONS = is.object<RandomPointOptions>(QUERY, { required: ['seed'] });

export function createQueries(live: LiveMap, pathOf: NavigationQueries['pathOf']): NavigationQueries {
  return {
    pathOf,

    get ready() {
      return live.ready;
    },

    get cellSize() {
      return live.cellSize;
    },

    isWalkable(point, options = {}) {
      check('isWalkable()', options, OPTIONS);
      const place = checkPoint(point);
      const surface = live.surfaceFor([place], 0);
      return surface !== undefined && standingAt(surface, place, radiusOf(options)) !== null;
    },

    nearestWalkable(point, options = {}) {
      check('nearestWalkable()', options, OPTIONS);
      const place = checkPoint(point);
      const radius = radiusOf(options);
      const within = options.within ?? Infinity;
      const surface = live.surfaceFor([place], Math.min(within, NEAR_METRES));
      const found = surface && (onOpenCell(surface, place, radius) ?? nearestPlace(surface, place, radius, within));
      if (!found) return null;
      const clear = offPosts(surface, found, radius);
      return clear === found || Math.hypot(clear[0] - place[0], clear[2] - place[2]) <= within ? clear : null;
    },

    isConnected(from, to, options = {}) {
      check('isConnected()', options, OPTIONS);
      const [start, end] = [checkPoint(from), checkPoint(to)];
      const surface = live.surfaceFor([start, end], Infinity);
      return surface !== undefined && isConnected(surface, start, end, radiusOf(options));
    },

    randomPoint(from, options) {
      check('randomPoint()', options, RANDOM_OPTIONS);
      const centre = checkPoint(from);
      const within = options.within ?? Infinity;
      const surface = live.surfaceFor([centre], within);
      return surface ? randomPoint(surface, centre, radiusOf(options), within, seededRandom(options.seed)) : null;
    },
  };
}

/** Where floors lie over one another, each is as likely. */
function randomPoint(surface: Surface, from: Vec3, radius: number, within: number, random: () => number): Vec3 | null {
  const [fromX, y, fromZ] = from;
  if (!isConnected(surface, from, from, radius)) return null;
  const { base, tiles, tiling } = surface;
  const extent = [...tiles.keys()]
    .map((key) => tiling.regionOf(key))
    .reduce(unionOf, base.regionOf(wholeOf(base.grid)));
  const across = extent.maxX - extent.minX + extent.maxZ - extent.minZ;
  for (let reach = Math.min(within, across); reach > base.cellSize / 4; reach /= 2) {
    for (let tries = 0; tries < TRIES_AT_EACH_REACH; tries++) {
      const x = mix(Math.max(fromX - reach, extent.minX), Math.min(fromX + reach, extent.maxX), random());
      const z = mix(Math.max(fromZ - reach, extent.minZ), Math.min(fromZ + reach, extent.maxZ), random());
      if ((x - fromX) * (x - fromX) + (z - fromZ) * (z - fromZ) > reach * reach) continue;
      const floors = surface.tileAt(x, z, radius)?.filter((floor) => floor.isOpen(x, z)) ?? [];
      const height = floors.length > 0 ? floors[Math.floor(random() * floors.length)].heightAt(x, z, y) : y;
      const point = standingAt(surface, [x, height, z], radius);
      if (point && isConnected(surface, from, point, radius)) return point;
    }
  }
  return [fromX, mapOf(surface, surface.floorAt(fromX, y, fromZ, radius)).heightAt(fromX, fromZ, y), fromZ];
}

function standingAt(surface: Surface, point: Vec3, radius: number): Vec3 | null {
  const [x, y, z] = point;
  const isUnderPasser = new Passers().bend(surface, { floor: surface.floorAt(x, y, z, radius), x, z, radius });
  return isUnderPasser || isInPost(surface, point, radius) ? null : onOpenCell(surface, point, radius);
}

/** The point on its nearest floor, if an agent fits on its cell there. */
function onOpenCell(surface: Surface, [x, y, z]: Vec3, radius: number): Vec3 | null {
  const map = mapOf(surface, surface.floorAt(x, y, z, radius));
  const fits = layerOf(map, radius).open.contains(Math.floor(map.column(x)), Math.floor(map.row(z)));
  return fits ? [x, map.heightAt(x, z, y), z] : null;
}

function radiusOf(options: NavQueryOptions): number {
  return options.radius ?? NavAgent.schema.radius.initial;
}

function checkPoint(point: ArrayLike<number>): Vec3 {
  if (point?.length === 3 && Number.isFinite(point[0]) && Number.isFinite(point[2])) {
    return [point[0], point[1], point[2]];
  }
  throw new ScarpError('bad-usage', `A point must be 3 finite numbers, not ${point}.`);
}
