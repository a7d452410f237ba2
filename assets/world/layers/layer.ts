// The half of a chunk layer that runs in workers and bakes. Terrain, cliffs and rocks are layers, as a game's own are.
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { InstanceShape } from '../../geometry/instances.js';
import type { Material } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { RockKind } from '../../materials/kinds.js';
import type { HeightField } from '../../terrain/height-field.js';
import type { SampleWindow } from '../../terrain/window.js';
import type { ChunkAddress } from '../grid.js';

/** What a part of a chunk is drawn with. It exists once, however many chunks name it. */
export interface Art {
  readonly material?: Material | null;
  /** With no `material`, the terrain's own is used: that of the ground, or of this rock. Default: granite. */
  readonly kind?: RockKind | 'terrain';
  /** What instances are copies of. */
  readonly shapes?: readonly InstanceShape[];
  /** Default: true. */
  readonly castShadow?: boolean;
  /** The name of other art whose shapes bodies and rays meet instead, or null if they pass through. Default: itself. */
  readonly collider?: string | null;
}

/** A layer's art, by name. */
export type ArtLibrary = Readonly<Record<string, Art>>;

/**
 * A mesh, or instances laid out as `INSTANCE` says, which may have four `values` each for their material's functions.
 * Positions are from the chunk's origin.
 */
export type ChunkPart =
  | { readonly art: string; readonly mesh: MeshData }
  | { readonly art: string; readonly instances: Float32Array; readonly values?: Float32Array };

/** What a layer puts in one chunk. */
export interface LayerContent<Data = unknown> {
  readonly parts?: readonly ChunkPart[];
  /** Plain values and typed arrays, for `spawn` and for later layers. */
  readonly data?: Data;
  /** How far, in metres, this strays from the layer in full detail. Default: the chunk's `tolerance`. */
  readonly error?: number;
}

/** A chunk, and what a layer builds it from. */
export interface ChunkInputs<Settings = unknown> {
  /** Read it with `heightAt` and `normalAt`, no further than the layer's `reach` beyond `region`: it may hold no more. */
  readonly field: HeightField;
  readonly settings: Settings;
  readonly address: ChunkAddress;
  /** It may reach past the map's far edges. */
  readonly region: Region;
  /** The field's cells between two vertices of the chunk's terrain. */
  readonly step: number;
  /** The metres of error that a far chunk may trade for size. It is 0 in full detail. */
  readonly tolerance: number;
}

/** What `build` is given. */
export interface ChunkBuild<Settings = unknown> extends ChunkInputs<Settings> {
  /** The point of the world that positions are given from. */
  readonly origin: Vec3;
  /** What the layers named in `after` have put in this chunk. */
  readonly layers: Readonly<Record<string, LayerContent | undefined>>;
  /** The height of this chunk's own terrain, which is coarse in a far chunk. NaN over a hole or off the map. */
  heightAt(x: number, z: number): number;
}

/** What `obstruct` is given: a part of the map, in full detail. */
export interface ObstructionBuild<Settings = unknown> {
  readonly field: HeightField;
  readonly settings: Settings;
  /** Whatever stands in it is to be blocked. It is that of `window`, grown by the layer's reach. */
  readonly region: Region;
  readonly window: SampleWindow;
  /** A byte for each sample of `window`, to set to 1. */
  readonly mask: Uint8Array;
  /** Sets the samples within a circle, and the one nearest to its centre. */
  block(x: number, z: number, radius: number): void;
}

/**
 * Makes one kind of content for any chunk. The same inputs must give the same content, in any order and on any thread.
 * @experimental
 */
export interface LayerBuilder<Settings = unknown, Data = unknown> {
  /** Letters, digits, `-` and `_`. It names the layer's nodes in a baked chunk. */
  readonly name: string;
  /** Plain values and typed arrays. They are copied to workers. */
  readonly settings?: Settings;
  /** The `surface` of a ray's hit on it. Default: its name. */
  readonly surface?: string;
  /** The layers whose content `build` reads. One that is absent has none. */
  readonly after?: readonly string[];
  /** Metres beyond a chunk in which heights and settings matter. It may not shrink at higher levels. Default: a step. */
  reach?(chunk: ChunkInputs<Settings>): number;
  /** A digest of the settings that matter to a chunk, so that a bake can reuse the others. Default: of all of them. */
  digest?(chunk: ChunkInputs<Settings>): string;
  /** It is called once for each `settings`, on every thread that needs it. */
  art?(settings: Settings): ArtLibrary | Promise<ArtLibrary>;
  /** Null says that there is nothing here at any finer level either. */
  build(chunk: ChunkBuild<Settings>): LayerContent<Data> | null | Promise<LayerContent<Data> | null>;
  /** Marks where agents cannot walk. */
  obstruct?(area: ObstructionBuild<Settings>): void;
  /** With `decode`, a form of `data` for baked files. Default: JSON, and the bytes of its arrays. */
  encode?(data: Data): Uint8Array;
  decode?(bytes: Uint8Array): Data;
}

/**
 * A game's own layer, which workers load from its module.
 * @experimental
 */
export interface LayerModule<Settings = unknown, Data = unknown> extends LayerBuilder<Settings, Data> {
  /** `import.meta.url`, in the module that defines it. */
  readonly module: string;
  /** For browsers, in the form that bundlers follow: `() => new Worker(new URL('./forest.js', import.meta.url), { type: 'module' })`. */
  readonly worker?: () => Worker;
  /** Change it when the layer would build something else, so that a world baked before is not used for it. */
  readonly version?: number;
}
