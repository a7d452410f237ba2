import type { Random } from '../../../../engine/math/hash.js';
import type { Role } from '../form.js';
import { type Carving, type Chip, chipped, type Piece, skewedBox, unevenEdges, within } from './carve.js';
import { planeThrough } from './convex.js';

/** Every sheet ends at a cross joint of about this slant. Tops that each slant their own way read as a heap. */
const CROSS_JOINT = { sideways: 0.3, outward: 0.3 };

interface Sheets {
  readonly count: number;
  readonly height: number;
}

/** Sheets of rock that overlap sideways, with the nearly parallel faces of one set of joints. */
function sheets(random: Random, roles: Role[], { count, height }: Sheets): Carving {
  const edges = unevenEdges(random, count, -0.5, 0.5);
  const tallest = Math.floor(random() * count);
  const pieces = edges.slice(1).map((right, sheet): Piece => {
    const isBacking = sheet === tallest;
    const top = height * (isBacking ? 1 : within(random, 0.68, 0.93));
    const front = isBacking ? 0.44 : within(random, 0.48, 0.54);
    const from = isBacking ? Math.min(edges[sheet], -0.38) : edges[sheet] - 0.02;
    const to = isBacking ? Math.max(right, 0.38) : right + 0.02;
    const box = skewedBox(random, [from, 0.02 * sheet, 0.02 * sheet], [to, top, front], [0.06, 0.1, 0.035]);
    const crossJoint = planeThrough(
      [(from + to) / 2, top, front],
      [
        CROSS_JOINT.sideways * within(random, 0.4, 1.3) * Math.min(1, height),
        1,
        CROSS_JOINT.outward * within(random, 0.7, 1.3),
      ],
    );
    const side = random() < 0.5 ? -1 : 1;
    const chips: Chip[] = [
      { toward: [side * within(random, 0.6, 1), within(random, 0, 0.05), 1], depth: within(random, 0.04, 0.08) },
      { toward: [within(random, -0.1, 0.15), within(random, 0.15, 0.3), 1], depth: within(random, 0.04, 0.08) },
      { toward: [-side * within(random, 0.5, 1), within(random, 0.2, 0.5), 1], depth: within(random, 0.05, 0.09) },
    ];
    return chipped(box.with(3, crossJoint), chips, within(random, 0.92, 1));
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
    sheets(random, ['block', 'filler'], { count: 3, height: 0.9 }),
    sheets(random, ['block', 'filler'], { count: 2, height: 0.7 }),
    sheets(random, ['block', 'filler'], { count: 2, height: 1.2 }),
    sheets(random, ['filler'], { count: 1, height: 0.9 }),
  ];
}
