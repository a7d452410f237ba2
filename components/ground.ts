import type { HeightField } from '../assets/terrain/height-field.js';
import type { Chunk, LoadedContent } from '../assets/world/chunk.js';
import type { GroundHit } from '../assets/world/raycast.js';
import { defineComponent } from '../engine/ecs/component.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import type { Ray } from '../engine/math/ray.js';
import type { Region } from '../engine/math/types.js';

export interface GroundState {
  /** Null until a terrain has loaded. */
  field: HeightField | null;
  /**
   * One byte for each sample of the field: 1 where a cliff, a rock or deep water stands. It covers the whole world,
   * whichever chunks are drawn.
   */
  obstructed: Uint8Array | null;
}

/** The ground of the whole world. Streaming fills it from the `Terrain`; navigation and games read it. */
export const Ground = defineResource<GroundState>('Ground', { create: () => ({ field: null, obstructed: null }) });

/** `Ground` changed within a region. With no region, it was loaded, replaced or removed. */
export const GroundChanged = defineEvent<{ readonly region?: Region }>('GroundChanged');

/** What is drawn within a box has changed, as when a chunk arrives. Probes there capture again. */
export const SceneryChanged = defineEvent<{ readonly region: Region }>('SceneryChanged');

/** Marks the entities that streaming spawns and despawns: chunks, and the surfaces of water. */
export const GroundPart = defineComponent('GroundPart', {});

export interface GroundSource {
  /**
   * The chunks in full detail that overlap a region, or null while any of them is not loaded. A chunk is the same
   * object until it has been built again.
   */
  finestChunksIn(region: Region): readonly Chunk<LoadedContent>[] | null;
  raycast(ray: Ray): GroundHit | null;
}

/** Where physics meets streaming. Streaming sets `source`, and keeps the regions of `held` in full detail. */
export const GroundDetail = defineResource<{ source: GroundSource | null; held: readonly Region[] }>('GroundDetail', {
  create: () => ({ source: null, held: [] }),
});
