import type { Role } from '../form.js';
import { type Carving, type Chip, chipped, type Piece, type Random, skewedBox, unevenEdges, within } from './carve.js';
import { chipOff } from './convex.js';

/** Sheets of rock that overlap sideways and end at cross joints, with the nearly parallel faces of one set of joints. */
function sheets(random: Random, roles: Role[], { count, height }: { count: number; height: number }): Carving {
  const edges = unevenEdges(random, count, -0.5, 0.5);
  const tallest = Math.floor(random() * count);
  const pieces = edges.slice(1).map((right, sheet): Piece => {
    const top = height * (sheet === tallest ? 1 : within(random, 0.62, 0.92));
    const front = sheet === tallest ? 0.42 : within(random, 0.47, 0.56);
    const spread = sheet === tallest ? 0.16 : 0.04;
    const box = skewedBox(
      random,
      [edges[sheet] - spread, 0.02 * sheet, 0.02 * sheet],
      [right + spread, top, front],
      [0.07, 0.2, 0.06],
    );
    const side = edges[sheet] + right < 0 ? -1 : 1;
    // Two joints meet in a ridge at the top, so that the sheet ends in a point and not a table.
    const shoulder = chipOff(
      box,
      [side * within(random, 0.1, 0.35), within(random, 0.3, 0.5), 1],
      within(random, 0.1, 0.17),
    );
    const gable = chipOff(
      box,
      [-side * within(random, 0.7, 1.2), within(random, 0.5, 0.9), within(random, 0.2, 0.6)],
      within(random, 0.12, 0.2),
    );
    const chips: Chip[] = [
      { toward: [side * within(random, 0.5, 0.9), within(random, 0.03, 0.12), 1], depth: within(random, 0.07, 0.12) },
      { toward: [-side * within(random, 0.2, 0.5), within(random, -0.35, -0.1), 1], depth: within(random, 0.05, 0.09) },
    ];
    return chipped(
      roles.includes('block') ? [...box, shoulder] : [...box, shoulder, gable],
      chips,
      within(random, 0.93, 1),
    );
  });
  return { roles, pieces };
}

export function granite(random: Random): Carving[] {
  return [
    sheets(random, ['buttress'], { count: 3, height: 2.4 }),
    sheets(random, ['buttress'], { count: 3, height: 1.7 }),
    sheets(random, ['buttress', 'block'], { count: 3, height: 1.2 }),
    sheets(random, ['buttress', 'block'], { count: 2, height: 2 }),
    sheets(random, ['buttress', 'block'], { count: 2, height: 1.4 }),
    sheets(random, ['block', 'filler'], { count: 2, height: 1 }),
    sheets(random, ['block', 'filler'], { count: 2, height: 0.7 }),
    sheets(random, ['block', 'filler'], { count: 1, height: 1.4 }),
    sheets(random, ['block', 'filler'], { count: 1, height: 0.9 }),
  ];
}
