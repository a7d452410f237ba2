import type { Entity } from '../engine/ecs/handle.js';

/** A lamp with no range ends where its illuminance, times the exposure, has fallen to this. */
const FAINTEST_LUX = 0.004;

/**
 * The columns of `PointLight`, `SpotLight` or `AreaLight`. Only the last has a shape and a size.
 * @experimental
 */
export interface LampColumns {
  readonly color: ArrayLike<number>;
  readonly intensity: ArrayLike<number>;
  readonly range: ArrayLike<number>;
  readonly castShadow: ArrayLike<number>;
  readonly shape?: ArrayLike<string>;
  readonly radius?: ArrayLike<number>;
  readonly width?: ArrayLike<number>;
  readonly height?: ArrayLike<number>;
}

/**
 * The metres from a lamp's centre at which its light ends.
 * @experimental
 */
export function lampReach(lamps: LampColumns, entity: Entity, exposure: number): number {
  const { color, intensity, range, shape, radius, width, height } = lamps;
  let candela = intensity[entity] * Math.max(color[3 * entity], color[3 * entity + 1], color[3 * entity + 2]);
  let size = 0;
  if (shape && radius && width && height) {
    const halfHeight = shape[entity] === 'rectangle' ? height[entity] / 2 : radius[entity];
    const halfWidth = shape[entity] === 'sphere' ? halfHeight : width[entity] / 2;
    candela *= 4 * halfWidth * halfHeight;
    size = Math.hypot(halfWidth, halfHeight);
  }
  return size + (range[entity] || Math.sqrt((candela * exposure) / FAINTEST_LUX));
}
