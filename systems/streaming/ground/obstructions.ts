import { overlaps, unionOf } from '../../../assets/terrain/regions.js';
import { copyOverlap, heldWindow, regionAround, windowIn } from '../../../assets/terrain/window.js';
import type { GroundSamples } from '../../../assets/world/chunk-source.js';
import type { LiveSource } from '../../../assets/world/live/live-source.js';
import { Ground } from '../../../components/ground.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import { ReadError } from '../../../engine/io/read-error.js';
import { pause, type Retry, retryAfter } from '../../../engine/io/retry.js';
import type { Region } from '../../../engine/math/types.js';
import { ChunkFailed } from '../events.js';
import type { StreamingSettings } from '../settings.js';
import type { Tasks } from '../tasks.js';
import type { GroundStore } from './ground-store.js';
import { Survey } from './survey.js';

/** A survey that nobody waits for goes on this long between frames, so that slow frames do not hold it up. */
const SURVEY_MS = 400;

export interface ObstructionParts {
  readonly world: World;
  readonly settings: StreamingSettings;
  readonly source: LiveSource;
}

/** Finds anew what the chunk layers obstruct, wherever edits have made that out of date. */
export class Obstructions {
  readonly #parts: ObstructionParts;
  readonly #store: GroundStore;
  readonly #stale: Region[] = [];
  /** By page: how many edits its file is behind. */
  readonly #behind = new Map<number, number>();
  /** One region is worked on at a time, so those of a stroke are joined meanwhile. */
  #running = false;
  #retry: Retry | null = null;
  #retryAtMs = 0;
  #survey: Survey | undefined;

  constructor(parts: ObstructionParts, store: GroundStore) {
    this.#parts = parts;
    this.#store = store;
  }

  /** For a ground that has come without its obstructions. */
  beginSurvey(): void {
    this.#survey = new Survey(this.#store.field);
    this.#parts.world.resource(Ground).survey = this.#survey;
  }

  invalidate(region: Region): void {
    const { layout, field } = this.#store;
    for (const page of layout.touching(windowIn(field, region))) {
      this.#behind.set(page, (this.#behind.get(page) ?? 0) + 1);
    }
    this.#queue(region);
  }

  update(tasks: Tasks, onFound: (region: Region) => void): void {
    const region = this.#running || this.#retryAtMs > performance.now() ? undefined : this.#stale.shift();
    if (!region && !this.#running && this.#survey) this.#goOnSurveying(this.#survey, tasks, onFound);
    if (!region) return;
    this.#running = true;
    const finding = this.#find(region).then(
      () => {
        this.#retry = null;
        return () => onFound(region);
      },
      (error) => this.#recover(region, error),
    );
    const always = (): void => {
      this.#running = false;
    };
    tasks.start(finding, (conclude) => conclude(), always);
  }

  /** Corrects a page that has been fetched. Call the result once it is stored, for edits that were made meanwhile. */
  async correct(page: number, { field, obstructed }: GroundSamples): Promise<() => void> {
    const behind = this.#behind.get(page);
    const window = heldWindow(field);
    if (behind)
      await this.#parts.source.findObstructions(window, (part, mask) => copyOverlap(mask, part, obstructed, window));
    return () => {
      if (this.#behind.get(page) !== behind) this.#queue(regionAround(field, window));
    };
  }

  #goOnSurveying(survey: Survey, tasks: Tasks, onFound: (region: Region) => void): void {
    const parts: Region[] = [];
    const endMs = performance.now() + SURVEY_MS;
    const findSome = async (): Promise<void> => {
      for (let part = survey.take(); part; part = survey.take()) {
        parts.push(part);
        await this.#find(part);
        if (survey.isDue || performance.now() > endMs) return;
      }
    };
    // A part whose layer has thrown counts as done, or whoever waits for the ground would wait for ever.
    const always = (): void => {
      this.#running = false;
      for (const part of parts) {
        survey.finish(part);
        onFound(part);
      }
      if (survey.partsLeft > 0) return;
      this.#survey = undefined;
      this.#parts.world.resource(Ground).survey = null;
    };
    this.#running = true;
    tasks.start(findSome(), () => {}, always);
  }

  /** The pages round a region may have to be fetched, and one that fails must neither end the game nor hold it up. */
  async #recover(region: Region, error: Error): Promise<() => void> {
    if (!(error instanceof ReadError || (error instanceof ScarpError && error.code === 'io'))) throw error;
    const { world, settings } = this.#parts;
    const retry = retryAfter(error, this.#retry, settings.retrySeconds);
    const willRetry = retry.delayMs < Infinity;
    this.#retry = willRetry ? retry : null;
    if (willRetry) this.#queue(region);
    if (!retry.exhausted) await pause(retry.delayMs);
    else if (willRetry) this.#retryAtMs = performance.now() + retry.delayMs;
    return () => world.emit(ChunkFailed, { region, error, attempt: retry.attempts, willRetry });
  }

  #queue(region: Region): void {
    const near = this.#stale.findIndex((other) => overlaps(region, other));
    if (near < 0) this.#stale.push(region);
    else this.#stale[near] = unionOf(region, this.#stale[near]);
  }

  async #find(region: Region): Promise<void> {
    for (const { page, part } of this.#store.partsOf(windowIn(this.#store.field, region))) {
      const window = heldWindow(page.field);
      await this.#parts.source.findObstructions(part, (found, mask) => copyOverlap(mask, found, page.blocked, window));
    }
  }
}
