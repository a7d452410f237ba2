// Rosettes and cacti.
import { type Random, seededRandom } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import {
  boughColor,
  cross,
  GOLDEN_ANGLE,
  type Grow,
  heading,
  lerp,
  type PlantBuilder,
  plus,
  type Ring,
  sideOf,
  UP,
  unit,
} from './plant-mesh.js';

/** Leaves that spring from one point, on a plant 1 m tall. */
export interface Rosette {
  readonly leaves: number;
  readonly length: number;
  readonly width: number;
  /** The elevation at which the outermost leaves start, and how far each bends down, in radians. */
  readonly lowest: number;
  readonly arch: number;
  /** The radius within which they spring. Default: 0. */
  readonly foot?: number;
}

export function rosette({ leaves, length, width, lowest, arch, foot = 0 }: Rosette): Grow {
  return (builder, seed, level) => {
    const random = seededRandom(seed);
    const steps = arch > 0.5 ? 4 - level : 1;
    for (let leaf = 0; leaf < leaves; leaf++) {
      const bearing = leaf * GOLDEN_ANGLE + 0.6 * random();
      const elevation = mix(lowest, 1.45, (leaf + random()) / leaves);
      const size = mix(0.7, 1.1, random());
      const spine: Vec3[] = [plus([0, -0.04, 0], heading(bearing + 1), foot * Math.sqrt(1 - leaf / leaves))];
      for (let step = 0; step < steps; step++) {
        spine.push(
          plus(
            spine[step],
            heading(bearing, elevation - arch * ((step + 0.5) / steps) ** 1.5),
            (size * length) / steps,
          ),
        );
      }
      const card = { spine, side: sideOf(heading(bearing), 0.8 * (random() - 0.5)), color: boughColor(random) };
      if (level < 2 || leaf % 2 === 0) builder.card({ ...card, width: size * width * (level < 2 ? 1 : 1.7) });
    }
  };
}

/** Ends a column in a dome. */
function domed(rings: readonly Ring[], level: number): Ring[] {
  const { at, radius } = rings[rings.length - 1];
  const angles = level === 0 ? [0.45, 0.95, 1.55] : [0.8, 1.55];
  return [
    ...rings,
    ...angles.map((angle) => ({ at: plus(at, UP, 1.2 * radius * Math.sin(angle)), radius: radius * Math.cos(angle) })),
  ];
}

/** 8 m tall. */
export const saguaro: Grow = (builder, seed, level) => {
  const random = seededRandom(seed);
  const sides = [12, 7, 4][level];
  const column = [-0.1, 0.12, 0.4, 0.7, 0.96].map((share): Ring => {
    return { at: [0.1 * random() * share, 8 * share, 0], radius: 0.25 + 0.09 * Math.sin(Math.PI * share) };
  });
  builder.tube(domed(column, level), sides);
  for (let arm = 0; arm < 1 + (seed % 3) * 1.5; arm++) {
    const outward = heading(arm * GOLDEN_ANGLE + random());
    const [height, bend, rise] = [mix(2.4, 4.3, random()), mix(0.7, 1.1, random()), mix(0.6, 2.3, random())];
    const elbow = (level === 0 ? [0, 0.4, 0.8, 1.2, 1.57] : [0, 0.8, 1.57]).map((angle): Ring => {
      return {
        at: plus([0, height + bend * (1 - Math.cos(angle)), 0], outward, 0.1 + bend * Math.sin(angle)),
        radius: 0.15 + 0.045 * angle,
      };
    });
    builder.tube(domed([...elbow, { at: plus(elbow[elbow.length - 1].at, UP, rise), radius: 0.2 }], level), sides, {
      facing: sideOf(outward),
    });
  }
};

const PAD_METRES = 0.32;

function addPad(
  builder: PlantBuilder,
  random: Random,
  level: number,
  from: Vec3,
  direction: Vec3,
  generation: number,
): void {
  const to = plus(from, direction, PAD_METRES * mix(0.8, 1.1, random()));
  const facing = sideOf(direction, 6 * random());
  const shares = [
    [0, 0.2, 0.55, 0.85, 1],
    [0, 0.35, 0.8, 1],
    [0, 0.6, 1],
  ][level];
  const rings = shares.map((share) => ({
    at: lerp(from, to, share),
    radius: 0.015 + 0.1 * Math.sin(Math.PI * share ** 1.25) ** 0.6,
  }));
  builder.tube(rings, level === 0 ? 6 : 4, { squash: 0.2, facing });
  for (const side of generation < 3 ? [-1, 1] : []) {
    const next = unit(plus(plus(direction, cross(direction, facing), side * mix(0.3, 1.1, random())), UP, 0.7));
    if (random() < 0.75 - 0.14 * generation)
      addPad(builder, random, level, plus(lerp(from, to, 0.9), next, 0.02), next, generation + 1);
  }
}

/** 1 m tall. */
export const pricklyPear: Grow = (builder, seed, level) => {
  const random = seededRandom(seed);
  for (let stem = 0; stem < 5; stem++) {
    const bearing = stem * GOLDEN_ANGLE + random();
    addPad(
      builder,
      random,
      level,
      plus([0, -0.08, 0], heading(bearing), 0.25 * random()),
      heading(bearing, mix(0.6, 1.4, random())),
      0,
    );
  }
};
