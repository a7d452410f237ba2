import type { Vec2 } from '../../../engine/math/types.js';
import { distanceTo, type Reach } from './distance-map.js';
import { floorHalfWidth, floorHeight, RIVER_HALF_WIDTH, sparedByRiver, WATER_LEVEL } from './floor.js';
import { layFormations, remainderOf } from './formations.js';
import { type CanyonOptions, siteOf } from './options.js';
import { reachesAlong, traceRiver } from './river.js';
import { seedsOf } from './seeds.js';

/** What a scene needs in order to place things in a generated canyon. All in metres. */
export interface CanyonLayout {
  /** The length of each side of the map. */
  readonly extent: number;
  /** The river is level: one `Water` at this height fills it, and floods nothing else. */
  readonly waterLevel: number;
  /**
   * The x and z of the river's middle, every 16 m, from the map's edge at z = 0 to the opposite one. The river may
   * wander off a map that is under about 600 m across, and those points are left out.
   */
  readonly river: readonly Vec2[];
  /** From bank to bank, on average. */
  readonly riverWidth: number;
  /** The height of the main canyon's floor, river bed included, or NaN under talus and walls. Fans of sediment can add 1 m. */
  floorAt(x: number, z: number): number;
}

/** Talus thinner than this still counts as floor. */
const THIN_TALUS_METRES = 0.1;

function nearestOf(reaches: readonly Reach[], x: number, z: number): number {
  let nearest = Infinity;
  for (const reach of reaches) nearest = Math.min(nearest, distanceTo(reach, x, z));
  return nearest;
}

/** The layout of the canyon that `generateTerrain` makes from the same options, without the work of making it. */
export function describeCanyon(options: CanyonOptions = {}): CanyonLayout {
  const { seed, extent, cellSize } = siteOf('describeCanyon()', options);
  const seeds = seedsOf(seed);
  const course = traceRiver(seeds.river, extent);
  const reaches = reachesAlong(course);
  const [lowest] = layFormations(seeds.formations, cellSize);
  const onMap = (x: number, z: number): boolean => x >= 0 && z >= 0 && x <= extent && z <= extent;
  return {
    extent,
    waterLevel: WATER_LEVEL,
    river: course.filter(([x, z]) => onMap(x, z)),
    riverWidth: 2 * RIVER_HALF_WIDTH,
    floorAt(x, z) {
      const fromRiver = nearestOf(reaches, x, z);
      const retreat = fromRiver - floorHalfWidth(seeds.floor, x, z);
      const talus = remainderOf(lowest, retreat, x, z) * sparedByRiver(fromRiver);
      const open = onMap(x, z) && retreat < 0 && talus < THIN_TALUS_METRES;
      return open ? floorHeight(seeds.bank, fromRiver, x, z) : Number.NaN;
    },
  };
}
