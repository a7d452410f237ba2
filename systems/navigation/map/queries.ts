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
import { cellX, cellY, NO_CELL } from '../grid/cell.js';
import { ANY_REGION } from '../grid/nearest.js';
import { NO_REGION } from '../grid/regions.js';
import type { LiveMap } from './live-map.js';
import type { NavMap } from './nav-map.js';

/** After this many misses a random point is looked for within half the distance, so that a small island gets one too. */
const TRIES_AT_EACH_REACH = 64;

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
      const [x, y, z] = checkPoint(point);
      const map = live.mapFor([x, y, z]);
      return map !== undefined && fits(map, x, z, radiusOf(options));
    },

    nearestWalkable(point, options = {}) {
      check('nearestWalkable()', options, OPTIONS);
      const [x, y, z] = checkPoint(point);
      const radius = radiusOf(options);
      const within = options.within ?? Infinity;
      const map = live.mapFor([x, y, z]);
      if (!map) return null;
      return fits(map, x, z, radius) ? onGround(map, x, y, z) : nearestCentre(map, [x, y, z], radius, within);
    },

    isConnected(from, to, options = {}) {
      check('isConnected()', options, OPTIONS);
      const [start, end] = [checkPoint(from), checkPoint(to)];
      return live.mapFor(start, end)?.isConnected(start[0], start[2], end[0], end[2], radiusOf(options)) ?? false;
    },

    randomPoint(from, options) {
      check('randomPoint()', options, RANDOM_OPTIONS);
      const centre = checkPoint(from);
      const within = options.within ?? Infinity;
      const map = live.mapFor(centre);
      return map ? randomPoint(map, centre, radiusOf(options), within, seededRandom(options.seed)) : null;
    },
  };
}

export function nearestCentre(map: NavMap, [x, y, z]: Vec3, radius: number, within: number): Vec3 | null {
  const layer = map.layers.forRadius(radius * map.cellsPerMetre);
  const cell = map.nearest.find(layer, map.column(x) - 0.5, map.row(z) - 0.5, within * map.cellsPerMetre, ANY_REGION);
  if (cell === NO_CELL || map.hasGapBetween([map.column(x), map.row(z)], [cellX(cell), cellY(cell)])) return null;
  return onGround(map, map.x(cellX(cell) + 0.5), y, map.z(cellY(cell) + 0.5));
}

function randomPoint(map: NavMap, from: Vec3, radius: number, within: number, random: () => number): Vec3 | null {
  const [fromX, y, fromZ] = from;
  const region = map.regionAt(fromX, fromZ, radius);
  if (region === NO_REGION) return null;
  const { width, height } = map.grid;
  for (let reach = Math.min(within, (width + height) * map.cellSize); reach > map.cellSize / 4; reach /= 2) {
    for (let tries = 0; tries < TRIES_AT_EACH_REACH; tries++) {
      const x = mix(Math.max(fromX - reach, map.originX), Math.min(fromX + reach, map.x(width)), random());
      const z = mix(Math.max(fromZ - reach, map.originZ), Math.min(fromZ + reach, map.z(height)), random());
      if ((x - fromX) * (x - fromX) + (z - fromZ) * (z - fromZ) > reach * reach) continue;
      if (fits(map, x, z, radius) && map.regionAt(x, z, radius) === region) return onGround(map, x, y, z);
    }
  }
  return onGround(map, fromX, y, fromZ);
}

function fits(map: NavMap, x: number, z: number, radius: number): boolean {
  const { open } = map.layers.forRadius(radius * map.cellsPerMetre);
  return open.contains(Math.floor(map.column(x)), Math.floor(map.row(z)));
}

function onGround(map: NavMap, x: number, y: number, z: number): Vec3 {
  return [x, map.heightAt(x, z, y), z];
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
