import { hashUnit } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { clamp } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec2 } from '../../../engine/math/types.js';
import type { Reach } from './distance-map.js';

/** Metres between the points of a course. */
const RIVER_STEP = 16;
/** A course starts and ends this far off the map, so that its ends leave no mark on it. */
const OVERRUN_METRES = 320;
const MEANDER_METRES = 980;
const SWING_DEGREES = 34;
const MAX_HEADING_DEGREES = 80;
/** How hard the river turns back towards its valley's line, in degrees for each metre that it has strayed. */
const HOMING = 0.12;
/** The valley bows by this share of the map, so that a view along it ends at a wall and not at the map's edge. */
const BOW = 0.14;

/** A sine-generated curve (Langbein and Leopold 1966) that crosses the map along +z. */
export function traceRiver(seed: number, extent: number): Vec2[] {
  const valleyAt = (z: number): number =>
    extent * (0.5 + BOW * sinDegrees(360 * (hashUnit(seed, 1) + z / (1.5 * extent))));
  const course: Vec2[] = [];
  let z = -OVERRUN_METRES;
  let x = valleyAt(z);
  let phase = 360 * hashUnit(seed, 0);
  while (z < extent + OVERRUN_METRES) {
    course.push([x, z]);
    const along = (course.length * RIVER_STEP) / MEANDER_METRES;
    const swing = SWING_DEGREES * (1 + 0.7 * noise2(seed + 1, along, 0.37));
    const wobble = 30 * noise2(seed + 2, 5 * along, 0.37);
    const wanted = swing * sinDegrees(phase) + wobble + HOMING * (valleyAt(z) - x);
    const heading = clamp(wanted, -MAX_HEADING_DEGREES, MAX_HEADING_DEGREES);
    phase += (360 * RIVER_STEP * (1 + 0.7 * noise2(seed + 3, along, 0.37))) / MEANDER_METRES;
    x += RIVER_STEP * sinDegrees(heading);
    z += RIVER_STEP * cosDegrees(heading);
  }
  return course;
}

export function reachesAlong(course: readonly Vec2[]): Reach[] {
  return course.slice(1).map(([toX, toZ], index) => {
    const [x, z] = course[index];
    return { x, z, toX, toZ, handicap: 0, toHandicap: 0 };
  });
}
