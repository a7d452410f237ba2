// How the renderer gets a model's levels of detail without holding the code that makes them.
import type { MeshData } from './mesh.js';

/** A coarser version of a mesh, over the same vertices. */
export interface MeshLevel {
  readonly indices: Uint32Array;
  /** How far it strays from the full mesh, in the mesh's own units. */
  readonly error: number;
}

export interface LevelSource {
  /** Finest first, once they are made. There may be none. */
  known?: readonly MeshLevel[];
  /** Sets `known`, unless it is aborted. It never rejects. */
  make(signal: AbortSignal): Promise<void>;
}

/** By identity, so that a changed copy of a mesh never gets the levels of the original. */
export const coarserLevels = new WeakMap<MeshData, LevelSource>();
