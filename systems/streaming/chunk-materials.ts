import type { Material } from '../../assets/geometry/material.js';
import { rockMaterial, terrainMaterial } from '../../assets/materials/index.js';
import { paletteOf, type RockKind } from '../../assets/materials/kinds.js';
import type { Art } from '../../assets/world/layers/layer.js';
import type { GroundLook } from '../../components/ground-materials.js';
import type { Vec2 } from '../../engine/math/types.js';

export const DEFAULT_ROCK = 'granite';

/** Everything that decides a world's materials. */
export interface Look {
  readonly material: Material | null;
  readonly rockMaterial: Material | null;
  /** From `GroundMaterials`. */
  readonly make: ((look: GroundLook) => Material) | null;
  readonly wetness: number;
  readonly waterLevel: number | undefined;
  readonly heightRange: Vec2;
  readonly mainRock: RockKind;
}

/** Makes each material once, since the renderer batches and caches by a material's identity. */
export class ChunkMaterials {
  #look: Look;
  #terrain: Material | undefined;
  readonly #rocks = new Map<RockKind, Material>();

  constructor(look: Look) {
    this.#look = look;
  }

  /** Returns whether the materials have changed. */
  update(look: Look): boolean {
    if ((Object.keys(look) as (keyof Look)[]).every((name) => look[name] === this.#look[name])) return false;
    this.#look = look;
    this.#terrain = undefined;
    this.#rocks.clear();
    return true;
  }

  #ground(): Material {
    const { material, make, wetness, waterLevel, heightRange, mainRock } = this.#look;
    const palette = paletteOf(mainRock);
    this.#terrain ??=
      material ??
      make?.({ surface: 'terrain', rock: mainRock, wetness }) ??
      terrainMaterial({ palette, rock: mainRock, wetness, waterLevel, heightRange });
    return this.#terrain;
  }

  of({ material, kind = DEFAULT_ROCK }: Art): Material {
    if (kind === 'terrain') return material ?? this.#ground();
    const { rockMaterial: chosen, make, wetness, waterLevel } = this.#look;
    const own = material ?? chosen;
    if (own) return own;
    const made =
      this.#rocks.get(kind) ??
      make?.({ surface: 'rock', rock: kind, wetness }) ??
      rockMaterial({ kind, wetness, waterLevel });
    this.#rocks.set(kind, made);
    return made;
  }
}
