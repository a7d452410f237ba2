import { ScarpError } from '../../../engine/errors.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { regionAround, type SampleWindow } from '../../terrain/window.js';
import { artOfLayer } from '../build-chunk.js';
import { chunkOf, type LayerAssets, type LoadedChunk } from '../chunk.js';
import type { ChunkAddress } from '../grid.js';
import { checkLayersRead, inBuildOrder, keyOfLayer } from '../layers/game-layers.js';
import { regionReadBy } from '../layers/inputs.js';
import type { LayerModule } from '../layers/layer.js';
import { despiteDeaths } from '../retry.js';
import { type LayerOrder, orderOf } from './game-layer-service.js';
import { type HeightReader, withPartReadBy } from './height-reader.js';
import { LayerWorkers, type WorkersOptions } from './layer-workers.js';

export type GameLayer = Required<LayerAssets>;

/** Whether two would build the same content. */
export function isSameLayer(a: LayerAssets, b: LayerAssets): boolean {
  return a.own?.key === b.own?.key && a.own?.layer.build === b.own?.layer.build;
}

/** Loads the art of a game's layers, and puts them in the order that they are built in. */
export async function loadGameLayers(layers: readonly LayerModule[]): Promise<GameLayer[]> {
  checkLayersRead(layers);
  return Promise.all(
    inBuildOrder(layers).map(async (layer) => {
      const { name, surface = name } = layer;
      return { name, surface, art: await artOfLayer(layer), own: { layer, key: keyOfLayer(layer, layers) } };
    }),
  );
}

function workerOf({ name, worker }: LayerModule): WorkerSource {
  const inBrowser = (): Worker => {
    if (worker) return worker();
    const line = `worker: () => new Worker(new URL('./${name}.js', import.meta.url), { type: 'module' })`;
    throw new ScarpError('bad-usage', `In a browser, the chunk layer "${name}" needs its module as a worker: ${line}`);
  };
  return { name: `layer ${name}`, entry: 'layer.worker.node.js', beside: import.meta.url, inBrowser, offers: true };
}

/** Builds a game's own layers, each in workers of its own. None starts until there is something to build. */
export class LiveLayers {
  /** Nothing is built without it. */
  heights: HeightReader | undefined;
  #list: readonly GameLayer[] = [];
  readonly #options: WorkersOptions;
  /** A layer's workers outlive it, since chunks that were asked for before may still need them. */
  readonly #workers = new Map<string, LayerWorkers<LayerOrder>>();

  constructor(options: WorkersOptions) {
    this.#options = options;
  }

  get list(): readonly GameLayer[] {
    return this.#list;
  }

  set list(list: readonly GameLayer[]) {
    const before = this.#list;
    this.#list = list;
    for (const layer of list) {
      if (!before.some((other) => isSameLayer(other, layer)))
        this.#workersOf(layer).settings = orderOf(layer.own.layer);
    }
  }

  /** Gives a chunk the layers that it lacks, or has an older form of, and takes away those that have been removed. */
  async complete(base: LoadedChunk, address: ChunkAddress, signal: AbortSignal): Promise<LoadedChunk> {
    const list = this.#list;
    const { origin } = base;
    const layers = base.layers.filter(({ name, own }) => !own && list.every((layer) => layer.name !== name));
    if (list.length === 0 && layers.length === base.layers.length) return base;
    for (const layer of list) {
      const known = base.layers.find((other) => isSameLayer(other, layer));
      if (known) layers.push({ ...known, ...layer });
      else if (this.heights) {
        const read = layers.filter(({ name }) => layer.own.layer.after?.includes(name));
        const earlier = { origin, layers: read.map(({ name, parts, data, info }) => ({ name, parts, data, info })) };
        const built = await withPartReadBy(this.heights, [layer.own.layer], address, (field) =>
          this.#workersOf(layer).idlest.call(
            'build',
            { field, address, earlier },
            { signal, transfer: [field.heights.buffer] },
          ),
        );
        // Its worker may have been given newer settings meanwhile, which this art would not fit.
        if (this.#list !== list) return this.complete(base, address, signal);
        layers.push({ ...built.layers[0], ...layer });
      }
    }
    return chunkOf(origin, layers);
  }

  findObstructions(window: SampleWindow): Promise<Uint8Array>[] {
    const obstructing = this.#list.filter(({ own }) => own.layer.obstruct);
    return obstructing.map((layer) =>
      despiteDeaths(async () => {
        const heights = this.heights as HeightReader;
        const readers = [layer.own.layer];
        // It is asked for all that stands within its reach of the window, and reads as far again.
        const asked = regionReadBy(readers, heights.field, regionAround(heights.field, window));
        return withPartReadBy(heights, readers, asked, (field) =>
          this.#workersOf(layer).idlest.call(
            'findObstructions',
            { field, window },
            { transfer: [field.heights.buffer] },
          ),
        );
      }),
    );
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#workers.values()].map((workers) => workers.dispose()));
  }

  #workersOf({ own: { layer } }: GameLayer): LayerWorkers<LayerOrder> {
    const key = `${layer.name} ${layer.module}`;
    const known = this.#workers.get(key);
    if (known) return known;
    const workers = new LayerWorkers(workerOf(layer), orderOf(layer), this.#options);
    this.#workers.set(key, workers);
    return workers;
  }
}
