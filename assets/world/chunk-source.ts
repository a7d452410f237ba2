import type { Vec2 } from '../../engine/math/types.js';
import type { RockKind } from '../materials/kinds.js';
import type { HeightField } from '../terrain/height-field.js';
import type { PageLayout } from '../terrain/page-layout.js';
import type { TerrainSignature } from '../terrain/signature.js';
import type { ChunkInfo, LoadedChunk } from './chunk.js';
import type { ChunkAddress, ChunkGrid } from './grid.js';

/** Heights, and a byte for each that is 1 where a layer stands in an agent's way. */
export interface GroundSamples {
  readonly field: HeightField;
  readonly obstructed: Uint8Array;
  /** Whether `obstructed` is blank, and yet to be found. */
  readonly isUnsurveyed?: boolean;
}

/** The ground of a world that is too large to hold whole. */
export interface PagedSource {
  /** It holds no heights. */
  readonly field: HeightField;
  readonly overview: HeightField;
  readonly signature: TerrainSignature;
  readonly layout: PageLayout;
  loadPage(page: number, signal?: AbortSignal): Promise<GroundSamples>;
}

export type WorldGround = GroundSamples | PagedSource;

/** Where streaming gets its chunks: from workers that build them, or from a baked tileset. */
export interface ChunkSource {
  readonly grid: ChunkGrid;
  readonly heightRange: Vec2;
  /** The rock of most of the cliffs, which the terrain's steep faces should match. Null if there are none. */
  readonly mainRock: RockKind | null;
  /** More requests than this at once would only wait, where they could no longer be put in order. */
  readonly capacity: number;
  /** False if this chunk would only wait, although others would not. */
  hasRoomFor?(address: ChunkAddress): boolean;
  /** What is known of a chunk without loading it. */
  describe(address: ChunkAddress): ChunkInfo | undefined;
  /** `known` is the chunk as it was before a game's own layers changed. Its others are kept. */
  load(address: ChunkAddress, signal: AbortSignal, known?: LoadedChunk): Promise<LoadedChunk>;
  loadGround(): Promise<WorldGround>;
  dispose(): Promise<void>;
}
