import type { Random } from '../../../../engine/math/hash.js';
import type { Role } from '../form.js';
import { type Carving, type Chip, chipped, type Piece, skewedBox, unevenEdges, within } from './carve.js';
import { planeThrough } from './convex.js';

/** Pieces overlap by this much, so that no two share a face. */
const OVERLAP = 0.012;

function cornerChips(random: Random, depth: number): Chip[] {
  return [-1, 1].map((side) => ({
    toward: [side * within(random, 0.2, 0.9), within(random, -0.03, 0.12), 1],
    depth: depth * within(random, 0.5, 1),
  }));
}

interface Ledges {
  readonly beds: number;
  readonly height: number;
  readonly setback: number;
}

/** Beds that lie on one another, each stepping back by its share of `setback`. */
function ledges(random: Random, roles: Role[], { beds, height, setback }: Ledges): Carving {
  const edges = unevenEdges(random, beds, 0, height);
  const pieces = edges.slice(1).map((top, bed): Piece => {
    const front = 0.45 + setback * (1 - bed / (beds - 1)) + within(random, -0.035, 0.035);
    const planes = skewedBox(
      random,
      [within(random, -0.52, -0.45), edges[bed] - OVERLAP, bed * OVERLAP],
      [within(random, 0.45, 0.52), top, front],
      [0.16, 0.012, 0.1],
    );
    const spall: Chip = {
      toward: [within(random, -0.25, 0.25), within(random, 0.5, 1.2) * (random() < 0.6 ? 1 : -1), 1],
      depth: within(random, 0.03, 0.05),
    };
    return chipped(planes, [...cornerChips(random, 0.12), spall], within(random, 0.84, 1));
  });
  return { roles, pieces };
}

interface Panels {
  readonly count: number;
  readonly height: number;
  /** How far the wall draws back from its foot to its top. */
  readonly batter: number;
}

/** A massive bed, split by vertical joints into panels that stand at different depths. One has broken off short. */
function panels(random: Random, roles: Role[], { count, height, batter }: Panels): Carving {
  const edges = unevenEdges(random, count, -0.5, 0.5);
  const stump = Math.floor(random() * count);
  const pieces = edges.slice(1).map((_, panel): Piece => {
    const front = panel === stump ? 0.54 : within(random, 0.42, 0.48);
    const top = height * (panel === stump ? within(random, 0.55, 0.85) : within(random, 0.96, 1));
    // The stump's neighbours meet behind it, so that it leaves no notch to see through.
    const middle = (edges[stump] + edges[stump + 1]) / 2;
    const left = panel === stump + 1 ? (stump === 0 ? edges[0] + 0.06 : middle) : edges[panel];
    const right = panel === stump - 1 ? (stump === count - 1 ? edges[count] - 0.06 : middle) : edges[panel + 1];
    const box = skewedBox(
      random,
      [left - 0.04, panel * OVERLAP, panel * OVERLAP],
      [right + 0.04, top, 1],
      [0.06, 0.05, 0],
    );
    const face = planeThrough(
      [(left + right) / 2, height / 2, front],
      [within(random, -0.2, 0.2), batter / height + within(random, -0.02, 0.02), 1],
    );
    const lean = batter / height;
    const side = random() < 0.5 ? -1 : 1;
    const chips: Chip[] = [
      {
        toward: [side * within(random, 0.5, 1), lean + within(random, -0.03, 0.1), 1],
        depth: within(random, 0.04, 0.07),
      },
      {
        toward: [-side * within(random, 0.2, 0.9), lean + within(random, 0.5, 1.1), 1],
        depth: within(random, 0.05, 0.09),
      },
      { toward: [side * within(random, -0.5, 0.5), within(random, -0.7, -0.3), 1], depth: within(random, 0.04, 0.08) },
      {
        toward: [-side * within(random, 0.3, 0.7), lean + within(random, -0.1, 0.02), 1],
        depth: within(random, 0.02, 0.04),
      },
    ];
    return chipped([...box.slice(0, 5), face], chips.slice(0, 7 - count), within(random, 0.9, 1));
  });
  return { roles, pieces };
}

export function sandstone(random: Random): Carving[] {
  return [
    panels(random, ['buttress'], { count: 3, height: 1.4, batter: 0.05 }),
    panels(random, ['buttress'], { count: 4, height: 0.9, batter: 0.04 }),
    panels(random, ['buttress'], { count: 3, height: 1.1, batter: 0.22 }),
    panels(random, ['buttress', 'block'], { count: 4, height: 0.6, batter: 0.14 }),
    panels(random, ['buttress', 'block'], { count: 3, height: 0.6, batter: 0.02 }),
    ledges(random, ['block'], { beds: 3, height: 0.55, setback: 0.35 }),
    ledges(random, ['block', 'filler'], { beds: 3, height: 0.4, setback: 0.2 }),
    ledges(random, ['block', 'filler'], { beds: 3, height: 0.4, setback: 0 }),
    ledges(random, ['block', 'filler'], { beds: 2, height: 0.28, setback: 0.1 }),
    ledges(random, ['block', 'filler'], { beds: 2, height: 0.28, setback: -0.05 }),
  ];
}
