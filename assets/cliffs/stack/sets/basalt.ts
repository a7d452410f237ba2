import type { Vec3 } from '../../../../engine/math/types.js';
import type { Role } from '../form.js';
import { along, bearing } from '../vector.js';
import { type Carving, type Piece, type Random, within } from './carve.js';
import { planeThrough } from './convex.js';

const COLUMN_WIDTH = 0.25;
/** The bearings of a column's sides. Three make the front; the back, which is never seen, makes do with fewer. */
const FRONT_SIDES = [120, 180, 240];
const KEELED_SIDES = [90, 150, 210, 270];

function column(random: Random, foot: Vec3, height: number, behind: number): Piece {
  const sides = (random() < 0.5 ? FRONT_SIDES : KEELED_SIDES).map((degrees) => {
    const outward = bearing(degrees + within(random, -12, 12));
    return planeThrough(along(foot, outward, COLUMN_WIDTH * within(random, 0.44, 0.54)), outward);
  });
  const tilted = (up: number): Vec3 => [within(random, -0.2, 0.2), up, within(random, -0.1, 0.25)];
  const ends = [
    planeThrough([foot[0], foot[1], foot[2] - behind], [0, 0, -1]),
    planeThrough(foot, tilted(-1)),
    planeThrough([foot[0], height, foot[2]], tilted(1)),
  ];
  return { planes: [...sides, ...ends], chips: [], shade: within(random, 0.8, 1) };
}

/** Columns in rows, the front ones broken off lower. */
function colonnade(random: Random, roles: Role[], { rows, height }: { rows: number[]; height: number }): Carving {
  const pieces = rows.flatMap((count, row) =>
    Array.from({ length: count }, (_, place) => {
      const x = (place - (count - 1) / 2) * COLUMN_WIDTH * 0.95;
      const z = (row * 0.87 + within(random, -0.2, 0.2)) * COLUMN_WIDTH;
      const top = height * (1 - row / rows.length) * within(random, 0.78, 1.05);
      return column(random, [x, within(random, 0, 0.12) * height, z], top, COLUMN_WIDTH * 0.7);
    }),
  );
  return { roles, pieces };
}

export function basalt(random: Random): Carving[] {
  return [
    colonnade(random, ['buttress'], { rows: [5], height: 2 }),
    colonnade(random, ['buttress', 'block'], { rows: [5], height: 1.2 }),
    colonnade(random, ['buttress', 'block'], { rows: [4], height: 1.5 }),
    colonnade(random, ['buttress', 'block'], { rows: [3, 2], height: 1.3 }),
    colonnade(random, ['buttress', 'block'], { rows: [3, 2], height: 0.8 }),
    colonnade(random, ['block', 'filler'], { rows: [3], height: 1 }),
    colonnade(random, ['block', 'filler'], { rows: [2, 1], height: 0.7 }),
    colonnade(random, ['filler'], { rows: [2], height: 0.7 }),
    colonnade(random, ['filler'], { rows: [1], height: 0.6 }),
  ];
}
