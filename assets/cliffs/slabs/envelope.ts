import type { GreyImage } from '../../formats/images/grey-image.js';
import type { Facet } from './slab.js';

const wrap = (pixel: number, side: number) => pixel - side * Math.floor(pixel / side);

/** The highest of some facets over each pixel of a square that repeats after `period`. Bare pixels have `floor`. */
export function envelopeOf(facets: readonly Facet[], period: number, side: number, floor: number): GreyImage {
  const values = new Float32Array(side * side).fill(floor);
  for (const facet of facets) {
    const [ax, bx, cx] = facet.map(([x]) => (x * side) / period - 0.5);
    const [az, bz, cz] = facet.map(([, , z]) => (z * side) / period - 0.5);
    const area = (bx - ax) * (cz - az) - (bz - az) * (cx - ax);
    for (let row = Math.ceil(Math.min(az, bz, cz)); row <= Math.max(az, bz, cz); row++) {
      for (let column = Math.ceil(Math.min(ax, bx, cx)); column <= Math.max(ax, bx, cx); column++) {
        const second = ((column - ax) * (cz - az) - (row - az) * (cx - ax)) / area;
        const third = ((bx - ax) * (row - az) - (bz - az) * (column - ax)) / area;
        if (!(second >= 0 && third >= 0 && second + third <= 1)) continue;
        const pixel = wrap(row, side) * side + wrap(column, side);
        const height = (1 - second - third) * facet[0][1] + second * facet[1][1] + third * facet[2][1];
        values[pixel] = Math.max(values[pixel], height);
      }
    }
  }
  return { width: side, height: side, values };
}

/** The lowest of the nine pixels round a point, which is measured in widths of the image. */
export function lowestNear({ width, values }: GreyImage, x: number, z: number): number {
  let lowest = Infinity;
  for (let row = Math.floor(z * width) - 1; row <= z * width + 1; row++) {
    for (let column = Math.floor(x * width) - 1; column <= x * width + 1; column++) {
      lowest = Math.min(lowest, values[wrap(row, width) * width + wrap(column, width)]);
    }
  }
  return lowest;
}
