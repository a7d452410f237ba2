import type { Role } from '../form.js';
import { type Carving, type Chip, chipped, type Piece, type Random, skewedBox, unevenEdges, within } from './carve.js';

/** Pieces overlap by this much, so that no two share a face. */
const OVERLAP = 0.015;

function cornerChips(random: Random, depth: number): Chip[] {
  return [-1, 1].map((side) => ({
    toward: [side * within(random, 0.25, 1.1), within(random, -0.1, 0.3), 1],
    depth: depth * within(random, 0.4, 1),
  }));
}

/** Beds that lie on one another, each stepping back by its share of `setback`. */
function ledges(
  random: Random,
  roles: Role[],
  { beds, height, setback }: { beds: number; height: number; setback: number },
): Carving {
  const edges = unevenEdges(random, beds, 0, height);
  const depth = 0.5 + setback;
  const pieces = edges.slice(1).map((top, bed): Piece => {
    const front = depth - (setback * bed) / Math.max(1, beds - 1) + within(random, -0.06, 0.06);
    const planes = skewedBox(
      random,
      [within(random, -0.53, -0.4), edges[bed] - OVERLAP, bed * OVERLAP],
      [within(random, 0.4, 0.53), top, front],
      [0.16, 0.008, 0.13],
    );
    return chipped(planes, cornerChips(random, 0.12), within(random, 0.86, 1));
  });
  return { roles, pieces };
}

/** A massive bed, split by vertical joints into panels that stand at different depths. */
function panels(random: Random, roles: Role[], { count, height }: { count: number; height: number }): Carving {
  const edges = unevenEdges(random, count, -0.5, 0.5);
  const pieces = edges.slice(1).map((right, panel): Piece => {
    const front = within(random, 0.36, 0.55);
    const top = height * (front > 0.49 ? within(random, 0.55, 0.9) : within(random, 0.96, 1));
    const planes = skewedBox(
      random,
      [edges[panel] - 0.05, panel * OVERLAP, panel * OVERLAP],
      [right + 0.05, top, front],
      [0.05, 0.04, 0.07],
    );
    const [left] = random() < 0.5 ? cornerChips(random, 0.09) : cornerChips(random, 0.09).reverse();
    const brow: Chip = {
      toward: [within(random, -0.5, 0.5), within(random, 0.2, 0.6), 1],
      depth: within(random, 0.04, 0.08),
    };
    return chipped(planes, [left, brow], within(random, 0.9, 1));
  });
  return { roles, pieces };
}

export function sandstone(random: Random): Carving[] {
  return [
    panels(random, ['buttress', 'block'], { count: 3, height: 1.5 }),
    panels(random, ['buttress', 'block'], { count: 3, height: 1 }),
    panels(random, ['buttress', 'block'], { count: 2, height: 1.3 }),
    panels(random, ['buttress', 'block'], { count: 3, height: 0.7 }),
    ledges(random, ['buttress', 'block'], { beds: 4, height: 0.8, setback: 0.45 }),
    ledges(random, ['buttress', 'block'], { beds: 3, height: 0.7, setback: 0.25 }),
    ledges(random, ['block', 'filler'], { beds: 3, height: 0.45, setback: 0.3 }),
    ledges(random, ['block', 'filler'], { beds: 3, height: 0.45, setback: 0 }),
    ledges(random, ['block', 'filler'], { beds: 2, height: 0.3, setback: 0.15 }),
    ledges(random, ['block', 'filler'], { beds: 2, height: 0.3, setback: -0.06 }),
  ];
}
