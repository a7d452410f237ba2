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
