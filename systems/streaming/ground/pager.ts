import type { HeightField } from '../../../assets/terrain/height-field.js';
import { regionAround, type SampleWindow, samplesUnder } from '../../../assets/terrain/window.js';
import type { GroundSamples, PagedSource } from '../../../assets/world/chunk-source.js';
import { PAGE_CELLS } from '../../../assets/world/paging.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import { retryAfter } from '../../../engine/io/retry.js';
import type { Region } from '../../../engine/math/types.js';
import type { Failure } from '../chunk-node.js';
import { ChunkFailed, StreamingWarning } from '../events.js';
import type { StreamingSettings } from '../settings.js';
import { type GroundStore, type Page, SAMPLE_BYTES } from './ground-store.js';

const PAGE_BYTES = SAMPLE_BYTES * (PAGE_CELLS + 1) ** 2;
/** The share of `maxRequestsInFlight` that pages may add to the chunks' requests. */
const REQUEST_SHARE = 1 / 4;

export interface PagerParts {
  readonly world: World;
  readonly source: PagedSource;
  readonly store: GroundStore;
  readonly settings: StreamingSettings;
  /** Brings a page's file up to date with the edits. The function that it gives is called once the page is stored. */
  prepare(page: number, samples: GroundSamples): Promise<() => void>;
}

/** Keeps the pages of the ground in memory that are held, near a camera or in use, in that order, within the budget. */
export class Pager {
  readonly #parts: PagerParts;
  readonly #requests = new Map<number, AbortController>();
  /** Each concludes a request, in the next update. */
  readonly #answers: (() => void)[] = [];
  readonly #failures = new Map<number, Failure>();
  /** By page in memory: the last update that wanted it. */
  readonly #wantedIn = new Map<number, number>();
  /** Since the last update: the pages that answered a query, and those of the queries that could not be answered. */
  readonly #used = new Set<number>();
  readonly #asked = new Set<number>();
  /** What the last update wanted and did not have. */
  #lacking: number[] = [];
  /** Those of the asked pages that the last update had room for, and whether it had room for any. */
  #promised: number[] = [];
  #hasRoom = true;
  #updates = 0;
  #warned = false;

  constructor(parts: PagerParts) {
    this.#parts = parts;
  }

  get busy(): boolean {
    const awaited = (page: number): boolean =>
      !this.#parts.store.pages.has(page) && !this.#failures.get(page)?.exhausted;
    return this.#answers.length > 0 || this.#lacking.some(awaited) || (this.#hasRoom && [...this.#asked].some(awaited));
  }

  /** Asks for a page that is not in memory. */
  use(page: number): Page | undefined {
    const found = this.#parts.store.pages.get(page);
    (found ? this.#used : this.#asked).add(page);
    return found;
  }

  /** The same for all that a window can be read from. */
  useAll(window: SampleWindow): Page[] | undefined {
    const { layout, pages } = this.#parts.store;
    const numbers = layout.covering(window);
    if (numbers.length > this.#capacity) {
      const cause = `The ground of this region takes ${numbers.length * PAGE_BYTES} bytes`;
      throw new ScarpError('limit', `${cause}. Raise the streaming setting maxGroundBytes, or ask for less at a time.`);
    }
    const all = numbers.every((page) => pages.has(page));
    for (const page of numbers) (all ? this.#used : this.#asked).add(page);
    return all ? numbers.map((page) => pages.get(page) as Page) : undefined;
  }

  update(held: readonly Region[], eyes: readonly Float64Array[]): void {
    const { store, settings } = this.#parts;
    this.#updates++;
    for (const conclude of this.#answers.splice(0)) conclude();
    const wanted = this.#choose(held, eyes);
    this.#lacking = wanted.filter((page) => !store.pages.has(page));
    for (const page of wanted) if (store.pages.has(page)) this.#wantedIn.set(page, this.#updates);
    for (const [page, request] of this.#requests) {
      if (this.#lacking.includes(page)) continue;
      request.abort();
      this.#requests.delete(page);
    }
    for (const page of this.#lacking) {
      if (this.#requests.size >= REQUEST_SHARE * settings.maxRequestsInFlight) break;
      const waits = (this.#failures.get(page)?.retryAtMs ?? 0) > performance.now();
      if (!waits && !this.#requests.has(page)) this.#request(page);
    }
    this.#evict(store.pages.size + this.#requests.size - this.#capacity);
  }

  /** Throws if a page of a region has been given up on. */
  checkFor(region: Region): void {
    for (const page of this.#pagesUnder(region)) {
      const failure = this.#failures.get(page);
      if (failure?.exhausted) throw failure.error;
    }
  }

  /** Gives a region's pages that were given up on, but may still come, a new round of attempts. */
  retryIn(region: Region): void {
    for (const page of this.#pagesUnder(region)) {
      const failure = this.#failures.get(page);
      if (failure?.exhausted && failure.retryAtMs < Infinity) this.#failures.delete(page);
    }
  }

  get #capacity(): number {
    return Math.floor(this.#parts.settings.maxGroundBytes / PAGE_BYTES);
  }

  #pagesUnder(region: Region): number[] {
    const { layout, field } = this.#parts.store;
    return layout.covering(samplesUnder(field, region));
  }

  #choose(held: readonly Region[], eyes: readonly Float64Array[]): number[] {
    const { world, store } = this.#parts;
    const regions = [
      ...held,
      ...[0, PAGE_CELLS].flatMap((cells) => eyes.map((eye) => regionRound(eye, store.field, cells))),
    ];
    const needed = new Set([...regions.flatMap((region) => this.#pagesUnder(region)), ...this.#used]);
    if (needed.size > this.#capacity && !this.#warned) {
      this.#warned = true;
      const message = 'More ground is held and in use than maxGroundBytes allows. The rest waits: raise that setting.';
      world.emit(StreamingWarning, { message });
    }
    // A page that was asked for once is wanted until it has come.
    const promised = this.#promised.filter((page) => !store.pages.has(page));
    const asked = [...new Set([...this.#asked, ...promised])].filter((page) => !needed.has(page));
    this.#promised = asked.slice(0, Math.max(0, this.#capacity - needed.size));
    this.#hasRoom = needed.size < this.#capacity;
    this.#used.clear();
    this.#asked.clear();
    return [...needed, ...this.#promised].slice(0, this.#capacity);
  }

  #request(page: number): void {
    const { source, store, prepare } = this.#parts;
    const request = new AbortController();
    this.#requests.set(page, request);
    const answer = (conclude: () => void): void => {
      this.#answers.push(() => {
        if (this.#requests.get(page) !== request) return;
        this.#requests.delete(page);
        conclude();
      });
    };
    const load = async (): Promise<void> => {
      const samples = await source.loadPage(page, request.signal);
      const onStored = await prepare(page, samples);
      answer(() => {
        this.#failures.delete(page);
        this.#wantedIn.set(page, this.#updates - 1);
        store.add(page, samples);
        onStored();
      });
    };
    load().catch((error) => answer(() => this.#fail(page, error)));
  }

  #fail(page: number, error: Error): void {
    const { world, store, settings } = this.#parts;
    const retry = retryAfter(error, this.#failures.get(page) ?? null, settings.retrySeconds);
    this.#failures.set(page, { ...retry, error, retryAtMs: performance.now() + retry.delayMs });
    const region = regionAround(store.field, store.layout.windowOf(page));
    world.emit(ChunkFailed, { region, error, attempt: retry.attempts, willRetry: retry.delayMs < Infinity });
  }

  /** Those go that were wanted longest ago. */
  #evict(count: number): void {
    if (count <= 0) return;
    for (const [page] of [...this.#wantedIn].sort(([, a], [, b]) => a - b).slice(0, count)) {
      this.#parts.store.evict(page);
      this.#wantedIn.delete(page);
    }
  }
}

function regionRound([x, , z]: Float64Array, { cellSize }: HeightField, cells: number): Region {
  const [east, south] = [cells * cellSize[0], cells * cellSize[1]];
  return { minX: x - east, minZ: z - south, maxX: x + east, maxZ: z + south };
}
