import { overlaps, unionOf } from '../../../assets/terrain/regions.js';
import { copyOverlap, heldWindow, regionAround, windowIn } from '../../../assets/terrain/window.js';
import type { GroundSamples } from '../../../assets/world/chunk-source.js';
import type { LiveSource } from '../../../assets/world/live/live-source.js';
import { waitOutOutage } from '../../../assets/world/retry.js';
import type { Region } from '../../../engine/math/types.js';
import type { Tasks } from '../tasks.js';
import type { GroundStore } from './ground-store.js';

/** Finds anew what the chunk layers obstruct, wherever edits have made that out of date. */
export class Obstructions {
  readonly #source: LiveSource;
  readonly #store: GroundStore;
  readonly #stale: Region[] = [];
  /** By page: how many edits its file is behind. */
  readonly #behind = new Map<number, number>();
  /** One region is worked on at a time, so those of a stroke are joined meanwhile. */
  #running = false;

  constructor(source: LiveSource, store: GroundStore) {
    this.#source = source;
    this.#store = store;
  }

  invalidate(region: Region): void {
    const { layout, field } = this.#store;
    for (const page of layout.touching(windowIn(field, region))) {
      this.#behind.set(page, (this.#behind.get(page) ?? 0) + 1);
    }
    this.#queue(region);
  }

  update(tasks: Tasks, onFound: (region: Region) => void): void {
    const region = this.#running ? undefined : this.#stale.shift();
    if (!region) return;
    this.#running = true;
    // The pages round a region may have to be fetched, and a host that is down for a while must not end the game.
    const finding = this.#find(region).catch(async (error) => {
      await waitOutOutage(error);
      this.#queue(region);
    });
    const always = (): void => {
      this.#running = false;
    };
    tasks.start(finding, () => onFound(region), always);
  }

  /** Corrects a page that has been fetched. Call the result once it is stored, for edits that were made meanwhile. */
  async correct(page: number, { field, obstructed }: GroundSamples): Promise<() => void> {
    const behind = this.#behind.get(page);
    const window = heldWindow(field);
    if (behind)
      await this.#source.findObstructions(window, (part, mask) => copyOverlap(mask, part, obstructed, window));
    return () => {
      if (this.#behind.get(page) !== behind) this.#queue(regionAround(field, window));
    };
  }

  #queue(region: Region): void {
    const near = this.#stale.findIndex((other) => overlaps(region, other));
    if (near < 0) this.#stale.push(region);
    else this.#stale[near] = unionOf(region, this.#stale[near]);
  }

  async #find(region: Region): Promise<void> {
    for (const { page, part } of this.#store.partsOf(windowIn(this.#store.field, region))) {
      const window = heldWindow(page.field);
      await this.#source.findObstructions(part, (found, mask) => copyOverlap(mask, found, page.blocked, window));
    }
  }
}
