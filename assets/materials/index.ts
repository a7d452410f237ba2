import type { Vec2, Vec3 } from '../../engine/math/types.js';
import type { Material } from '../geometry/material.js';

export interface WetOptions {
  readonly wetness?: number;
  readonly waterLevel?: number;
}
export interface TerrainMaterialOptions extends WetOptions {
  readonly palette?: 'canyon' | 'alpine';
  readonly heightRange?: Vec2;
}
export interface RockMaterialOptions extends WetOptions {
  readonly kind?: 'sandstone' | 'granite' | 'basalt';
}
export interface WaterMaterialOptions {
  readonly color?: Vec3;
  readonly ripples?: number;
}

const ROCK_COLORS = { sandstone: [0.42, 0.2, 0.11], granite: [0.3, 0.29, 0.27], basalt: [0.09, 0.085, 0.085] } as const;

export function terrainMaterial({ palette = 'canyon', wetness = 0 }: TerrainMaterialOptions = {}): Material {
  const baseColor: Vec3 = palette === 'canyon' ? [0.42, 0.25, 0.14] : [0.14, 0.17, 0.08];
  return { name: `${palette} terrain`, baseColor, roughness: 0.9 - 0.75 * wetness };
}

export function rockMaterial({ kind = 'sandstone', wetness = 0 }: RockMaterialOptions = {}): Material {
  return { name: kind, baseColor: ROCK_COLORS[kind], roughness: 0.85 - 0.55 * wetness };
}

export function waterMaterial({ color = [0.012, 0.04, 0.035] }: WaterMaterialOptions = {}): Material {
  return { name: 'water', baseColor: color, roughness: 0.04 };
}
