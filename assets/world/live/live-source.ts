import type { Region, Vec2 } from '../../../engine/math/types.js';
import type { WorkerClient } from '../../../engine/workers/client.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { type CliffLayout, cliffReach } from '../../cliffs/layout.js';
import { withPaint } from '../../cliffs/paint.js';
import type { PaintedMask } from '../../cliffs/patches/masks.js';
import type { RockKind } from '../../materials/kinds.js';
import type { HeightField } from '../../terrain/height-field.js';
import { EVERYWHERE, grownBy, overlaps } from '../../terrain/regions.js';
import {
  pagesOf,
  readWindow,
  regionAround,
  type SampleWindow,
  wholeWindow,
  writeWindow,
} from '../../terrain/window.js';
import { mainRockOf } from '../art.js';
import type { ArtLibrary, Chunk, LoadedContent } from '../chunk.js';
import type { ChunkSource, WorldGround } from '../chunk-source.js';
import { type CliffAreaSpec, located } from '../cliff-areas.js';
import { type ChunkAddress, childOf, nameOf, quadrantsOf, rootOf } from '../grid.js';
import { cliffInputsOf, heightInputsOf, type WorldRecipe } from '../recipe.js';
import { despiteDeaths } from '../retry.js';
import type { FieldOrder, LiveService, LoadedStyle } from './service.js';

const WORKER: WorkerSource = {
  name: 'chunks',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./chunks.worker.js', import.meta.url), { type: 'module' }),
};

/** One job running and one waiting keeps a worker busy. */
const JOBS_PER_WORKER = 2;
/** Cliffs are found in squares of this many samples, so that chunks are built in between. */
const PAGE_SAMPLES = 512;

type LoadedArea = CliffLayout[number] & { readonly art: ArtLibrary };

/** What an edit makes out of date. */
export interface Edit {
  /** Where it was made. Its effects on shading and cliffs reach further. */
  readonly made: readonly Region[];
  /** Where cliffs may have come or gone. */
  readonly regions: readonly Region[];
  touches(address: ChunkAddress): boolean;
}

/** Builds chunks in workers, each with its own copy of the field, and keeps those copies current. */
export class LiveSource implements ChunkSource {
  heightRange: Vec2 = [0, 0];
  readonly #pool: WorkerPool<LiveService>;
  readonly #started = new Set<WorkerClient<LiveService>>();
  #recipe!: WorldRecipe;
  #art: ArtLibrary = {};
  #paint: PaintedMask | undefined;
  /** For a baked world: what it was baked with, and the chunks that no longer match their files. */
  #baked: { readonly layout: CliffLayout; readonly art: ArtLibrary; readonly edited: Set<string> } | undefined;
  /** The styles of the current layout, by their settings. */
  #styles = new Map<string, Promise<LoadedStyle>>();

  constructor(options: Omit<PoolOptions<LiveService>, 'onStart'>) {
    const onStart = (worker: WorkerClient<LiveService>): void => {
      this.#started.add(worker);
      if (this.#recipe) this.#tell(worker.call('setRecipe', this.#recipe));
    };
    this.#pool = new WorkerPool(WORKER, { ...options, onStart });
  }

  /** Must finish before anything else is used. Returns its warnings. */
  async open(order: FieldOrder): Promise<readonly string[]> {
    const { field, heightRange, warnings } = await despiteDeaths(() => this.#pool.idlest.call('openField', order));
    this.heightRange = heightRange;
    this.#recipe = { field, layout: [] };
    for (const worker of this.#started) this.#tell(worker.call('setRecipe', this.#recipe));
    return warnings;
  }

  /** Takes the place of `open` for a baked world. Later layouts lie over the one given here. */
  adopt(recipe: WorldRecipe, art: ArtLibrary): void {
    this.#recipe = recipe;
    this.#art = art;
    this.#baked = { layout: recipe.layout, art, edited: new Set() };
  }

  hasEdited(address: ChunkAddress): boolean {
    return this.#baked?.edited.has(nameOf(address)) ?? false;
  }

  get grid(): HeightField {
    return this.#recipe.field;
  }

  get mainRock(): RockKind | null {
    return mainRockOf(this.#recipe.layout);
  }

  get capacity(): number {
    return JOBS_PER_WORKER * this.#pool.workers.length;
  }

  describe(): undefined {
    return undefined;
  }

  async load(address: ChunkAddress, signal: AbortSignal): Promise<Chunk<LoadedContent>> {
    const art = this.#art;
    const { info, content } = await this.#pool.idlest.call('build', address, { signal });
    return { info, content: { ...content, art } };
  }

  async loadGround(): Promise<WorldGround> {
    const field = this.grid;
    const cliffs = new Uint8Array(field.heights.length);
    await this.findCliffs(wholeWindow(field), cliffs);
    return { field, cliffs };
  }

  /** Brings a window of the whole field's cliff mask up to date. */
  async findCliffs(window: SampleWindow, cliffs: Uint8Array): Promise<void> {
    for (const page of pagesOf(window, PAGE_SAMPLES)) {
      const found = await despiteDeaths(() => this.#pool.idlest.call('findCliffs', page));
      writeWindow(cliffs, this.grid.width, page, found);
    }
  }

  /** Loads the areas' styles, or takes them from the last call. */
  loadLayout(areas: readonly CliffAreaSpec[]): Promise<LoadedArea[]> {
    const known = this.#styles;
    const styles = new Map<string, Promise<LoadedStyle>>();
    this.#styles = styles;
    return Promise.all(
      areas.map(async ({ region, style: spec }) => {
        if (!spec) return { region, style: null, art: {} };
        const key = JSON.stringify(spec);
        const load = (): Promise<LoadedStyle> => this.#pool.idlest.call('loadStyle', located(spec));
        const style = styles.get(key) ?? known.get(key) ?? despiteDeaths(load);
        styles.set(key, style);
        style.catch(() => styles.delete(key));
        return { region, ...(await style) };
      }),
    );
  }

  setLayout(areas: readonly LoadedArea[]): Edit {
    const stacked = [...(this.#baked?.layout ?? []), ...areas.map(({ region, style }) => ({ region, style }))];
    const layout = withPaint(withoutHidden(stacked), this.#paint);
    const before = this.#recipe;
    const after = { ...before, layout };
    this.#recipe = after;
    // Art that stays keeps its object, so that old and new chunks are still drawn together.
    const named = [this.#baked?.art ?? {}, ...areas.map(({ art }) => art)].flatMap((library) =>
      Object.entries(library),
    );
    this.#art = Object.fromEntries(named.map(([name, art]) => [name, this.#art[name] ?? art]));
    for (const worker of this.#started) this.#tell(worker.call('setLayout', layout));

    const changed = differences(before.layout, layout);
    const reach = Math.max(cliffReach(after.field, before.layout), cliffReach(after.field, layout));
    return this.#record({
      made: changed,
      regions: changed.map((region) => grownBy(region, reach)),
      touches: (address) =>
        [before, after].some((recipe) => changed.some((region) => overlaps(region, cliffInputsOf(recipe, address)))),
    });
  }

  /** Tells the workers that the heights of a window have been changed in place. */
  heightsChanged(window: SampleWindow): Edit {
    const recipe = this.#recipe;
    const { field, layout } = recipe;
    const region = regionAround(field, window);
    const heights = readWindow(field.heights, field.width, window);
    for (const worker of this.#started) this.#tell(worker.call('setHeights', { window, heights }));
    return this.#record({
      made: [region],
      regions: [grownBy(region, cliffReach(field, layout))],
      touches: (address) => overlaps(region, heightInputsOf(recipe, address)),
    });
  }

  /** The same for the paint, which has a pixel for each sample, and is the same object in every call. */
  paintChanged(paint: PaintedMask, window: SampleWindow): Edit {
    if (!this.#paint) {
      this.#paint = paint;
      this.#recipe = { ...this.#recipe, layout: withPaint(this.#recipe.layout, paint) };
      for (const worker of this.#started) this.#tell(worker.call('setLayout', this.#recipe.layout));
    }
    const recipe = this.#recipe;
    const { field, layout } = recipe;
    // Masks are stretched over the field, so a pixel lies up to half a cell aside from its sample.
    const region = grownBy(regionAround(field, window), Math.max(...field.cellSize) / 2);
    const codes = readWindow(paint.values, paint.width, window);
    for (const worker of this.#started) this.#tell(worker.call('setPaint', { window, codes }));
    return this.#record({
      made: [region],
      regions: [grownBy(region, cliffReach(field, layout))],
      touches: (address) => overlaps(region, cliffInputsOf(recipe, address)),
    });
  }

  dispose(): Promise<void> {
    return this.#pool.dispose();
  }

  #record(edit: Edit): Edit {
    const mark = (address: ChunkAddress, edited: Set<string>): void => {
      if (!edit.touches(address)) return;
      edited.add(nameOf(address));
      for (const quadrant of quadrantsOf(this.grid, address)) mark(childOf(address, quadrant), edited);
    };
    if (this.#baked) mark(rootOf(this.grid), this.#baked.edited);
    return edit;
  }

  /** A worker that dies before it hears is given the whole recipe when it restarts. */
  #tell(call: Promise<void>): void {
    call.catch(() => undefined);
  }
}

/** Drops the areas that a later one, which lies everywhere, hides. */
function withoutHidden(layout: CliffLayout): CliffLayout {
  const lastEverywhere = layout.findLastIndex(({ region }) => !region);
  return layout.slice(Math.max(0, lastEverywhere));
}

/** The regions of the areas that only one of two layouts has, or that have changed their order. */
function differences(before: CliffLayout, after: CliffLayout): Region[] {
  const keysOf = (layout: CliffLayout): string[] =>
    layout.map(({ region, style }) => JSON.stringify([region, style?.fingerprint]));
  const changedIn = (layout: CliffLayout, other: CliffLayout): Region[] => {
    const keys = keysOf(layout);
    const shared = keysOf(other).filter((key) => keys.includes(key));
    let matched = 0;
    return layout.flatMap(({ region = EVERYWHERE }, index) => {
      if (keys[index] !== shared[matched]) return [region];
      matched++;
      return [];
    });
  };
  return [...changedIn(before, after), ...changedIn(after, before)];
}
