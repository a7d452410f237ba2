import { ScarpError } from '../../engine/errors.js';

/** Gives a sample's new height from its old one and its place. NaN makes a hole. */
export type Brush = (height: number, x: number, z: number) => number;

/** The same brush, which throws if it gives something other than a height. */
export function checkedBrush(brush: Brush): Brush {
  return (old, x, z) => {
    const height = brush(old, x, z);
    if (typeof height === 'number' && Math.abs(Math.fround(height)) !== Infinity) return height;
    throw new ScarpError('bad-usage', `A brush must return a finite height, or NaN for a hole, not ${height}.`);
  };
}
