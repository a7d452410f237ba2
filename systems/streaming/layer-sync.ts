import { EVERYWHERE } from '../../assets/terrain/regions.js';
import type { Edit } from '../../assets/world/live/edited-chunks.js';
import { type GameLayer, isSameLayer, loadGameLayers } from '../../assets/world/live/live-layers.js';
import type { LiveSource } from '../../assets/world/live/live-source.js';
import { type ChunkLayer, type ChunkLayerSet, ChunkLayers } from '../../components/chunk-layers.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import type { Tasks } from './tasks.js';

/** Some of a game's layers, before and after they changed within some regions. */
export interface LayerChange {
  readonly layers: readonly GameLayer[];
  readonly regions: readonly Region[];
}

/** For a world with no heights to measure a change's reach by. */
export const EVERY_CHUNK: Edit = { made: [], regions: [], keepsGround: true, touches: () => true };

export function editOf(source: LiveSource, { layers, regions }: LayerChange): Edit {
  const readers = layers.map(({ own }) => own.layer);
  const obstructing = readers.filter(({ obstruct }) => obstruct);
  return { ...source.editOf(regions, readers, obstructing), keepsGround: true };
}

/** Gives a source the layers of `ChunkLayers`, whenever they change. */
export class LayerSync {
  readonly #set: ChunkLayerSet;
  readonly #source: LiveSource;
  #taken: readonly ChunkLayer[] = [];
  #loading = false;

  constructor(world: World, source: LiveSource) {
    this.#set = world.resource(ChunkLayers);
    this.#source = source;
  }

  /** The layers as they are when a terrain opens. */
  async open(): Promise<void> {
    this.#take();
    this.#source.gameLayers.list = await loadGameLayers(this.#taken);
  }

  /** One change is taken in at a time, so a slider that is being dragged skips the values in between. */
  update(tasks: Tasks, onChange: (change: LayerChange) => void): void {
    if (this.#loading || this.#set.list === this.#taken) return;
    this.#loading = true;
    const changed = this.#take();
    const regions = changed.includes(EVERYWHERE) ? [EVERYWHERE] : changed;
    const apply = (after: GameLayer[]): void => {
      const { gameLayers } = this.#source;
      const before = gameLayers.list;
      const layers = [...onlyIn(before, after), ...onlyIn(after, before)];
      if (layers.length === 0) return;
      // A layer that has not changed keeps its art, so that old and new chunks are still drawn together.
      gameLayers.list = after.map((layer) => before.find((other) => isSameLayer(other, layer)) ?? layer);
      onChange({ layers, regions });
    };
    tasks.start(loadGameLayers(this.#taken), apply, () => {
      this.#loading = false;
    });
  }

  #take(): Region[] {
    this.#taken = this.#set.list;
    return this.#set.takeChanges();
  }
}

function onlyIn(layers: readonly GameLayer[], others: readonly GameLayer[]): GameLayer[] {
  return layers.filter((layer) => !others.some((other) => isSameLayer(other, layer)));
}
