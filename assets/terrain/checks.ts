import { is } from '../../engine/check/is.js';
import type { Region, Vec2 } from '../../engine/math/types.js';

/** Heights and distances are kept in Float32. */
export const FLOAT32_MAX = 3.4e38;

const heights = is.vector(2, { min: -FLOAT32_MAX, max: FLOAT32_MAX });
const edge = is.number({ min: -Infinity, max: Infinity });

export const isLowToHigh = is.where(
  'two heights with the lower first',
  (value) => heights.accepts(value) && (value as Vec2)[0] <= (value as Vec2)[1],
);

export const isRegion = is.object<Region>(
  { minX: edge, minZ: edge, maxX: edge, maxZ: edge },
  { required: ['minX', 'minZ', 'maxX', 'maxZ'], open: true },
);
