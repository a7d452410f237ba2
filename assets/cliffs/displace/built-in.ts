import { hashUnit } from '../../../engine/math/hash.js';
import type { GreyImage } from '../../formats/images/grey-image.js';
import type { CliffStyleName } from '../style/schema.js';

const SIDE_PIXELS = 128;
/** How many of the largest blocks lie along the map and down it. */
const BLOCKS: Readonly<Record<CliffStyleName, readonly [along: number, down: number]>> = {
  sandstone: [2, 7],
  granite: [4, 3],
  basalt: [8, 2],
};
const OCTAVE_STRENGTHS = [1, 0.45];
/** How much a block's face turns at random, and how much more its top stands out than its foot. */
const TWIST = 0.9;
const LEAN = 0.9;

/** Cellular noise (Worley 1996) in which each cell is a tilted plane, as broken rock is. It repeats after `counts` cells. */
function facetAt(seed: number, x: number, y: number, counts: readonly number[]): number {
  let nearest = Infinity;
  let height = 0;
  for (let row = Math.floor(y) - 1; row <= y + 1; row++) {
    for (let column = Math.floor(x) - 1; column <= x + 1; column++) {
      const draw = (what: number) =>
        hashUnit(seed, (column + counts[0]) % counts[0], (row + counts[1]) % counts[1], what);
      const along = x - column - draw(0);
      const down = y - row - draw(1);
      const distance = along * along + down * down;
      if (distance >= nearest) continue;
      nearest = distance;
      height = 0.6 * draw(2) + TWIST * (along * (draw(3) - 0.5) + down * (draw(4) - 0.5)) - LEAN * down;
    }
  }
  return height;
}

/** A height image of fractured rock, with its blocks lying flat, square or upright. */
export function builtInMap(name: CliffStyleName): GreyImage {
  const values = new Float32Array(SIDE_PIXELS * SIDE_PIXELS);
  OCTAVE_STRENGTHS.forEach((strength, octave) => {
    const counts = BLOCKS[name].map((count) => count * (2 * octave + 1) - octave);
    for (let pixel = 0; pixel < values.length; pixel++) {
      const x = (pixel % SIDE_PIXELS) / SIDE_PIXELS;
      const y = Math.floor(pixel / SIDE_PIXELS) / SIDE_PIXELS;
      values[pixel] += strength * facetAt(octave, x * counts[0], y * counts[1], counts);
    }
  });
  return { width: SIDE_PIXELS, height: SIDE_PIXELS, values };
}
