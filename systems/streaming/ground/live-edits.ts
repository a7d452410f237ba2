import { brushOfCodes, type CliffBrush } from '../../../assets/cliffs/paint.js';
import { forEachSample, type GridDiff } from '../../../assets/terrain/edited-grid.js';
import { heightAt } from '../../../assets/terrain/height-field.js';
import { PagedGrid } from '../../../assets/terrain/paged-grid.js';
import { EVERYWHERE, unionOf } from '../../../assets/terrain/regions.js';
import { type Brush, checkedBrush } from '../../../assets/terrain/sculpt.js';
import { changesBetween, isSameErosion, type Shaping } from '../../../assets/terrain/shaping/shaping.js';
import type { TerrainSignature } from '../../../assets/terrain/signature.js';
import { mapWindow, regionAround, type SampleWindow, windowIn } from '../../../assets/terrain/window.js';
import type { CliffAreaSpec } from '../../../assets/world/cliff-areas.js';
import type { Edit } from '../../../assets/world/live/edited-chunks.js';
import type { Region } from '../../../engine/math/types.js';
import type { ChunkTree } from '../chunk-tree.js';
import { editOf, type LayerChange } from '../layer-sync.js';
import { ShapeSync } from '../shaping/shape-sync.js';
import type { Tasks } from '../tasks.js';
import type { GroundStore } from './ground-store.js';
import type { GroundSync } from './ground-sync.js';
import { type ObstructionParts, Obstructions } from './obstructions.js';

export interface EditParts extends ObstructionParts {
  readonly tree: ChunkTree;
  readonly groundSync: GroundSync;
  readonly tasks: Tasks;
  /** The areas that the source has already. */
  readonly areas: readonly CliffAreaSpec[];
  /** What must finish before the source can take its first edit. */
  readonly prepare?: () => Promise<void>;
}

/** How the ground differs from a terrain's source. */
export interface GroundEdits {
  readonly terrain: TerrainSignature;
  readonly heights: GridDiff<Float32Array>;
  readonly paint: GridDiff<Uint8Array>;
}

/** More changes than this at once are taken as one. */
const MOST_REGIONS = 128;
const UNCHANGED: GridDiff<Uint8Array> = { steps: new Int32Array(0), values: new Uint8Array(0) };

/** Carries changes of cliff patches, layers, heights and paint to a world's workers, chunks and ground. */
export class LiveEdits {
  readonly obstructions: Obstructions;
  readonly shapes: ShapeSync;
  readonly #parts: EditParts;
  readonly #store: GroundStore;
  /** Its pages are made as they are painted on, and stay. */
  readonly #paint: PagedGrid<Uint8Array>;
  /** Each tells the source of heights or paint that it has not heard of. */
  readonly #untold: (() => Edit)[] = [];
  /** One layout is loaded at a time, so a slider that is being dragged skips the values in between. */
  #loadingLayout = false;
  #areasKey: string;
  #state: 'unprepared' | 'preparing' | 'ready';

  constructor(parts: EditParts) {
    this.#parts = parts;
    this.#store = parts.groundSync.store;
    this.#paint = new PagedGrid(this.#store.layout, Uint8Array);
    this.obstructions = new Obstructions(parts, this.#store);
    this.#areasKey = this.#keyOf(parts.areas);
    const { world, tasks, source, groundSync } = parts;
    const { field, overview } = this.#store;
    this.shapes = new ShapeSync({
      world,
      tasks,
      queries: groundSync.shaped,
      findDrainage: overview === field ? (land, claims) => source.findDrainage(field, land, claims) : null,
      apply: (shaping) => this.#reshape(shaping),
    });
    // A baked world has no files for the finest chunks of its shaped ground.
    if (field.shaping) this.#untold.push(() => source.shapingChanged([]));
    this.#state = parts.prepare ? 'unprepared' : 'ready';
  }

  /** Of the terrain before any edit. */
  get signature(): TerrainSignature {
    return this.#store.signature;
  }

  update(areas: readonly CliffAreaSpec[]): void {
    const key = this.#keyOf(areas);
    if (this.#state === 'unprepared' && (key !== this.#areasKey || this.#untold.length > 0)) this.#prepare();
    if (this.#state !== 'ready') return;
    const { source, groundSync, tasks } = this.#parts;
    for (const tell of this.#untold.splice(0)) this.#apply(tell());
    if (key !== this.#areasKey && !this.#loadingLayout) {
      this.#areasKey = key;
      this.#loadingLayout = true;
      const always = (): void => {
        this.#loadingLayout = false;
      };
      tasks.start(source.loadLayout(areas), (layout) => this.#apply(source.setLayout(layout)), always);
    }
    this.obstructions.update(tasks, (region) => groundSync.refresh(region));
  }

  layersChanged(change: LayerChange): void {
    this.#untold.push(() => editOf(this.#parts.source, change));
  }

  /** The region must have loaded. A brush that throws changes nothing. */
  sculpt(region: Region, brush: Brush): void {
    const { field, heights } = this.#store;
    const window = windowIn(field, region);
    const checked = checkedBrush(brush);
    let stray = 0;
    const values = mapWindow(heights.read(window), field, window, (old, x, z) => {
      const height = checked(old, x, z);
      if (!Object.is(height, old)) stray = Math.max(stray, this.#strayOf(height, x, z));
      return height;
    });
    heights.write(window, values);
    this.#heightsChanged(window, stray);
  }

  paintCliffs(region: Region, brush: CliffBrush): void {
    const { field, layout } = this.#store;
    const window = windowIn(field, region);
    const codes = mapWindow(this.#paint.read(window), field, window, brushOfCodes(brush));
    this.#addPaintPages(layout.touching(window));
    this.#paint.write(window, codes);
    this.#paintChanged(window);
  }

  /** Undefined if the ground is as its source has it. */
  edits(): GroundEdits | undefined {
    const edits = { terrain: this.signature, heights: this.#store.heights.diff(), paint: this.#paint.diff() };
    return edits.heights.steps.length + edits.paint.steps.length > 0 ? edits : undefined;
  }

  /** Gives the ground these edits, and undoes all others. */
  restore(edits: GroundEdits | undefined): void {
    const { heights = UNCHANGED, paint = UNCHANGED } = edits ?? {};
    const { width, cellSize } = this.#store.field;
    this.#addPaintPages(this.#paint.pagesOf(paint));
    for (const window of this.#paint.restore(paint)) this.#paintChanged(window);
    let stray = 0;
    forEachSample(heights, (index, height) => {
      stray = Math.max(
        stray,
        this.#strayOf(height, (index % width) * cellSize[0], Math.floor(index / width) * cellSize[1]),
      );
    });
    for (const window of this.#store.heights.restore(heights)) this.#heightsChanged(window, stray);
  }

  /** Whether an edit is waiting for the next update. The work that updates start is among the tasks. */
  get waiting(): boolean {
    return this.#state !== 'preparing' && this.#untold.length > 0;
  }

  /** Erosion decides the size of the cliffs. */
  #keyOf(areas: readonly CliffAreaSpec[]): string {
    return JSON.stringify([areas, areas.length > 0 && !this.#store.field.shaping?.erosion]);
  }

  #reshape(shaping: Shaping | undefined): void {
    const { source, groundSync } = this.#parts;
    const before = this.#store.field.shaping;
    const changed = isSameErosion(before, shaping) ? changesBetween(before, shaping) : [EVERYWHERE];
    const regions = changed.length > MOST_REGIONS ? [changed.reduce(unionOf)] : changed;
    if (regions.length > 0) this.#untold.push(() => source.shapingChanged(regions));
    groundSync.setShaping(shaping, regions);
  }

  /** How far a height lies from what a paged world's widest chunks show, which are never built again. */
  #strayOf(height: number, x: number, z: number): number {
    const { overview, field } = this.#store;
    return overview === field ? 0 : Math.abs(height - (heightAt(overview, x, z) || 0)) || 0;
  }

  #addPaintPages(pages: readonly number[]): void {
    for (const page of pages.filter((number) => !this.#paint.has(number))) {
      const { columns, rows } = this.#store.layout.windowOf(page);
      this.#paint.add(page, new Uint8Array(columns * rows));
    }
  }

  #heightsChanged(window: SampleWindow, stray: number): void {
    const { source, groundSync } = this.#parts;
    if (window.columns === 0) return;
    this.#untold.push(() => source.heightsChanged(window, stray));
    this.shapes.sculpted(regionAround(this.#store.field, window));
    groundSync.heightsChanged(window);
  }

  #paintChanged(window: SampleWindow): void {
    const read = (part: SampleWindow): Uint8Array => this.#paint.read(part);
    if (window.columns > 0) this.#untold.push(() => this.#parts.source.paintChanged(window, read));
  }

  #prepare(): void {
    this.#state = 'preparing';
    this.#parts.tasks.start(this.#parts.prepare?.() as Promise<void>, () => {
      this.#state = 'ready';
    });
  }

  #apply(edit: Edit): void {
    this.#parts.tree.invalidate(edit);
    for (const region of edit.regions) this.obstructions.invalidate(region);
  }
}
