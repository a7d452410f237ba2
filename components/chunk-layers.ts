import { serveLayersIfInWorker } from '#platform/assets/world/live/layer-entry';
import { checkRegion, EVERYWHERE } from '../assets/terrain/regions.js';
import { checkLayer, inBuildOrder, refuseWhileImporting, registerLayer } from '../assets/world/layers/game-layers.js';
import type { LayerModule } from '../assets/world/layers/layer.js';
import type { EntityRef } from '../engine/ecs/handle.js';
import { defineResource } from '../engine/ecs/keys.js';
import type { World } from '../engine/ecs/world.js';
import { snapshotOf } from '../engine/immutable.js';
import type { Region, Vec3 } from '../engine/math/types.js';

/** What a layer's `spawn` is told of a chunk. */
export interface ChunkSpawn<Data = unknown> {
  readonly world: World;
  /** What `build` gave. */
  readonly data: Data;
  readonly origin: Vec3;
  readonly region: Region;
  /** Whether no finer chunk takes its place. Coarser ones over the same ground stay loaded. */
  readonly finest: boolean;
}

/**
 * Content for every chunk of the terrain, which is streamed, baked, budgeted and rebuilt after edits as the terrain is.
 * @experimental
 */
export interface ChunkLayer<Settings = unknown, Data = unknown> extends LayerModule<Settings, Data> {
  /** Runs on the main thread when a chunk that has `data` is loaded. The entities that it returns go with the chunk. */
  spawn?(chunk: ChunkSpawn<Data>): Iterable<EntityRef>;
}

/**
 * Makes a chunk layer known to workers, which import the module that calls this. So that module must do nothing else.
 * @experimental
 */
export function defineChunkLayer<Settings = undefined, Data = undefined>(
  layer: ChunkLayer<Settings, Data>,
): ChunkLayer<Settings, Data> {
  registerLayer(layer);
  serveLayersIfInWorker();
  return layer;
}

/** The game's own chunk layers. */
export class ChunkLayerSet {
  #layers: readonly ChunkLayer[] = [];
  readonly #changed: Region[] = [];

  /** In the order that they are built in. It is a new array after each change. */
  get list(): readonly ChunkLayer[] {
    return this.#layers;
  }

  /**
   * Adds a layer, or replaces the one of its name: `set({ ...forest, settings })`. With a region, or several, only the
   * chunks within the layer's reach of them are built again.
   */
  set(layer: ChunkLayer, region: Region | readonly Region[] = EVERYWHERE): void {
    refuseWhileImporting();
    checkLayer(layer);
    const regions = [region].flat();
    for (const one of regions) checkRegion(one);
    const known = this.#layers.some(({ name }) => name === layer.name);
    const copy = { ...layer, settings: snapshotOf(layer.settings) };
    const layers = this.#layers.map((other) => (other.name === layer.name ? copy : other));
    this.#layers = inBuildOrder(known ? layers : [...layers, copy]);
    for (const one of known ? regions : [EVERYWHERE]) this.#changed.push(one);
  }

  /** Returns whether there was such a layer. */
  delete(name: string): boolean {
    if (!this.#layers.some((layer) => layer.name === name)) return false;
    this.#layers = this.#layers.filter((layer) => layer.name !== name);
    this.#changed.push(EVERYWHERE);
    return true;
  }

  /** For streaming: the regions that have changed since the last call. */
  takeChanges(): Region[] {
    return this.#changed.splice(0);
  }
}

/**
 * The game's own chunk layers, which `streaming()` builds.
 * @experimental
 */
export const ChunkLayers = defineResource<ChunkLayerSet>('ChunkLayers', { create: () => new ChunkLayerSet() });
