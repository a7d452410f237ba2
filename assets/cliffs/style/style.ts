import type { Vec3 } from '../../../engine/math/types.js';
import type { InstanceShape } from '../../geometry/instances.js';
import type { Material } from '../../geometry/material.js';
import type { RockKind } from '../../materials/kinds.js';
import type { ReliefMap } from '../displace/relief-map.js';
import type { CliffMasks } from '../patches/masks.js';
import type { SlabPattern } from '../slabs/slab.js';
import { builtInRocks, type RockSet, type StackStyle } from '../stack/index.js';
import type { Tile } from '../tile/tile.js';

/** A mesh method with the art that it needs. */
export type Relief =
  /** `tile` with an artist's sheet. */
  | {
      readonly method: 'tile';
      /** Finest first. */
      readonly levels: readonly Tile[];
      /** One for each part of the tile. Null stands for the style's rock material. */
      readonly materials: readonly (Material | null)[];
    }
  /** `tile` with a built-in pattern, and `strata`. */
  | {
      readonly method: 'slabs';
      readonly pattern: SlabPattern;
      /** The metres in one period of the pattern. */
      readonly size: number;
      /** For `strata`: the upward unit normal of the bedding planes. */
      readonly bedding?: Vec3;
    }
  /** `displace`. */
  | { readonly method: 'displace'; readonly map: ReliefMap; readonly subdivisions: number };

export interface Stacking {
  readonly style: StackStyle;
  /** The artist's rocks. Absent for a built-in set. */
  readonly rocks?: RockSet;
  /** One for each of the artist's rocks. Null stands for the style's rock material. */
  readonly materials?: readonly (Material | null)[];
}

/** A style with its art loaded. It is plain data, so it can be posted to a worker. Make one with `loadCliffStyle`. */
export interface CliffStyle {
  readonly minSlope: number;
  readonly depth: number;
  readonly tileSize: number;
  readonly seed: number;
  readonly material: RockKind;
  /** @internal */
  readonly relief?: Relief;
  /** @internal */
  readonly stacking?: Stacking;
  /** @internal */
  readonly masks: CliffMasks;
  /** @internal Changes whenever the settings, the art or the masks do, wherever their files lie. */
  readonly fingerprint: string;
  /** @internal The same without the masks. */
  readonly artFingerprint: string;
}

export function rockSetOf({ rocks, style }: Stacking): RockSet {
  return rocks ?? builtInRocks(style.set);
}

/** The shapes that a style's rock instances name by index. */
export function cliffRocks(style: CliffStyle): readonly InstanceShape[] {
  return style.stacking ? rockSetOf(style.stacking).shapes : [];
}
