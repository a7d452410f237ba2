import type { Role } from '../form.js';
import { type Carving, type Chip, chipped, type Piece, type Random, skewedBox, unevenEdges, within } from './carve.js';
import { chipOff } from './convex.js';

/** Leaves of rock side by side, each cut off by a slanting joint, as on a granite rib. */
function leaves(random: Random, roles: Role[], { count, height }: { count: number; height: number }): Carving {
  const edges = unevenEdges(random, count, -0.5, 0.5);
  const tallest = Math.floor(random() * count);
  const pieces = edges.slice(1).map((right, leaf): Piece => {
    const top = height * (leaf === tallest ? 1 : within(random, 0.65, 0.95));
    const front = leaf === tallest ? 0.45 : within(random, 0.32, 0.6);
    const box = skewedBox(
      random,
      [edges[leaf] - 0.08, 0.02 * leaf, 0.02 * leaf],
      [right + 0.08, top, front],
      [0.1, 0.3, 0.14],
    );
    const side = random() < 0.5 ? -1 : 1;
    const slant = chipOff(
      box,
      [side * within(random, 0, 0.6), within(random, 0.35, 0.8), 1],
      within(random, 0.1, 0.18),
    );
    const chips: Chip[] = [
      { toward: [-side * within(random, 0.6, 1.3), within(random, 0.05, 0.3), 1], depth: within(random, 0.06, 0.12) },
      { toward: [side * within(random, 0.3, 1), within(random, -0.8, -0.2), 1], depth: within(random, 0.06, 0.14) },
    ];
    return chipped([...box, slant], chips, within(random, 0.9, 1));
  });
  return { roles, pieces };
}

export function granite(random: Random): Carving[] {
  return [
    leaves(random, ['buttress'], { count: 3, height: 1.8 }),
    leaves(random, ['buttress'], { count: 3, height: 1.4 }),
    leaves(random, ['buttress', 'block'], { count: 3, height: 1 }),
    leaves(random, ['buttress', 'block'], { count: 2, height: 1.6 }),
    leaves(random, ['buttress', 'block'], { count: 2, height: 1.2 }),
    leaves(random, ['block', 'filler'], { count: 2, height: 0.9 }),
    leaves(random, ['block', 'filler'], { count: 2, height: 0.7 }),
    leaves(random, ['block', 'filler'], { count: 1, height: 1.3 }),
    leaves(random, ['block', 'filler'], { count: 1, height: 0.9 }),
  ];
}
