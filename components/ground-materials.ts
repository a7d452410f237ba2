import type { Material } from '../assets/geometry/material.js';
import type { RockKind } from '../assets/materials/kinds.js';
import { defineResource } from '../engine/ecs/keys.js';

/**
 * What a default material of the ground is asked for with.
 * @experimental
 */
export interface GroundLook {
  /** Cliffs count as rock. */
  readonly surface: 'terrain' | 'rock';
  /** For the terrain, that of most of its cliffs. */
  readonly rock: RockKind;
  /** As `Terrain.wetness`. */
  readonly wetness: number;
}

/**
 * Lets a plugin replace the default materials of the terrain, cliffs and rocks, as a `Biome` does. Those that a `Terrain`
 * or a cliff style gives still come first. They are made again when `make` is another function.
 * @experimental
 */
export const GroundMaterials = defineResource<{ make: ((look: GroundLook) => Material) | null }>('GroundMaterials', {
  create: () => ({ make: null }),
});
