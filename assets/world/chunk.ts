import type { Vec3 } from '../../engine/math/types.js';
import { buffersOf, freeBuffers } from '../../engine/workers/transfer.js';
import { type Box, boxOfBoxes } from '../geometry/bounds.js';
import { INSTANCE, type InstanceShape } from '../geometry/instances.js';
import type { MeshData } from '../geometry/mesh.js';
import type { ArtLibrary, ChunkPart, LayerModule } from './layers/layer.js';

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

/** One layer of a chunk. */
export interface BuiltLayer {
  readonly name: string;
  readonly parts: readonly ChunkPart[];
  readonly data?: unknown;
  /** Its share of the chunk's. A layer that has nothing here at any level has none. */
  readonly info?: ChunkInfo;
}

/** What is known of a layer on the main thread, whatever the chunk. */
export interface LayerAssets {
  readonly name: string;
  readonly surface: string;
  readonly art: ArtLibrary;
  /** For a game's own layer: its code, and the digest of its version and settings. */
  readonly own?: { readonly layer: LayerModule; readonly key: string };
}

/** A layer of a chunk, with its art. */
export interface LoadedLayer extends BuiltLayer, LayerAssets {}

/** A square of the world at one level of detail. */
export interface Chunk<Layer extends BuiltLayer = BuiltLayer> {
  readonly info: ChunkInfo;
  /** The point of the world that its positions are given from. */
  readonly origin: Vec3;
  readonly layers: readonly Layer[];
}

/** A chunk with its art. */
export type LoadedChunk = Chunk<LoadedLayer>;

/** A part of a chunk as bodies and rays meet it. */
export type SolidPart = { readonly surface: string } & (
  | { readonly mesh: MeshData }
  | { readonly instances: Float32Array; readonly shapes: readonly InstanceShape[] }
);

/** Joins layers, of which the first has the ground. */
export function chunkOf<Layer extends BuiltLayer>(origin: Vec3, layers: readonly Layer[]): Chunk<Layer> {
  const infos = layers.flatMap(({ info }) => info ?? []);
  const info = {
    box: boxOfBoxes(infos.map(({ box }) => box)),
    error: Math.max(...infos.map(({ error }) => error)),
    quadrants: [...new Set(infos.flatMap(({ quadrants }) => quadrants))].sort(),
    bytes: infos.reduce((sum, { bytes }) => sum + bytes, 0),
  };
  return { info, origin, layers };
}

export function bytesOf({ parts, data }: Pick<BuiltLayer, 'parts' | 'data'>): number {
  return [...parts.flatMap(arraysOf), ...buffersOf(data)].reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
}

function arraysOf(part: ChunkPart): (ArrayBufferView | undefined)[] {
  return 'mesh' in part ? Object.values(part.mesh) : [part.instances, part.values];
}

/** Frees the arrays of some parts, and leaves them empty. */
export function freeParts(parts: readonly ChunkPart[]): void {
  const buffers = new Set<ArrayBuffer>();
  for (const part of parts) {
    for (const array of arraysOf(part)) if (array?.buffer instanceof ArrayBuffer) buffers.add(array.buffer);
  }
  freeBuffers([...buffers]);
}

/** Why a part cannot be drawn with a layer's art, if it cannot. */
export function faultOfArt(part: ChunkPart, library: ArtLibrary): string | undefined {
  if (!Object.hasOwn(library, part.art)) return `there is no art named "${part.art}"`;
  const { collider = part.art } = library[part.art];
  if (collider !== null && !Object.hasOwn(library, collider)) return `there is no art named "${collider}"`;
  if ('mesh' in part) return undefined;
  for (const name of new Set([part.art, collider ?? part.art])) {
    const { shapes = [] } = library[name];
    const missing = shapeBeyond(part.instances, shapes.length);
    if (missing !== undefined) return `the art "${name}" has no shape ${missing}`;
  }
  return undefined;
}

/** It sees every streamed instance on the main thread, and indexing a list by a float is slow. */
function shapeBeyond(instances: Float32Array, count: number): number | undefined {
  for (let at = INSTANCE.shape; at < instances.length; at += INSTANCE.stride) {
    const shape = instances[at];
    if (shape >>> 0 !== shape || shape >= count) return shape;
  }
  return undefined;
}

/** The parts of a chunk that bodies and rays meet. */
export function solidPartsOf({ layers }: LoadedChunk): SolidPart[] {
  return layers.flatMap(({ parts, art, surface }) =>
    parts.flatMap((part): SolidPart | [] => {
      const { collider = part.art } = art[part.art];
      if (collider === null) return [];
      if ('mesh' in part) return { surface, mesh: part.mesh };
      return { surface, instances: part.instances, shapes: art[collider].shapes ?? [] };
    }),
  );
}
