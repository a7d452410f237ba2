import type { HeightField, Vec2, Vec3 } from 'scarp';
import { extentOf, heightAt } from 'scarp/terrain';
import { directionOf } from './setup.js';

/** A place to stand, and what to look at from there. */
export interface Viewpoint {
  readonly stand: Vec3;
  /** Degrees, as for `directionOf`. */
  readonly bearing: number;
}

const CANDIDATES_A_SIDE = 96;
/** Only this many of the most level places are tried in every direction. */
const SHORTLIST = 240;
const BEARINGS = 24;
const FAN_DEGREES = [-36, -18, 0, 18, 36];
const CLIFF_GRADE = 1;
/** Puddles form on ground about as level as this. */
const LEVEL_GRADE = 0.08;
/** Distances in cells: the foreground should be level, and cliffs should rise behind it. */
const FOREGROUND = [1, 2, 4, 7];
const BACKGROUND = Array.from({ length: 26 }, (_, step) => 10 * 1.17 ** step);
/** The rise over run of the top of the picture. */
const FRAME_TOP = 0.65;
/** Degrees from the view's bearing and above the horizon, best first: light from the side and a little behind shows relief. */
const SUNS = [22, 30, 40, 52].flatMap((elevation) => [-100, 100, -135, 135].map((turn) => ({ turn, elevation })));
/** Places ahead of the camera, in metres, which should be out of the mountains' shadow. */
const SUNLIT_METRES = [0, 60, 150, 300];
const SHADING_METRES = Array.from({ length: 34 }, (_, step) => 30 * 1.16 ** step);
/** The land beyond the map may rise as steeply as this, to the map's own highest. */
const UNKNOWN_GRADE = 0.5;
/** Trees and crags stand above the heights that are searched. */
const CLEARANCE_DEGREES = 4;

function gradeAt(field: HeightField, x: number, z: number): number {
  const [dx, dz] = field.cellSize;
  const alongX = (heightAt(field, x + dx, z) - heightAt(field, x - dx, z)) / (2 * dx);
  const alongZ = (heightAt(field, x, z + dz) - heightAt(field, x, z - dz)) / (2 * dz);
  return Math.hypot(alongX, alongZ);
}

/** From 0, steep or a hole, to 1. */
const levelnessAt = (field: HeightField, [x, z]: Vec2): number =>
  1 / (1 + (gradeAt(field, x, z) / LEVEL_GRADE) ** 2) || 0;

/** How good one line of sight is: the height of the picture that cliffs fill, if level ground lies before them. */
function scoreLine(field: HeightField, [x, y, z]: Vec3, bearing: number): number {
  const [east, , south] = directionOf(bearing);
  const [cell] = field.cellSize;
  const place = (cells: number): Vec2 => [x + east * cells * cell, z + south * cells * cell];
  let horizon = 0;
  let scenery = 0.01;
  for (const cells of BACKGROUND) {
    const rise = Math.min((heightAt(field, ...place(cells)) - y) / (cells * cell), FRAME_TOP);
    if (!(rise > horizon)) continue;
    const rockiness = Math.min(gradeAt(field, ...place(cells)) / CLIFF_GRADE, 1) ** 3 || 0;
    scenery += (rise - horizon) * (0.2 + 0.8 * rockiness);
    horizon = rise;
  }
  const level = FOREGROUND.reduce((sum, cells) => sum + levelnessAt(field, place(cells)), 0);
  // The root makes a view that is full from side to side beat one with a tall cliff beside the edge of the map.
  return level * Math.sqrt(scenery);
}

/** Scouts any terrain for the best view of its cliffs from level ground. */
export function findViewpoint(field: HeightField): Viewpoint {
  const { maxX, maxZ } = extentOf(field);
  const places = Array.from({ length: CANDIDATES_A_SIDE ** 2 }, (_, candidate) => {
    const x = (maxX * ((candidate % CANDIDATES_A_SIDE) + 0.5)) / CANDIDATES_A_SIDE;
    const z = (maxZ * (Math.floor(candidate / CANDIDATES_A_SIDE) + 0.5)) / CANDIDATES_A_SIDE;
    return { x, z, levelness: levelnessAt(field, [x, z]) };
  });
  let best: Viewpoint = { stand: [maxX / 2, field.heights.find(Number.isFinite) ?? 0, maxZ / 2], bearing: 0 };
  let bestScore = 0;
  for (const { x, z } of places.sort((a, b) => b.levelness - a.levelness).slice(0, SHORTLIST)) {
    const stand: Vec3 = [x, heightAt(field, x, z), z];
    for (let bearing = 0; bearing < 360; bearing += 360 / BEARINGS) {
      const score = FAN_DEGREES.reduce((sum, offset) => sum + scoreLine(field, stand, bearing + offset), 0);
      if (score > bestScore && Number.isFinite(stand[1])) [best, bestScore] = [{ stand, bearing }, score];
    }
  }
  return best;
}

function isSunlit(field: HeightField, highest: number, [x, z]: Vec2, [east, rise, south]: Vec3): boolean {
  const y = heightAt(field, x, z);
  let [ground, before] = [y, 0];
  return !SHADING_METRES.some((metres) => {
    const height = heightAt(field, x + east * metres, z + south * metres);
    ground = Number.isNaN(height) ? Math.min(ground + UNKNOWN_GRADE * (metres - before), highest) : height;
    before = metres;
    return ground > y + rise * metres;
  });
}

/** The direction of a low sun that lights the foreground of a view. */
export function findSun(field: HeightField, { stand: [x, , z], bearing }: Viewpoint): Vec3 {
  const [east, , south] = directionOf(bearing);
  const highest = field.heights.reduce(
    (most, metres) => (Number.isNaN(metres) ? most : Math.max(most, metres)),
    -Infinity,
  );
  const lit = SUNS.map(({ turn, elevation }) => {
    const toSun = directionOf(bearing + turn, elevation - CLEARANCE_DEGREES);
    return SUNLIT_METRES.filter((ahead) => isSunlit(field, highest, [x + east * ahead, z + south * ahead], toSun))
      .length;
  });
  const { turn, elevation } = SUNS[lit.indexOf(Math.max(...lit))];
  return directionOf(bearing + turn, elevation);
}
