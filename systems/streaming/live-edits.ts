import { type CliffBrush, paintRules } from '../../assets/cliffs/paint.js';
import type { PaintedMask } from '../../assets/cliffs/patches/masks.js';
import { EditedGrid, type GridDiff } from '../../assets/terrain/edited-grid.js';
import { overlaps, unionOf } from '../../assets/terrain/regions.js';
import { type Brush, sculptField } from '../../assets/terrain/sculpt.js';
import { signatureOf, type TerrainSignature } from '../../assets/terrain/signature.js';
import { regionAround, type SampleWindow, windowIn } from '../../assets/terrain/window.js';
import type { CliffAreaSpec } from '../../assets/world/cliff-areas.js';
import type { Edit, LiveSource } from '../../assets/world/live/live-source.js';
import type { Region } from '../../engine/math/types.js';
import type { ChunkTree } from './chunk-tree.js';
import type { GroundSync } from './ground-sync.js';
import { editOf, type LayerChange } from './layer-sync.js';
import type { Tasks } from './tasks.js';

export interface EditParts {
  readonly source: LiveSource;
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

interface Paint {
  readonly mask: PaintedMask;
  readonly grid: EditedGrid<Uint8Array>;
}

const UNCHANGED: GridDiff<Uint8Array> = { steps: new Int32Array(0), values: new Uint8Array(0) };

/** Carries changes of cliff patches, layers, heights and paint to a world's workers, chunks and ground. */
export class LiveEdits {
  /** Of the terrain before any edit. */
  readonly signature: TerrainSignature;
  readonly #parts: EditParts;
  readonly #heights: EditedGrid<Float32Array>;
  /** Each tells the source of heights or paint that it has not heard of. */
  readonly #untold: (() => Edit)[] = [];
  /** Where the mask of obstructions is out of date. */
  readonly #staleObstructions: Region[] = [];
  /** At most one of each kind runs at a time, so a slider that is being dragged skips the values in between. */
  readonly #running = new Set<'layout' | 'obstructions'>();
  #paint: Paint | undefined;
  #areasKey: string;
  #state: 'unprepared' | 'preparing' | 'ready';

  constructor(parts: EditParts) {
    const { field } = parts.groundSync.ground;
    this.signature = signatureOf(field);
    this.#parts = parts;
    this.#heights = new EditedGrid(field.heights, field.width);
    this.#areasKey = JSON.stringify(parts.areas);
    this.#state = parts.prepare ? 'unprepared' : 'ready';
  }

  update(areas: readonly CliffAreaSpec[]): void {
    const key = JSON.stringify(areas);
    if (this.#state === 'unprepared' && (key !== this.#areasKey || this.#untold.length > 0)) this.#prepare();
    if (this.#state !== 'ready') return;
    const { source, groundSync } = this.#parts;
    const { field, obstructed } = groundSync.ground;
    for (const tell of this.#untold.splice(0)) this.#apply(tell());
    if (key !== this.#areasKey && !this.#running.has('layout')) {
      this.#areasKey = key;
      this.#run('layout', source.loadLayout(areas), (layout) => this.#apply(source.setLayout(layout)));
    }
    const region = this.#running.has('obstructions') ? undefined : this.#staleObstructions.shift();
    if (region)
      this.#run('obstructions', source.findObstructions(windowIn(field, region), obstructed), () =>
        groundSync.refresh(region),
      );
  }

  layersChanged(change: LayerChange): void {
    this.#untold.push(() => editOf(this.#parts.source, change));
  }

  sculpt(region: Region, brush: Brush): void {
    const { field } = this.#parts.groundSync.ground;
    this.#heights.willEdit(windowIn(field, region));
    this.#heightsChanged(sculptField(field, region, brush));
  }

  paintCliffs(region: Region, brush: CliffBrush): void {
    const { field } = this.#parts.groundSync.ground;
    const { mask, grid } = this.#paintLayer();
    grid.willEdit(windowIn(field, region));
    this.#paintChanged(paintRules(mask, field, region, brush));
  }

  /** Undefined if the ground is as its source has it. */
  edits(): GroundEdits | undefined {
    const edits = {
      terrain: this.signature,
      heights: this.#heights.diff(),
      paint: this.#paint?.grid.diff() ?? UNCHANGED,
    };
    return edits.heights.steps.length + edits.paint.steps.length > 0 ? edits : undefined;
  }

  /** Gives the ground these edits, and undoes all others. */
  restore(edits: GroundEdits | undefined): void {
    const { heights = UNCHANGED, paint = UNCHANGED } = edits ?? {};
    if (this.#paint || paint.steps.length > 0) {
      for (const window of this.#paintLayer().grid.restore(paint)) this.#paintChanged(window);
    }
    for (const window of this.#heights.restore(heights)) this.#heightsChanged(window);
  }

  /** Whether an edit is waiting for the next update. The work that updates start is among the tasks. */
  get waiting(): boolean {
    return this.#state !== 'preparing' && this.#untold.length > 0;
  }

  #paintLayer(): Paint {
    if (this.#paint) return this.#paint;
    const { width, height } = this.#parts.groundSync.ground.field;
    const values = new Uint8Array(width * height);
    this.#paint = { mask: { width, height, values }, grid: new EditedGrid(values, width) };
    return this.#paint;
  }

  #heightsChanged(window: SampleWindow): void {
    const { source, groundSync } = this.#parts;
    if (window.columns === 0) return;
    this.#untold.push(() => source.heightsChanged(window));
    groundSync.heightsChanged(regionAround(groundSync.ground.field, window));
  }

  #paintChanged(window: SampleWindow): void {
    if (window.columns > 0) this.#untold.push(() => this.#parts.source.paintChanged(this.#paintLayer().mask, window));
  }

  #prepare(): void {
    this.#state = 'preparing';
    this.#parts.tasks.start(this.#parts.prepare?.() as Promise<void>, () => {
      this.#state = 'ready';
    });
  }

  #run<Result>(kind: 'layout' | 'obstructions', work: Promise<Result>, apply: (result: Result) => void): void {
    this.#running.add(kind);
    this.#parts.tasks.start(work, apply, () => this.#running.delete(kind));
  }

  #apply(edit: Edit): void {
    this.#parts.tree.invalidate(edit);
    for (const region of edit.regions) {
      const near = this.#staleObstructions.findIndex((other) => overlaps(region, other));
      if (near < 0) this.#staleObstructions.push(region);
      else this.#staleObstructions[near] = unionOf(region, this.#staleObstructions[near]);
    }
  }
}
