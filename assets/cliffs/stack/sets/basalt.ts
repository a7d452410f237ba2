import type { Random } from '../../../../engine/math/hash.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import type { Role } from '../form.js';
import { along, bearing } from '../vector.js';
import { type Carving, type Piece, within } from './carve.js';
import { planeThrough } from './convex.js';

const COLUMN_WIDTH = 0.2;
/** A column is about this wide, as a multiple of the depth, whatever the size of its rock. */
const COLUMN_DEPTHS = 1;
export const BASALT_GRAIN = COLUMN_DEPTHS / COLUMN_WIDTH;

/** The bearings of the sides that face outward. The back of the hexagon is never seen, and is one plane. */
const FLAT_FRONT = [105, 180, 255];
const KEELED_FRONT = [97, 150, 210, 263];

function column(random: Random, foot: Vec3, height: number, front: readonly number[]): Piece {
  const sides = front.map((degrees) => {
    const outward = bearing(degrees + within(random, -6, 6));
    return planeThrough(along(foot, outward, COLUMN_WIDTH * within(random, 0.44, 0.54)), outward);
  });
  const tilted = (up: number): Vec3 => [within(random, -0.12, 0.12), up, within(random, -0.05, 0.15)];
  const ends = [
    planeThrough([0, 0, -within(random, 1.8, 2) * COLUMN_WIDTH], [0, 0, -1]),
    planeThrough(foot, tilted(-1)),
    planeThrough([foot[0], height, foot[2]], tilted(1)),
  ];
  return { planes: [...sides, ...ends], chips: [], shade: within(random, 0.8, 1) };
}

/** Columns in rows, given from the back. The front rows have broken off lower. */
function colonnade(random: Random, roles: Role[], { rows, height }: { rows: number[]; height: number }): Carving {
  const pieces = rows.flatMap((count, row) =>
    Array.from({ length: count }, (_, place) => {
      const x = (place - (count - 1) / 2) * COLUMN_WIDTH * (row === 0 ? 0.95 : 1.05);
      const z = (row * 0.87 + within(random, -0.22, 0.22)) * COLUMN_WIDTH;
      const top = height * (row === 0 ? within(random, 0.86, 1) : (1 - row / rows.length) * within(random, 0.8, 1.35));
      return column(
        random,
        [x, within(random, 0, 0.1) * height, z],
        top,
        place % 2 === row % 2 ? KEELED_FRONT : FLAT_FRONT,
      );
    }),
  );
  return { roles, pieces };
}

export function basalt(random: Random): Carving[] {
  return [
    colonnade(random, ['buttress', 'block'], { rows: [6], height: 1.8 }),
    colonnade(random, ['buttress', 'block'], { rows: [5], height: 1.5 }),
    colonnade(random, ['buttress', 'block'], { rows: [4, 2], height: 1.3 }),
    colonnade(random, ['buttress', 'block'], { rows: [3, 3], height: 1 }),
    colonnade(random, ['buttress', 'block'], { rows: [4], height: 1.2 }),
    colonnade(random, ['buttress', 'block', 'filler'], { rows: [3], height: 1 }),
    colonnade(random, ['block', 'filler'], { rows: [2, 2, 1], height: 0.8 }),
    colonnade(random, ['block', 'filler'], { rows: [2, 1], height: 0.6 }),
    colonnade(random, ['filler'], { rows: [2], height: 0.6 }),
  ];
}
