import { WorkerClient, type WorkerOptions } from '../../../engine/workers/client.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { type ImageName, painted } from './image-cache.js';
import type { PaintService } from './materials.worker.js';

const WORKER: WorkerSource = {
  name: 'materials',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./materials.worker.js', import.meta.url), { type: 'module' }),
};

/** Paints images in a worker before materials ask for them, which would hold up a frame for tenths of a second. */
export class TextureGenerator {
  readonly #worker: WorkerClient<PaintService>;
  readonly #orders = new Set<ImageName>();

  constructor(options: WorkerOptions<PaintService>) {
    this.#worker = new WorkerClient(WORKER, options);
  }

  get busy(): boolean {
    return this.#orders.size > 0;
  }

  order(names: readonly ImageName[]): void {
    for (const name of names) {
      if (!(painted.has(name) || this.#orders.has(name))) void this.#paint(name);
    }
  }

  dispose(): Promise<void> {
    return this.#worker.dispose();
  }

  async #paint(name: ImageName): Promise<void> {
    this.#orders.add(name);
    // Nothing is lost with the worker: a material paints whatever it does not find.
    const image = await this.#worker.call('paint', name).catch(() => undefined);
    if (image && !painted.has(name)) painted.set(name, image);
    this.#orders.delete(name);
    // The thread is seldom needed again, so its memory is given back.
    if (!this.busy) await this.#worker.restart();
  }
}
