import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Vec3 } from '../../engine/math/types.js';
import { isColor } from '../geometry/checks.js';
import type { Material } from '../geometry/material.js';
import { imageOf } from './images/image-cache.js';
import { WATER_SURFACE_WGSL } from './shaders/water-surface.wgsl.js';
import { DEEP_WATER_COLOR, GENTLE_RIPPLES } from './water-defaults.js';

/** What `waterMaterial` takes. */
export interface WaterMaterialOptions {
  /** The linear colour of deep water. */
  readonly color?: Vec3;
  /** From 0, a still mirror, to 1, choppy. Default: 0.25. */
  readonly ripples?: number;
  /** The linear colour of the bed when dry. Default: brown silt. */
  readonly bedColor?: Vec3;
  /** The depth, in metres, at which about a third of the bed's colour is left. Default: 0.45. */
  readonly clarity?: number;
}

const SILTY_BED: Vec3 = [0.27, 0.18, 0.12];
const PLAIN_ROUGHNESS = 0.05;

const OPTIONS = is.object<WaterMaterialOptions>({
  color: isColor,
  ripples: is.number({ min: 0, max: 1 }),
  bedColor: isColor,
  clarity: is.number({ above: 0 }),
});

/**
 * Opaque, glossy water, so that it takes every reflection tier. It reads the depth in metres from a mesh's first UV, and
 * paints the bed showing through the shallows.
 */
export function waterMaterial(options: WaterMaterialOptions = {}): Material {
  check('waterMaterial()', options, OPTIONS);
  const { color = DEEP_WATER_COLOR, ripples = GENTLE_RIPPLES, bedColor = SILTY_BED, clarity = 0.45 } = options;
  return {
    name: 'water',
    baseColor: color,
    roughness: PLAIN_ROUGHNESS,
    surface: {
      wgsl: WATER_SURFACE_WGSL,
      parameters: [...color, ripples, ...bedColor, clarity],
      textures: [
        { image: imageOf('ripples'), srgb: false },
        { image: imageOf('soil'), srgb: false },
      ],
    },
  };
}
