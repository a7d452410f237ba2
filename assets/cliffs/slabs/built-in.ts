import { seededRandom } from '../../../engine/math/hash.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { CliffStyleName } from '../style/names.js';
import { beddedSlabs } from './beds.js';
import { centred, divide, type Slab, type SlabPattern, swell } from './slab.js';

/** Great plates between two sets of joints, with flakes on them. */
function jointedSlabs(): SlabPattern {
  const period = 24;
  const random = seededRandom(5);
  const scatter = (columns: number, rows: number, cover: number, height: number) =>
    Array.from({ length: columns * rows }, (_, index): Slab => {
      const column = index % columns;
      const size = cover * (0.7 + 0.6 * random());
      return {
        x: ((column + 0.5 + 0.35 * centred(random)) * period) / columns,
        z: (((Math.floor(index / columns) + 0.38 * column + 0.5 * random()) / rows) % 1) * period,
        width: (size * period * (0.8 + 0.4 * random())) / columns,
        length: (size * period) / rows,
        height: height + 0.2 * centred(random),
        turn: 0.5 * centred(random),
        lean: 0.35 + 0.35 * centred(random),
        arris: 0.4 * random(),
        slant: 0.1 + 0.08 * centred(random),
        tilt: random() < 0.7 ? 0.3 + 0.12 * centred(random) : -0.35 * random(),
        wear: 0.28,
        tone: 1 + 0.1 * centred(random),
        seed: Math.floor(random() * 2 ** 31),
      };
    });
  return { period, slabs: [...scatter(6, 4, 1.6, 0.36), ...scatter(7, 4, 0.85, 0.6), ...scatter(5, 4, 0.5, 0.68)] };
}

/** Columns that have broken off at different heights, like the pipes of an organ. */
function columnarSlabs(): SlabPattern {
  const period = 16;
  const columns = 15;
  const random = seededRandom(3);
  const bays = swell(period, 3, 1.4, random);
  const slabs = Array.from({ length: columns }, (_, column) =>
    divide(period, 4.5, random).map(({ middle, size }): Slab => {
      const x = ((column + 0.5 + 0.15 * centred(random)) * period) / columns;
      return {
        x,
        z: middle,
        width: ((1.1 + 0.25 * random()) * period) / columns,
        length: size + 0.5,
        height: clamp(0.52 + 0.17 * bays(x, middle) + 0.1 * centred(random), 0.3, 0.72),
        turn: 0.15 * centred(random),
        lean: Math.min(0.55, 0.12 * size),
        arris: 0.25,
        slant: 0.015 * centred(random),
        tilt: 0.25 * centred(random),
        wear: 0.05,
        tone: 1 + 0.14 * centred(random),
        seed: Math.floor(random() * 2 ** 31),
      };
    }),
  );
  return { period, slabs: slabs.flat() };
}

/** What each built-in tile and map is made of. */
export const BUILT_IN_SLABS: Readonly<Record<CliffStyleName, () => SlabPattern>> = {
  sandstone: () => beddedSlabs({ seed: 11, period: 24, bedThickness: 1.85, blockWidth: 3.6, disorder: 0.6 }),
  granite: jointedSlabs,
  basalt: columnarSlabs,
};
