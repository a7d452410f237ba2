import type { GreyImage } from '../../formats/images/grey-image.js';
import { type Corner, cornersOf, FACETS, type SlabPattern } from './slab.js';

/** Raises the pixels under a triangle to its height. The image repeats, and the triangle is measured in its pixels. */
function drawHighest(
  { width, values }: GreyImage,
  [ax, ay, az]: Corner,
  [bx, by, bz]: Corner,
  [cx, cy, cz]: Corner,
): void {
  const wrap = (pixel: number) => pixel - width * Math.floor(pixel / width);
  const area = (bx - ax) * (cz - az) - (bz - az) * (cx - ax);
  for (let row = Math.ceil(Math.min(az, bz, cz)); row <= Math.max(az, bz, cz); row++) {
    for (let column = Math.ceil(Math.min(ax, bx, cx)); column <= Math.max(ax, bx, cx); column++) {
      const second = ((column - ax) * (cz - az) - (row - az) * (cx - ax)) / area;
      const third = ((bx - ax) * (row - az) - (bz - az) * (column - ax)) / area;
      if (!(second >= 0 && third >= 0 && second + third <= 1)) continue;
      const pixel = wrap(row) * width + wrap(column);
      values[pixel] = Math.max(values[pixel], ay + second * (by - ay) + third * (cy - ay));
    }
  }
}

/** A pattern as a height image that is `side` pixels square. */
export function slabImage({ period, slabs }: SlabPattern, side: number): GreyImage {
  const image = { width: side, height: side, values: new Float32Array(side * side) };
  const scale = side / period;
  for (const slab of slabs) {
    const corners = cornersOf(slab).map(([x, y, z]): Corner => [(slab.x + x) * scale, y, (slab.z + z) * scale]);
    for (const facet of FACETS.full) {
      for (let last = 2; last < facet.length; last++) {
        drawHighest(image, corners[facet[0]], corners[facet[last - 1]], corners[facet[last]]);
      }
    }
  }
  return image;
}
