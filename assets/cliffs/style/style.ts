import type { Vec3 } from '../../../engine/math/types.js';
import type { InstanceShape } from '../../geometry/instances.js';
import type { Material } from '../../geometry/material.js';
import type { ReliefMap } from '../displace/relief-map.js';
import type { CliffMasks } from '../patches/masks.js';
import { builtInRocks, type RockSet, type StackStyle } from '../stack/index.js';
import type { Tile } from '../tile/tile.js';
import type { CliffStyleName } from './schema.js';

/** A mesh method with the art that it needs. */
export type Relief =
  | {
      readonly method: 'tile';
      /** Finest first. */
      readonly levels: readonly Tile[];
      /** One for each part of the tile. Null stands for the style's rock material. */
      readonly materials: readonly (Material | null)[];
      /** Whether all patches share one vertical scale, so that ledges run on from one to the next. */
      readonly continuous: boolean;
    }
  | {
      readonly method: 'strata';
      readonly levels: readonly Tile[];
      /** The length after which the beds repeat, as a multiple of the depth. */
      readonly period: number;
      /** The upward unit normal of the bedding planes. */
      readonly bedding: Vec3;
    }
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
  readonly material: CliffStyleName;
  readonly relief?: Relief;
  readonly stacking?: Stacking;
  readonly masks: CliffMasks;
  /** Changes whenever the settings, the art or the masks do, wherever their files lie. */
  readonly fingerprint: string;
  /** The same without the masks. */
  readonly artFingerprint: string;
}

export function rockSetOf({ rocks, style }: Stacking): RockSet {
  return rocks ?? builtInRocks(style.set);
}

/** The shapes that a style's rock instances name by index. */
export function cliffRocks({ stacking }: CliffStyle): readonly InstanceShape[] {
  return stacking ? rockSetOf(stacking).shapes : [];
}
