import type { Region, Vec2 } from '../../../engine/math/types.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import type { CliffLayout } from '../../cliffs/layout.js';
import { withPaint } from '../../cliffs/paint.js';
import type { PaintedMask } from '../../cliffs/patches/masks.js';
import type { RockKind } from '../../materials/kinds.js';
import type { HeightField } from '../../terrain/height-field.js';
import { grownBy, overlaps } from '../../terrain/regions.js';
import {
  pagesOf,
  readWindow,
  regionAround,
  type SampleWindow,
  wholeWindow,
  writeWindow,
} from '../../terrain/window.js';
import type { LoadedChunk } from '../chunk.js';
import type { ChunkSource, WorldGround } from '../chunk-source.js';
import { type CliffAreaSpec, differences, located, withoutHidden } from '../cliff-areas.js';
import { type ChunkAddress, childOf, nameOf, quadrantsOf, rootOf } from '../grid.js';
import { builtInAssets, mainRockOf } from '../layers/cliff-art.js';
import { cliffInputs } from '../layers/cliff-inputs.js';
import { type LayerInputs, regionReadBy } from '../layers/inputs.js';
import type { ArtLibrary } from '../layers/layer.js';
import { terrainLayer } from '../layers/terrain-layer.js';
import { despiteDeaths } from '../retry.js';
import { LayerWorkers, type WorkersOptions } from './layer-workers.js';
import { LiveLayers } from './live-layers.js';
import type { FieldOrder, LiveService, LoadedStyle } from './service.js';

const WORKER: WorkerSource = {
  name: 'chunks',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./chunks.worker.js', import.meta.url), { type: 'module' }),
};

/** One job running and one waiting keeps a worker busy. */
const JOBS_PER_WORKER = 2;
/** Obstructions are found in squares of this many samples, so that chunks are built in between. */
const PAGE_SAMPLES = 512;

type LoadedArea = CliffLayout[number] & { readonly art: ArtLibrary };

/** What an edit makes out of date. */
export interface Edit {
  /** Where it was made. Its effects reach further. */
  readonly made: readonly Region[];
  /** Where obstructions may have come or gone. */
  readonly regions: readonly Region[];
  /** Whether only a game's own layers have changed, so that a chunk's others can be kept. */
  readonly keepsGround?: boolean;
  touches(address: ChunkAddress): boolean;
}

/** Builds chunks in workers, and says which ones an edit makes out of date. */
export class LiveSource implements ChunkSource {
  heightRange: Vec2 = [0, 0];
  readonly gameLayers: LiveLayers;
  readonly #workers: LayerWorkers<CliffLayout, LiveService>;
  #field!: HeightField;
  #art: ArtLibrary = {};
  #paint: PaintedMask | undefined;
  /** For a baked world: what it was baked with, and the chunks that no longer match their files. */
  #baked: { readonly layout: CliffLayout; readonly art: ArtLibrary; readonly edited: Set<string> } | undefined;
  /** The styles of the current layout, by their settings. */
  #styles = new Map<string, Promise<LoadedStyle>>();

  constructor(options: WorkersOptions) {
    this.#workers = new LayerWorkers<CliffLayout, LiveService>(WORKER, [], options);
    this.gameLayers = new LiveLayers(options);
  }

  /** Must finish before anything else is used. Returns its warnings. */
  async open(order: FieldOrder): Promise<readonly string[]> {
    const { field, heightRange, warnings } = await despiteDeaths(() => this.#workers.idlest.call('openField', order));
    this.heightRange = heightRange;
    this.#setField(field);
    return warnings;
  }

  /** Takes the place of `open` for a baked world. Later layouts lie over the one given here. */
  adopt(field: HeightField, layout: CliffLayout, art: ArtLibrary): void {
    this.#setField(field);
    this.#workers.settings = layout;
    this.#art = art;
    this.#baked = { layout, art, edited: new Set() };
  }

  hasEdited(address: ChunkAddress): boolean {
    return this.#baked?.edited.has(nameOf(address)) ?? false;
  }

  get grid(): HeightField {
    return this.#field;
  }

  get mainRock(): RockKind | null {
    return mainRockOf(this.#workers.settings);
  }

  get capacity(): number {
    return JOBS_PER_WORKER * this.#workers.size;
  }

  describe(): undefined {
    return undefined;
  }

  async load(address: ChunkAddress, signal: AbortSignal, known?: LoadedChunk): Promise<LoadedChunk> {
    return this.gameLayers.complete(known ?? (await this.#buildGround(address, signal)), address, signal);
  }

  async loadGround(): Promise<WorldGround> {
    const field = this.#field;
    const obstructed = new Uint8Array(field.heights.length);
    await this.findObstructions(wholeWindow(field), obstructed);
    return { field, obstructed };
  }

  /** Brings a window of the whole field's mask up to date. */
  async findObstructions(window: SampleWindow, obstructed: Uint8Array): Promise<void> {
    for (const page of pagesOf(window, PAGE_SAMPLES)) {
      const builtIn = despiteDeaths(() => this.#workers.idlest.call('findObstructions', page));
      const masks = await Promise.all([builtIn, ...this.gameLayers.findObstructions(page)]);
      const union = masks.reduce((all, mask) => all.map((value, at) => value | mask[at]));
      writeWindow(obstructed, this.#field.width, page, union);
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
        const load = (): Promise<LoadedStyle> => this.#workers.idlest.call('loadStyle', located(spec));
        const style = styles.get(key) ?? known.get(key) ?? despiteDeaths(load);
        styles.set(key, style);
        style.catch(() => styles.delete(key));
        return { region, ...(await style) };
      }),
    );
  }

  setLayout(areas: readonly LoadedArea[]): Edit {
    const stacked = [...(this.#baked?.layout ?? []), ...areas.map(({ region, style }) => ({ region, style }))];
    const before = this.#cliffs;
    const layout = withPaint(withoutHidden(stacked), this.#paint);
    const changed = differences(this.#workers.settings, layout);
    this.#workers.settings = layout;
    // Art that stays keeps its object, so that old and new chunks are still drawn together.
    const named = [this.#baked?.art ?? {}, ...areas.map(({ art }) => art)].flatMap((library) =>
      Object.entries(library),
    );
    this.#art = Object.fromEntries(named.map(([name, art]) => [name, this.#art[name] ?? art]));
    return this.#record(this.editOf(changed, [before, this.#cliffs]));
  }

  /** Tells the workers that the heights of a window have been changed in place. */
  heightsChanged(window: SampleWindow): Edit {
    const field = this.#field;
    const change = { window, heights: readWindow(field.heights, field.width, window) };
    this.#workers.tell('setHeights', change);
    this.gameLayers.heightsChanged(change);
    const dressing = [this.#cliffs, ...this.gameLayers.list.map(({ own }) => own.layer)];
    return this.#record(this.editOf([regionAround(field, window)], [terrainLayer, ...dressing], dressing));
  }

  /** The same for the paint, which has a pixel for each sample, and is the same object in every call. */
  paintChanged(paint: PaintedMask, window: SampleWindow): Edit {
    if (!this.#paint) {
      this.#paint = paint;
      this.#workers.settings = withPaint(this.#workers.settings, paint);
    }
    this.#workers.tell('setPaint', { window, codes: readWindow(paint.values, paint.width, window) });
    // Masks are stretched over the field, so a pixel lies up to half a cell aside from its sample.
    const region = grownBy(regionAround(this.#field, window), Math.max(...this.#field.cellSize) / 2);
    return this.#record(this.editOf([region], [this.#cliffs]));
  }

  /** A change, in some regions, to what some layers read. */
  editOf(made: readonly Region[], readers: readonly LayerInputs[], obstructing = readers): Edit {
    const field = this.#field;
    return {
      made,
      regions: obstructing.length > 0 ? made.map((region) => regionReadBy(obstructing, field, region)) : [],
      touches(address) {
        const read = regionReadBy(readers, field, address);
        return made.some((region) => overlaps(region, read));
      },
    };
  }

  async dispose(): Promise<void> {
    await Promise.all([this.#workers.dispose(), this.gameLayers.dispose()]);
  }

  get #cliffs(): LayerInputs {
    return { ...cliffInputs, settings: this.#workers.settings };
  }

  #setField(field: HeightField): void {
    this.#field = field;
    this.#workers.field = field;
    this.gameLayers.field = field;
  }

  async #buildGround(address: ChunkAddress, signal: AbortSignal): Promise<LoadedChunk> {
    const assets = builtInAssets(this.#art);
    const chunk = await this.#workers.idlest.call('build', { address }, { signal });
    return { ...chunk, layers: chunk.layers.map((layer, index) => ({ ...layer, ...assets[index] })) };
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
}
