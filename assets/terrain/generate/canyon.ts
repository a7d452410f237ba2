import { fractalNoise2, noise2 } from '../../../engine/math/noise.js';
import { clamp, smoothstep } from '../../../engine/math/scalar.js';
import { raiseButtes } from './buttes.js';
import { type DistanceMap, distanceAt, type MapLayout, mapDistances, remap } from './distance-map.js';
import { traceSideCanyons } from './drainage.js';
import { floorHalfWidth, floorHeight, sparedByRiver } from './floor.js';
import { layFormations, remainderOf } from './formations.js';
import type { Site } from './options.js';
import { reachesAlong, traceRiver } from './river.js';
import { type Seeds, seedsOf } from './seeds.js';

// All lengths are in metres.
const BENCH_GRADE = 0.045;
/** Benches stop climbing this far back from the floor, where the plateau begins. */
const PLATEAU_RETREAT = 700;
const PLATEAU_SWELL = { height: 22, length: 340 };
/** Side canyons are traced as straight reaches, and then bent. */
const BEND = { reach: 34, length: 170 };
/** A butte's talus runs out within this distance of the floor. */
const BUTTE_TOE = 25;
const MAP_SPACING = 8;
const MAP_MARGIN = 160;

function layoutOf({ extent, cellSize }: Site): MapLayout {
  const spacing = clamp(cellSize, MAP_SPACING, MAP_MARGIN);
  return { origin: -MAP_MARGIN, spacing, size: Math.ceil((extent + 2 * MAP_MARGIN) / spacing) + 1 };
}

/** How far each point lies behind the nearest floor, of the main canyon or of a side canyon. */
function mapRetreat(seeds: Seeds, river: DistanceMap): DistanceMap {
  const floor = remap(river, (distance, x, z) => distance - floorHalfWidth(seeds.floor, x, z));
  const sideCanyons = mapDistances(traceSideCanyons(seeds.drainage, floor), floor);
  return remap(floor, (distance, x, z) => {
    const bentX = x + BEND.reach * noise2(seeds.bends, x / BEND.length, z / BEND.length);
    const bentZ = z + BEND.reach * noise2(seeds.bends + 1, x / BEND.length, z / BEND.length);
    return Math.min(distance, distanceAt(sideCanyons, bentX, bentZ));
  });
}

/** Benches tilt towards the canyon, and roll more the further back they lie. */
function benchRelief(seed: number, retreat: number, x: number, z: number): number {
  if (retreat <= 0) return 0;
  const swell = PLATEAU_SWELL.height * fractalNoise2(seed, x / PLATEAU_SWELL.length, z / PLATEAU_SWELL.length, 3);
  return BENCH_GRADE * Math.min(retreat, PLATEAU_RETREAT) + swell * smoothstep(0, PLATEAU_RETREAT, retreat);
}

/**
 * The canyon's height at any point. Walls retreat from running water at an even pace, so one number, the distance from
 * the nearest stream, says which formations are left. That leaves round alcoves, and sharp spurs between streams.
 */
export function shapeCanyon(site: Site): (x: number, z: number) => number {
  const seeds = seedsOf(site.seed);
  const river = mapDistances(reachesAlong(traceRiver(seeds.river, site.extent)), layoutOf(site));
  const retreats = mapRetreat(seeds, river);
  const butteAt = raiseButtes(seeds.buttes, retreats, site);
  const formations = layFormations(seeds.formations, site.cellSize);
  return (x, z) => {
    const retreat = distanceAt(retreats, x, z);
    const fromRiver = distanceAt(river, x, z);
    let beds = 0;
    for (const formation of formations) beds += remainderOf(formation, retreat, x, z);
    const butte = Math.min(beds, formations[0].thickness) + butteAt(x, z) * smoothstep(0, BUTTE_TOE, retreat);
    const walls = Math.max(beds, butte) + benchRelief(seeds.plateau, retreat, x, z);
    return floorHeight(seeds.bank, fromRiver, x, z) + walls * sparedByRiver(fromRiver);
  };
}
