import type { Material } from '../../geometry/material.js';
import { type RockMaterialOptions, rockMaterial } from '../../materials/index.js';
import { type CliffStyle, cliffRocks } from './style.js';

/** The materials that a dressing names by index. */
export interface CliffMaterials {
  /** By a cliff mesh's `material`. */
  readonly meshes: readonly Material[];
  /** By a rock instance's shape. */
  readonly rocks: readonly Material[];
}

/** What to draw a style's meshes and rocks with. Call it once for each style, so that chunks share the materials. */
export function cliffMaterials(style: CliffStyle, options: Omit<RockMaterialOptions, 'kind'> = {}): CliffMaterials {
  const rock = rockMaterial({ ...options, kind: style.material });
  const own = style.relief?.method === 'tile' ? style.relief.materials : [null];
  return {
    meshes: own.map((material) => material ?? rock),
    rocks: cliffRocks(style).map((_, shape) => style.stacking?.materials?.[shape] ?? rock),
  };
}
