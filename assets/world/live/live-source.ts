import type { Region, Vec2 } from '../../../engine/math/types.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { buffersOf } from '../../../engine/workers/transfer.js';
import type { CliffLayout } from '../../cliffs/layout.js';
import type { RockKind } from '../../materials/kinds.js';
import type { HeightField } from '../../terrain/height-field.js';
import { grownBy, overlaps } from '../../terrain/regions.js';
import type { Claims } from '../../terrain/shaping/claims.js';
import type { Drainage } from '../../terrain/shaping/drainage.js';
import type { Land } from '../../terrain/shaping/shaping.js';
import { checkedRange } from '../../terrain/validate.js';
import {
  NO_SAMPLES,
  pagesOf,
  regionAround,
  type SampleWindow,
  wholeWindow,
  writeWindow,
} from '../../terrain/window.js';
import type { LoadedChunk } from '../chunk.js';
import type { ChunkSource, GroundSamples } from '../chunk-source.js';
import { type CliffAreaSpec, differences, located, withoutHidden } from '../cliff-areas.js';
import { type ChunkAddress, spacingOf } from '../grid.js';
import { builtInAssets, mainRockOf } from '../layers/cliff-art.js';
import { shapedCliffReach } from '../layers/cliff-ground.js';
import { CLIFF_LAYER, cliffInputs } from '../layers/cliff-inputs.js';
import { inputsAt, type LayerInputs, type Place, regionReadBy } from '../layers/inputs.js';
import type { ArtLibrary, ChunkInputs } from '../layers/layer.js';
import { terrainLayer } from '../layers/terrain-layer.js';
import { despiteDeaths } from '../retry.js';
import { type Edit, EditedChunks } from './edited-chunks.js';
import { type HeightReader, readerOf, withPartReadBy } from './height-reader.js';
import { LayerWorkers, type WorkersOptions } from './layer-workers.js';
import { LiveLayers } from './live-layers.js';
import type { CliffJobInputs, FieldOrder, LiveService, LoadedStyle, OpenedField } from './service.js';

const WORKER: WorkerSource = {
  name: 'chunks',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./chunks.worker.js', import.meta.url), { type: 'module' }),
};

/** One job running and one waiting keeps a worker busy. */
const JOBS_PER_WORKER = 2;
/** Obstructions are found in squares of this many samples, so that chunks are built in between. */
const PAGE_SAMPLES = 512;
/** A larger ground is handed over before its obstructions have been found, which takes many seconds. */
const MOST_SURVEYED_SAMPLES = 2049 ** 2;
/** A chunk's terrain and plants see the shaped ground this many of its spacings beyond it. */
const SHAPED_REACH_SPACINGS = 8;

type LoadedArea = CliffLayout[number] & { readonly art: ArtLibrary };

/** Builds chunks in workers, and says which ones an edit makes out of date. */
export class LiveSource implements ChunkSource {
  heightRange: Vec2 = [0, 0];
  readonly gameLayers: LiveLayers;
  readonly #workers: LayerWorkers<CliffLayout, LiveService>;
  /** For a baked world: the chunks that no longer match their files. */
  edited: EditedChunks | undefined;
  #heights!: HeightReader;
  #art: ArtLibrary = {};
  /** Gives the codes of a window, with a pixel for each sample. */
  #paint: ((window: SampleWindow) => Uint8Array) | undefined;
  /** For a baked world: what it was baked with. */
  #baked: { readonly layout: CliffLayout; readonly art: ArtLibrary } | undefined;
  /** The styles of the current layout, by their settings. */
  #styles = new Map<string, Promise<LoadedStyle>>();

  constructor(options: WorkersOptions) {
    this.#workers = new LayerWorkers<CliffLayout, LiveService>(WORKER, [], options);
    this.gameLayers = new LiveLayers(options);
  }

  /** Must finish before anything else is used. Returns its warnings. */
  async open(order: FieldOrder | { readonly field: HeightField }): Promise<readonly string[]> {
    const { field, heightRange, warnings } =
      'field' in order ? copied(order.field) : await despiteDeaths(() => this.#workers.idlest.call('openField', order));
    this.heightRange = heightRange;
    this.#setHeights(readerOf(field));
    return warnings;
  }

  /** Takes the place of `open` for a baked world. Later layouts lie over the one given here. */
  adopt(heights: HeightReader, layout: CliffLayout, art: ArtLibrary): void {
    this.#setHeights(heights);
    this.#workers.settings = layout;
    this.#art = art;
    this.#baked = { layout, art };
    this.edited = new EditedChunks(heights.field);
  }

  get grid(): HeightField {
    return this.#heights.field;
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

  async loadGround(): Promise<GroundSamples> {
    const field = this.grid;
    const obstructed = new Uint8Array(field.heights.length);
    if (obstructed.length > MOST_SURVEYED_SAMPLES) return { field, obstructed, isUnsurveyed: true };
    await this.findObstructions(wholeWindow(field), (page, mask) => writeWindow(obstructed, field.width, page, mask));
    return { field, obstructed };
  }

  /** Finds what is obstructed in a window, and hands it to `take` a part at a time. */
  async findObstructions(window: SampleWindow, take: (part: SampleWindow, mask: Uint8Array) => void): Promise<void> {
    for (const page of pagesOf(window, PAGE_SAMPLES)) {
      const builtIn = despiteDeaths(() =>
        this.#withInputs(regionAround(this.grid, page), (inputs, transfer) =>
          this.#workers.idlest.call('findObstructions', { ...inputs, window: page }, { transfer }),
        ),
      );
      const masks = await Promise.all([builtIn, ...this.gameLayers.findObstructions(page)]);
      take(
        page,
        masks.reduce((all, mask) => all.map((value, at) => value | mask[at])),
      );
    }
  }

  /** Loads the areas' styles, or takes them from the last call. */
  loadLayout(areas: readonly CliffAreaSpec[]): Promise<LoadedArea[]> {
    const known = this.#styles;
    const styles = new Map<string, Promise<LoadedStyle>>();
    this.#styles = styles;
    const shaping = this.grid.shaping && { ...this.grid.shaping, features: [], lakes: [] };
    const field = { ...this.grid, heights: new Float32Array(0), window: NO_SAMPLES, shaping };
    return Promise.all(
      areas.map(async ({ region, style: spec }) => {
        if (!spec) return { region, style: null, art: {} };
        const key = JSON.stringify([spec, !shaping?.erosion]);
        const load = (): Promise<LoadedStyle> => this.#workers.idlest.call('loadStyle', { spec: located(spec), field });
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
    const layout = withoutHidden(stacked);
    const changed = differences(this.#workers.settings, layout);
    this.#workers.settings = layout;
    // Art that stays keeps its object, so that old and new chunks are still drawn together.
    const named = [this.#baked?.art ?? {}, ...areas.map(({ art }) => art)].flatMap((library) =>
      Object.entries(library),
    );
    this.#art = Object.fromEntries(named.map(([name, art]) => [name, this.#art[name] ?? art]));
    return this.#record(this.editOf(changed, [before, this.#cliffs]));
  }

  /** The heights of a window have changed, and now lie up to `stray` metres from a coarse picture of the source. */
  heightsChanged(window: SampleWindow, stray: number): Edit {
    const dressing = [this.#cliffs, ...this.gameLayers.list.map(({ own }) => own.layer)];
    return this.#record(this.editOf([regionAround(this.grid, window)], [terrainLayer, ...dressing], dressing), stray);
  }

  /** The shaped ground has changed in some regions. Only the chunks over them, and those whose cliffs or layers reach that far, see it. */
  shapingChanged(made: readonly Region[]): Edit {
    const field = this.grid;
    const touches = (address: ChunkAddress): boolean => {
      const chunk = inputsAt(this.#cliffs, field, address) as ChunkInputs<CliffLayout>;
      const reach = Math.max(SHAPED_REACH_SPACINGS * spacingOf(field, address.level), shapedCliffReach(chunk));
      return made.some((region) => overlaps(region, grownBy(chunk.region, reach)));
    };
    const obstructing = this.gameLayers.list.map(({ own }) => own.layer).filter(({ obstruct }) => obstruct);
    return this.#record({ ...this.editOf(made, obstructing), touches });
  }

  /** The streams and lakes of a whole field, as it is now. */
  findDrainage(field: HeightField, land: Land, claims: Claims): Promise<Drainage> {
    return despiteDeaths(async () => {
      const heights = await readerOf(field).read(wholeWindow(field));
      const job = { field: { ...field, heights, shaping: undefined }, land, claims };
      return this.#workers.idlest.call('findDrainage', job, { transfer: [heights.buffer] });
    });
  }

  /** As `heightsChanged` for the paint, which `read` gives. */
  paintChanged(window: SampleWindow, read: (window: SampleWindow) => Uint8Array): Edit {
    this.#paint = read;
    // Masks are stretched over the field, so a pixel lies up to half a cell aside from its sample.
    const region = grownBy(regionAround(this.grid, window), Math.max(...this.grid.cellSize) / 2);
    return this.#record(this.editOf([region], [this.#cliffs]));
  }

  /** A change, in some regions, to what some layers read. */
  editOf(made: readonly Region[], readers: readonly LayerInputs[], obstructing = readers): Edit {
    const field = this.grid;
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

  #setHeights(heights: HeightReader): void {
    this.#heights = heights;
    this.gameLayers.heights = heights;
  }

  /** Runs a job with the heights and the paint that it reads. */
  #withInputs<Result>(
    place: Place,
    start: (inputs: CliffJobInputs, transfer: ArrayBuffer[]) => Promise<Result | undefined>,
  ): Promise<Result> {
    return withPartReadBy(this.#heights, [{ ...CLIFF_LAYER, ...this.#cliffs }], place, (field) => {
      const { width, height, window } = field;
      const inputs = { field, paint: this.#paint && { width, height, window, values: this.#paint(window) } };
      return start(inputs, buffersOf([field.heights, inputs.paint]));
    });
  }

  #buildGround(address: ChunkAddress, signal: AbortSignal): Promise<LoadedChunk> {
    return this.#withInputs(address, async (inputs, transfer) => {
      const assets = builtInAssets(this.#art);
      const chunk = await this.#workers.idlest.call('build', { ...inputs, address }, { signal, transfer });
      return chunk && { ...chunk, layers: chunk.layers.map((layer, index) => ({ ...layer, ...assets[index] })) };
    });
  }

  #record(edit: Edit, stray?: number): Edit {
    this.edited?.add(edit, stray);
    return edit;
  }
}

function copied(field: HeightField): OpenedField {
  const heightRange = checkedRange(field, 'The terrain');
  const [cellX, cellZ] = field.cellSize;
  return { field: { ...field, cellSize: [cellX, cellZ], heights: field.heights.slice() }, heightRange, warnings: [] };
}
