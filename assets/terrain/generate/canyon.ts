import { fractalNoise2, noise2 } from '../../../engine/math/noise.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { raiseButtes } from './buttes.js';
import { type DistanceMap, distanceAt, type MapLayout, mapDistances, type Reach, remap } from './distance-map.js';
import { traceSideCanyons } from './drainage.js';
import { layFormations, remainderOf } from './formations.js';
import type { Site } from './options.js';
import { traceRiver } from './river.js';
import { type Seeds, seedsOf } from './seeds.js';

export const WATER_LEVEL = 0;
/** From the river's middle to its bank, on average. */
export const RIVER_HALF_WIDTH = 24;
const RIVER_DEPTH = 2.4;
/** How far the floor stands above the water, well away from it. */
const FLOOR_RISE = 3.5;
/** From the river's middle to the toe of the talus. */
const FLOOR_HALF_WIDTH = { least: 38, most: 170 };
const BENCH_GRADE = 0.045;
/** Benches stop climbing this far back from the floor, where the plateau begins. */
const PLATEAU_METRES = 700;
const MAP_SPACING = 8;
const MAP_MARGIN = 160;

function layoutOf({ extent, cellSize }: Site): MapLayout {
  const spacing = Math.min(Math.max(MAP_SPACING, cellSize), MAP_MARGIN);
  return { origin: -MAP_MARGIN, spacing, size: Math.ceil((extent + 2 * MAP_MARGIN) / spacing) + 1 };
}

function reachesAlong(course: readonly Vec2[]): Reach[] {
  return course.slice(1).map(([toX, toZ], index) => {
    const [x, z] = course[index];
    return { x, z, toX, toZ, handicap: 0, toHandicap: 0 };
  });
}

/** Metres outside the canyon's floor, which widens into flats and narrows until a wall stands by the water. */
function mapFloor(seed: number, river: DistanceMap): DistanceMap {
  return remap(river, (distance, x, z) => {
    const openness = smoothstep(-0.4, 0.5, noise2(seed, x / 430, z / 430));
    return distance - mix(FLOOR_HALF_WIDTH.least, FLOOR_HALF_WIDTH.most, openness);
  });
}

/** How far each point lies behind the nearest floor, of the main canyon or of a side canyon. */
function mapRetreat(seeds: Seeds, floor: DistanceMap): DistanceMap {
  const sideCanyons = mapDistances(traceSideCanyons(seeds.drainage, floor), floor);
  return remap(floor, (distance, x, z) => {
    const bentX = x + 34 * noise2(seeds.warp, x / 170, z / 170);
    const bentZ = z + 34 * noise2(seeds.warp + 1, x / 170, z / 170);
    return Math.min(distance, distanceAt(sideCanyons, bentX, bentZ));
  });
}

/** The river's bed, its bars and the flats beside it. */
function floorHeight(seed: number, fromRiver: number, x: number, z: number): number {
  if (fromRiver > 10 * RIVER_HALF_WIDTH) return FLOOR_RISE;
  const across = (fromRiver / RIVER_HALF_WIDTH) * (1 + 0.55 * fractalNoise2(seed, x / 110, z / 110, 3));
  if (across < 1) return -RIVER_DEPTH * (1 - smoothstep(0, 1.15, across) / smoothstep(0, 1.15, 1));
  const hummocks =
    0.7 * fractalNoise2(seed + 8, x / 30, z / 30, 2) * smoothstep(1, 2, across) * smoothstep(5, 3, across);
  return FLOOR_RISE * mix(smoothstep(1, 5, across), Math.min((across - 1) / 4, 1), 0.4) + hummocks;
}

/**
 * The canyon's height at any point. Walls retreat from running water at an even pace, so one number, the distance from
 * the nearest stream, says which formations are left. That leaves round alcoves, sharp spurs, and buttes between streams.
 */
export function shapeCanyon(site: Site): (x: number, z: number) => number {
  const seeds = seedsOf(site.seed);
  const layout = layoutOf(site);
  const river = mapDistances(reachesAlong(traceRiver(seeds.river, site.extent)), layout);
  const floor = mapFloor(seeds.floor, river);
  const retreats = mapRetreat(seeds, floor);
  const butteAt = raiseButtes(seeds.buttes, retreats, site);
  const formations = layFormations(seeds.formations, site.cellSize);
  const firstBench = formations[0].thickness + 6;
  return (x, z) => {
    const retreat = distanceAt(retreats, x, z);
    const fromRiver = distanceAt(river, x, z);
    let walls = BENCH_GRADE * Math.min(Math.max(retreat, 0), PLATEAU_METRES);
    for (const formation of formations) walls += remainderOf(formation, retreat, x, z);
    walls = Math.max(walls, Math.min(walls, firstBench) + butteAt(x, z));
    if (retreat > 0)
      walls += smoothstep(0, PLATEAU_METRES, retreat) * 22 * fractalNoise2(seeds.plateau, x / 340, z / 340, 3);
    // The river carries off whatever falls into it.
    const kept = smoothstep(0.6 * RIVER_HALF_WIDTH, 1.7 * RIVER_HALF_WIDTH, fromRiver);
    return WATER_LEVEL + floorHeight(seeds.bank, fromRiver, x, z) + walls * kept;
  };
}
