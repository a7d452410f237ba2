import { ScarpError } from '../../engine/errors.js';
import type { Region } from '../../engine/math/types.js';
import type { HeightField } from './height-field.js';
import { editWindow, type SampleWindow, windowIn } from './window.js';

/** Gives a sample's new height from its old one and its place. NaN makes a hole. */
export type Brush = (height: number, x: number, z: number) => number;

/** Changes the samples of a region in place. A brush that throws, or gives something other than a height, changes none. */
export function sculptField(field: HeightField, region: Region, brush: Brush): SampleWindow {
  const window = windowIn(field, region);
  editWindow(field.heights, field, window, (old, x, z) => {
    const height = brush(old, x, z);
    if (typeof height === 'number' && Math.abs(Math.fround(height)) !== Infinity) return height;
    throw new ScarpError('bad-usage', `A brush must return a finite height, or NaN for a hole, not ${height}.`);
  });
  return window;
}
