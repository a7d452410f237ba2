import { mix } from '../../../engine/math/scalar.js';
import type { GreyImage } from '../../formats/images/grey-image.js';
import { badFile } from '../../formats/refusals.js';

/** Heights from 0 to 1 that repeat both ways, with the top row up the cliff. */
export type ReliefMap = GreyImage;

/** Averages an image down to `width` pixels, so that detail which the mesh cannot hold does not turn into noise. */
function shrink(image: GreyImage, width: number): GreyImage {
  if (image.width <= width) return image;
  const height = Math.max(1, Math.round((image.height * width) / image.width));
  const sums = new Float64Array(width * height);
  const counts = new Uint32Array(sums.length);
  for (let row = 0; row < image.height; row++) {
    const start = Math.floor((row * height) / image.height) * width;
    for (let column = 0; column < image.width; column++) {
      const pixel = start + Math.floor((column * width) / image.width);
      sums[pixel] += image.values[row * image.width + column];
      counts[pixel]++;
    }
  }
  return { width, height, values: Float32Array.from(sums, (sum, pixel) => sum / counts[pixel]) };
}

/** Filters an image to `width` pixels across, and stretches it to the full range of heights. `name` is for messages. */
export function prepareMap(image: GreyImage, width: number, name: string): ReliefMap {
  const { values, ...sides } = shrink(image, width);
  const low = values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value));
  if (high === low) throw badFile(name, 'it is one shade all over, so it has no relief. Paint white what stands out.');
  return { ...sides, values: values.map((value) => (value - low) / (high - low)) };
}

/** The height at a point, measured in widths of the map. */
export function reliefAt({ width, height, values }: ReliefMap, along: number, down: number): number {
  const x = along * width - 0.5;
  const y = down * width - 0.5;
  const column = Math.floor(x);
  const row = Math.floor(y);
  const left = column - width * Math.floor(column / width);
  const right = left + 1 === width ? 0 : left + 1;
  const top = (row - height * Math.floor(row / height)) * width;
  const bottom = top + width === values.length ? 0 : top + width;
  const upper = mix(values[top + left], values[top + right], x - column);
  return mix(upper, mix(values[bottom + left], values[bottom + right], x - column), y - row);
}
