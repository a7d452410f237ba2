import type { HeightField } from '../../../assets/terrain/height-field.js';
import { copyOverlap, type SampleWindow } from '../../../assets/terrain/window.js';
import type { PagedSource } from '../../../assets/world/chunk-source.js';
import type { HeightReader } from '../../../assets/world/live/height-reader.js';
import type { GroundStore } from './ground-store.js';

/** The widest chunk that is built reads six pages a side, and under a held brush it is built again and again. */
const SPARE_PAGES = 36;

/** Reads a paged world's heights for live workers. What it has to fetch does not displace the pages that are in play. */
export class PageReader implements HeightReader {
  readonly field: HeightField;
  readonly #source: PagedSource;
  readonly #store: GroundStore;
  /** The heights as baked, the most recently read last. */
  readonly #spare = new Map<number, Promise<Float32Array>>();

  constructor(source: PagedSource, store: GroundStore) {
    this.field = source.field;
    this.#source = source;
    this.#store = store;
  }

  async read(window: SampleWindow): Promise<Float32Array<ArrayBuffer>> {
    const { layout, pages, heights } = this.#store;
    const values = new Float32Array(window.columns * window.rows);
    const copy = async (page: number): Promise<void> => {
      const current = pages.get(page)?.field.heights ?? heights.valuesOf(page, await this.#fetch(page));
      copyOverlap(current, layout.windowOf(page), values, window);
    };
    await Promise.all(layout.covering(window).map(copy));
    return values;
  }

  #fetch(page: number): Promise<Float32Array> {
    const spare = this.#spare;
    const heights = spare.get(page) ?? this.#source.loadPage(page).then(({ field }) => field.heights);
    spare.delete(page);
    spare.set(page, heights);
    heights.catch(() => spare.delete(page));
    if (spare.size > SPARE_PAGES) spare.delete(spare.keys().next().value as number);
    return heights;
  }
}
