import type { HeightField, Vec3 } from 'scarp';
import { extentOf, heightAt } from 'scarp/terrain';
import { directionOf } from './stagecraft.js';

/** A place to stand, and what to look at from there. */
export interface Viewpoint {
  readonly stand: Vec3;
  /** Degrees, as for `directionOf`. */
  readonly bearing: number;
}

const CANDIDATES_A_SIDE = 56;
const BEARINGS = 12;
const CLIFF_GRADE = 1;
const GENTLE_GRADE = 0.3;
/** Distances in cells: the foreground should be gentle, and cliffs should rise behind it. */
const FOREGROUND = [-3, 0, 3, 6, 9];
const BACKGROUND = [15, 20, 25, 30, 40, 50, 60, 75, 90];
const FAN_DEGREES = [-25, 0, 25];

function gradeAt(field: HeightField, x: number, z: number): number {
  const [dx, dz] = field.cellSize;
  const alongX = (heightAt(field, x + dx, z) - heightAt(field, x - dx, z)) / (2 * dx);
  const alongZ = (heightAt(field, x, z + dz) - heightAt(field, x, z - dz)) / (2 * dz);
  return Math.hypot(alongX, alongZ);
}

/** From 0 to 1: gentle ground in front, with cliffs in sight above it and no holes. */
function score(field: HeightField, { stand: [x, y, z], bearing }: Viewpoint): number {
  let gentle = 0;
  let scenery = 0;
  for (const offset of FAN_DEGREES) {
    const [east, , south] = directionOf(bearing + offset);
    const place = (cells: number): [number, number] => [
      x + east * cells * field.cellSize[0],
      z + south * cells * field.cellSize[1],
    ];
    for (const cells of FOREGROUND) gentle += 1 / (1 + (gradeAt(field, ...place(cells)) / GENTLE_GRADE) ** 2) || 0;
    let horizon = 0;
    for (const cells of BACKGROUND) {
      const rise = (heightAt(field, ...place(cells)) - y) / cells;
      const grade = gradeAt(field, ...place(cells));
      if (Number.isNaN(grade)) continue;
      scenery += rise > horizon ? 0.1 + 0.9 * Math.min(1, grade / CLIFF_GRADE) ** 3 : 0.05;
      horizon = Math.max(horizon, rise);
    }
  }
  return (gentle / FOREGROUND.length / FAN_DEGREES.length) * (scenery / BACKGROUND.length / FAN_DEGREES.length);
}

/** Scouts any terrain for the best view of its cliffs from walkable ground. */
export function findViewpoint(field: HeightField): Viewpoint {
  const { maxX, maxZ } = extentOf(field);
  let best: Viewpoint = { stand: [maxX / 2, field.heights.find(Number.isFinite) ?? 0, maxZ / 2], bearing: 0 };
  let bestScore = 0;
  for (let candidate = 0; candidate < CANDIDATES_A_SIDE ** 2; candidate++) {
    const x = (maxX * ((candidate % CANDIDATES_A_SIDE) + 0.5)) / CANDIDATES_A_SIDE;
    const z = (maxZ * (Math.floor(candidate / CANDIDATES_A_SIDE) + 0.5)) / CANDIDATES_A_SIDE;
    if (!(gradeAt(field, x, z) < 2 * GENTLE_GRADE)) continue;
    for (let turn = 0; turn < BEARINGS; turn++) {
      const viewpoint: Viewpoint = { stand: [x, heightAt(field, x, z), z], bearing: (360 * turn) / BEARINGS };
      const merit = score(field, viewpoint);
      if (merit > bestScore) [best, bestScore] = [viewpoint, merit];
    }
  }
  return best;
}
