import type { Vec3 } from '../../engine/math/types.js';
import type { Box } from '../geometry/bounds.js';
import type { InstanceShape } from '../geometry/instances.js';
import type { Material } from '../geometry/material.js';
import type { MeshData } from '../geometry/mesh.js';
import type { RockKind } from '../materials/kinds.js';

/** What streaming must know of a chunk to decide whether it is wanted. */
export interface ChunkInfo {
  /** In the world. It holds the ground at every finer level too. */
  readonly box: Box;
  /** How far, in metres, the chunk may lie from the world in full detail. */
  readonly error: number;
  /** The quadrants that have a finer chunk. They replace this one together. */
  readonly quadrants: readonly number[];
  /** The size of its arrays in memory. */
  readonly bytes: number;
}

/** A chunk's geometry, relative to its origin. Cliffs and rocks name their art, which the whole world shares. */
export interface ChunkContent {
  readonly origin: Vec3;
  readonly terrain: MeshData;
  readonly cliffs: readonly { readonly art: string; readonly mesh: MeshData }[];
  readonly rocks: readonly { readonly art: string; readonly instances: Float32Array }[];
}

export interface LoadedContent extends ChunkContent {
  /** It holds at least the art that the chunk names. */
  readonly art: ArtLibrary;
}

export interface Chunk<Content = ChunkContent> {
  readonly info: ChunkInfo;
  readonly content: Content;
}

/** What a cliff mesh or a batch of rocks is drawn with. */
export interface Art {
  /** The procedural rock to use where the artist gave no material. */
  readonly kind: RockKind;
  readonly material: Material | null;
  /** Empty for a cliff mesh. */
  readonly shapes: readonly InstanceShape[];
}

/** By a digest of its content, so a name means the same art in every version of a world. */
export type ArtLibrary = Readonly<Record<string, Art>>;

function bytesOfMesh(mesh: MeshData): number {
  return Object.values(mesh).reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
}

export function bytesOf({ terrain, cliffs, rocks }: ChunkContent): number {
  const cliffBytes = cliffs.reduce((sum, { mesh }) => sum + bytesOfMesh(mesh), 0);
  return rocks.reduce((sum, { instances }) => sum + instances.byteLength, bytesOfMesh(terrain) + cliffBytes);
}
