import { ScarpError } from '../../engine/errors.js';
import type { Vec2 } from '../../engine/math/types.js';
import type { HeightField } from './height-field.js';
import { heightRangeIn, wholeWindow } from './window.js';

/** A field's lowest and highest height, once it is known to be one that a world can be built on. */
export function checkedRange(field: HeightField, name: string): Vec2 {
  const refuse = (cause: string): never => {
    throw new ScarpError('bad-input', `${name}: ${cause}`);
  };
  const { width, height, cellSize, heights } = field;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 2)) {
    refuse(`a height field has at least 2 samples along each side, not ${width} by ${height}.`);
  }
  if (!(heights instanceof Float32Array) || heights.length !== width * height) {
    refuse(`its heights must be a Float32Array of ${width} × ${height} numbers.`);
  }
  if (!(cellSize?.length === 2 && cellSize.every((metres) => metres > 0 && metres < Infinity))) {
    refuse(`its cellSize must be two lengths above 0, as in [5, 5], not ${cellSize}.`);
  }
  const [low, high] = heightRangeIn(field, wholeWindow(field));
  if (!Number.isFinite(high - low))
    refuse(low > high ? 'every sample is a void.' : 'a height is infinite. Use NaN for a void.');
  return [low, high];
}
