// Trees with one stem, and whorls of branches that shorten towards its top.
import { hash, type Random, seededRandom } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import {
  boughColor,
  GOLDEN_ANGLE,
  type Grow,
  heading,
  lerp,
  type PlantBuilder,
  plus,
  type Ring,
  rootFlare,
  sideOf,
  thinned,
  UP,
  unit,
} from './plant-mesh.js';

/** Lengths are in metres. */
export interface Conifer {
  readonly height: number;
  readonly trunkRadius: number;
  /** The length of the longest branches. */
  readonly reach: number;
  /** The share of the height that has no living branches, for the fullest and the barest tree. */
  readonly bare: readonly [number, number];
  readonly branches: number;
  /** How far the lowest branches hang below level, in radians. */
  readonly droop: number;
  /** The length of the twigs that hang from a branch, as a share of those beside it. */
  readonly curtain: number;
}

interface Branch {
  readonly path: (along: number) => Vec3;
  readonly length: number;
  readonly color: Vec3;
}

const TRUNK_RINGS = 12;
/** Between the sprays along a branch at the finest level, in metres. */
const SPRAY_SPACING = 0.85;
const DEAD_BRANCHES = 22;

export function conifer(tree: Conifer): Grow {
  return (builder, seed, level) => {
    const random = seededRandom(seed);
    const sweep = plus([0, 0, 0], heading(7 * random()), 0.012 * tree.height);
    const stemAt = (share: number): Vec3 => plus([0, share * tree.height, 0], sweep, Math.sin(4 * share) * share);
    const stem = Array.from({ length: TRUNK_RINGS }, (_, ring): Ring => {
      const share = mix(0.06, 0.97, ring / (TRUNK_RINGS - 1));
      return { at: stemAt(share), radius: tree.trunkRadius * (1.03 - share) };
    });
    builder.tube([...rootFlare(tree.trunkRadius, level), ...thinned(stem, [1, 3, 6][level])], [9, 5, 3][level]);

    const bare = mix(...tree.bare, (seed % 3) / 2);
    const fullest = 7 * random();
    for (let index = 0; index < tree.branches; index++) {
      // Short branches lie closer together.
      const up = ((index + random()) / tree.branches) ** 0.85;
      const bearing = index * GOLDEN_ANGLE + random();
      const tiers = 1 + 0.13 * Math.sin(31 * up + seed) + 0.12 * Math.cos(bearing - fullest - 4 * up);
      const outline = Math.min(0.62 + 3.2 * up, 1.1 * (1 - up) ** 0.88 + 0.06);
      const length = tree.reach * outline * tiers * mix(0.68, 1.08, random());
      const elevation = mix(-tree.droop, 0.5, up * up) + 0.24 * (random() - 0.5);
      const path = branchPath(stemAt(mix(bare, 0.975, up)), heading(bearing, elevation), length);
      dress(builder, tree, { path, length, color: boughColor(random) }, seededRandom(hash(seed, index)), level);
    }
    for (const turn of [0, 1.6]) {
      const spine = [stemAt(0.935), stemAt(1)];
      builder.card({ spine, side: heading(turn), width: 0.028 * tree.height, color: [1, 1, 1] });
    }
    for (let index = 0; level === 0 && index < DEAD_BRANCHES; index++) {
      const path = branchPath(
        stemAt(bare * mix(0.35, 1.1, random())),
        heading(index * GOLDEN_ANGLE, -0.5 * random()),
        0.4 * tree.reach * (0.2 + random()),
      );
      builder.tube(
        [0, 0.5, 1].map((along) => ({ at: path(along), radius: 0.022 * (1.15 - along) })),
        3,
      );
    }
  };
}

/** It sags, and turns up at its tip. */
function branchPath(from: Vec3, direction: Vec3, length: number): Branch['path'] {
  return (along) =>
    plus(plus(from, direction, along * length), UP, length * along * (0.3 * along * along - 0.22 * along));
}

function dress(
  builder: PlantBuilder,
  tree: Conifer,
  { path, length, color }: Branch,
  random: Random,
  level: number,
): void {
  const along = unit(plus(path(1), path(0), -1));
  const roll = 0.9 * (random() - 0.5);
  const width = 0.25 + 0.62 * length;
  if (level === 2) {
    builder.card({
      spine: [path(0), lerp(path(1), path(0.7), -0.2)],
      side: sideOf(along, 2.4 * roll),
      width: 1.3 * width,
      color,
    });
    return;
  }
  if (level === 1) {
    builder.card({
      spine: [path(0.05), path(1.06)],
      side: sideOf(along, roll),
      width: 1.1 * width,
      color,
      fold: 0.2 + 0.2 * tree.curtain,
    });
    const drop = -0.16 * tree.curtain * width;
    builder.card({
      spine: [plus(path(0.1), UP, drop), plus(path(0.95), UP, drop)],
      side: sideOf(along, 1.57),
      width: 0.7 * width,
      color,
    });
    return;
  }
  if (length > 0.45 * tree.reach)
    builder.tube(
      [0, 0.4, 0.8].map((share) => ({ at: path(share), radius: 0.011 * length * (1 - share) })),
      3,
    );
  const sprays = Math.max(1, Math.round(length / SPRAY_SPACING));
  const tip = 1 - 1.3 / (sprays + 0.3);
  builder.card({
    spine: [path(tip), path(1.06)],
    side: sideOf(along, roll),
    width: 0.2 + 0.75 * length * (1 - tip),
    color,
    fold: 0.2,
  });
  for (let spray = 0; spray < sprays; spray++) {
    const share = (spray + 0.3 + 0.5 * random()) / (sprays + 0.5);
    const reach = width * mix(0.85, 0.5, share);
    for (const side of sprays > 1 ? [-1, 0, 1] : [0]) {
      const hang = side === 0 ? 1.3 * tree.curtain : 0.15 + 0.5 * tree.curtain * random();
      const direction = unit(plus(plus(plus([0, 0, 0], along, 0.85), sideOf(along), side), UP, -hang));
      const spine = [path(share), plus(path(share), direction, reach)];
      builder.card({
        spine,
        side: sideOf(direction, side === 0 ? 1.1 + random() : 0.9 * (random() - 0.5)),
        width: 0.8 * reach,
        color,
      });
    }
  }
}
