import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { cosDegrees, sinDegrees } from '../../engine/math/trig.js';
import type { Vec3 } from '../../engine/math/types.js';
import { isColor } from '../geometry/checks.js';
import type { Material } from '../geometry/material.js';
import { imageOf } from './images/image-cache.js';
import { WATER_SURFACE_WGSL } from './shaders/water-surface.wgsl.js';
import { DEEP_WATER_COLOR, GENTLE_RIPPLES, LAKE_CLARITY_METRES, WAVE_BEARING } from './water-defaults.js';
import { wavesOf } from './waves.js';

/** What `waterMaterial` takes. */
export interface WaterMaterialOptions {
  /** The linear colour of deep water. */
  readonly color?: Vec3;
  /** From 0, a still mirror, to 1, choppy. Default: 0.25. */
  readonly ripples?: number;
  /** Where nothing is drawn under the water, the linear colour of its bed when dry. Default: brown silt. */
  readonly bedColor?: Vec3;
  /** The depth, in metres, at which about a third of the bed's colour is left. Default: 1.5. */
  readonly clarity?: number;
}

/** What only level water has. */
export interface OpenWater {
  readonly waves: number;
  readonly bearing: number;
  readonly floor: number;
}

const SILTY_BED: Vec3 = [0.27, 0.18, 0.12];
const PLAIN_ROUGHNESS = 0.05;
/** Ripples from this strength on make the brightest caustics. */
const FOCUSING_RIPPLES = 0.3;

const OPTIONS = is.object<WaterMaterialOptions>({
  color: isColor,
  ripples: is.number({ min: 0, max: 1 }),
  bedColor: isColor,
  clarity: is.number({ above: 0 }),
});

export function openWaterMaterial(options: WaterMaterialOptions, { waves, bearing, floor }: OpenWater): Material {
  const { color = DEEP_WATER_COLOR, ripples = GENTLE_RIPPLES, bedColor = SILTY_BED } = options;
  const direction = [sinDegrees(bearing), -cosDegrees(bearing)];
  return {
    name: 'water',
    baseColor: color,
    roughness: PLAIN_ROUGHNESS,
    doubleSided: true,
    liquid: {
      clarity: options.clarity ?? LAKE_CLARITY_METRES,
      caustics: Math.min(ripples / FOCUSING_RIPPLES, 1),
      floor,
    },
    surface: {
      wgsl: WATER_SURFACE_WGSL,
      parameters: [...wavesOf(waves, bearing), ...bedColor, ripples, ...direction, waves],
      textures: [
        { image: imageOf('ripples'), srgb: false },
        { image: imageOf('foam'), srgb: false },
      ],
    },
  };
}

/**
 * Water for any mesh, which takes every reflection tier and shows what is under it. The mesh's second UV is its flow along
 * x and z, in metres a second. Where nothing is drawn under it, it paints a bed, as deep in metres as the first UV says.
 */
export function waterMaterial(options: WaterMaterialOptions = {}): Material {
  check('waterMaterial()', options, OPTIONS);
  return openWaterMaterial(options, { waves: 0, bearing: WAVE_BEARING, floor: 0 });
}
