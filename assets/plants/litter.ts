// What lies on the ground among plants.
import { seededRandom } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import {
  dot,
  GOLDEN_ANGLE,
  type Grow,
  heading,
  type PlantBuilder,
  plus,
  type Ring,
  rootFlare,
  thinned,
} from './plant-mesh.js';

const FACETS = 14;

/** A sphere that planes have cut. Its lower part is buried. */
function addStone(builder: PlantBuilder, seed: number, centre: Vec3, radius: number, sides: number): void {
  const random = seededRandom(seed);
  const planes = Array.from({ length: FACETS }, (_, facet) => ({
    normal: heading(facet * GOLDEN_ANGLE + random(), Math.asin(mix(-0.5, 1, (facet + random()) / FACETS))),
    distance: mix(0.55, 0.9, random()),
  }));
  const stretch = mix(1, 1.5, random());
  builder.lump(sides, (direction) => {
    const reach = Math.min(
      ...planes.map(({ normal, distance }) => distance / Math.max(dot(normal, direction), distance)),
    );
    return plus(centre, [stretch * direction[0], 0.8 * direction[1], direction[2]], radius * reach);
  });
}

/** One 1 m tall, with smaller ones round it. */
export const stones: Grow = (builder, seed, level) => {
  const random = seededRandom(seed);
  addStone(builder, seed, [0, 0.2, 0], 1.15, [16, 10, 6][level]);
  for (let stone = 1; stone <= 3; stone++) {
    const centre = plus([0, 0, 0], heading(stone * GOLDEN_ANGLE + random()), mix(1.1, 1.6, random()));
    addStone(builder, seed + 7 * stone, centre, mix(0.2, 0.5, random()), [8, 6, 4][level]);
  }
};

/** A trunk that has broken off, 1 m tall. */
export const stump: Grow = (builder, seed, level) => {
  const random = seededRandom(seed);
  const radius = mix(0.22, 0.34, random());
  const top: Ring[] = [
    { at: [0, 0.78, 0], radius },
    { at: [0.02, 0.8, 0], radius: 0.8 * radius },
    { at: [0.05, 0.7, 0], radius: 0 },
  ];
  builder.tube([...rootFlare(radius, level), ...top], [9, 6, 4][level]);
  for (let splinter = 0; splinter < 5 - 2 * level; splinter++) {
    const foot = plus([0, 0.6, 0], heading(7 * random()), 0.65 * radius);
    builder.tube(
      thinned(
        [0, 0.6, 1].map((up) => ({ at: plus(foot, [0, 0.4, 0], up), radius: 0.1 * (1 - up * up) })),
        level + 1,
      ),
      4,
    );
  }
};
