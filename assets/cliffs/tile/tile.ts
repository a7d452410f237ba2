import type { Material } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';

/** A mesh that repeats every 1 along x and every `length` along z. Its height runs from 0 to 1. */
export interface Tile extends MeshData {
  readonly length: number;
  /** How far its outline strays outside that rectangle. */
  readonly overhang: number;
  /** For each vertex, the index of its material. */
  readonly parts: Uint16Array;
  /** How far it strays from the full tile, as a share of the depth. */
  readonly error: number;
}

export interface TileArt {
  readonly tile: Tile;
  /** One for each part. Null stands for the style's rock material. */
  readonly materials: readonly (Material | null)[];
  /** Whether all patches share one vertical scale, so that ledges run on from one to the next. */
  readonly continuous: boolean;
}
