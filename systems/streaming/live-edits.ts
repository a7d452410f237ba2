import { type CliffBrush, paintRules } from '../../assets/cliffs/paint.js';
import type { PaintedMask } from '../../assets/cliffs/patches/masks.js';
import { overlaps, unionOf } from '../../assets/terrain/regions.js';
import { type Brush, sculptField } from '../../assets/terrain/sculpt.js';
import { regionAround, windowIn } from '../../assets/terrain/window.js';
import type { CliffAreaSpec } from '../../assets/world/cliff-areas.js';
import type { Edit, LiveSource } from '../../assets/world/live/live-source.js';
import type { Region } from '../../engine/math/types.js';
import type { ChunkTree } from './chunk-tree.js';
import type { GroundKeeper } from './ground-keeper.js';
import type { Tasks } from './tasks.js';

export interface EditParts {
  readonly source: LiveSource;
  readonly tree: ChunkTree;
  readonly keeper: GroundKeeper;
  readonly tasks: Tasks;
  /** The areas that the source has already. */
  readonly areas: readonly CliffAreaSpec[];
  /** What must finish before the source can take its first edit. */
  readonly prepare?: () => Promise<void>;
}

/** Carries changes of cliff patches, heights and paint to a world's workers, chunks and ground. */
export class LiveEdits {
  readonly #parts: EditParts;
  /** Each tells the source of heights or paint that it has not heard of. */
  readonly #untold: (() => Edit)[] = [];
  /** Where the cliff mask is out of date. */
  readonly #unsurveyed: Region[] = [];
  /** At most one of each kind runs at a time, so a slider that is being dragged skips the values in between. */
  readonly #running = new Set<'layout' | 'survey'>();
  #paint: PaintedMask | undefined;
  #areasKey: string;
  #state: 'unprepared' | 'preparing' | 'ready';

  constructor(parts: EditParts) {
    this.#parts = parts;
    this.#areasKey = JSON.stringify(parts.areas);
    this.#state = parts.prepare ? 'unprepared' : 'ready';
  }

  update(areas: readonly CliffAreaSpec[]): void {
    const key = JSON.stringify(areas);
    if (this.#state === 'unprepared' && (key !== this.#areasKey || this.#untold.length > 0)) this.#prepare();
    if (this.#state !== 'ready') return;
    const { source, keeper } = this.#parts;
    const { field, cliffs } = keeper.ground;
    for (const tell of this.#untold.splice(0)) this.#apply(tell());
    if (key !== this.#areasKey && !this.#running.has('layout')) {
      this.#areasKey = key;
      this.#run('layout', source.loadLayout(areas), (layout) => this.#apply(source.setLayout(layout)));
    }
    const region = this.#running.has('survey') ? undefined : this.#unsurveyed.shift();
    if (region) this.#run('survey', source.findCliffs(windowIn(field, region), cliffs), () => keeper.refresh(region));
  }

  sculpt(region: Region, brush: Brush): void {
    const { source, keeper } = this.#parts;
    const window = sculptField(keeper.ground.field, region, brush);
    if (window.columns === 0) return;
    this.#untold.push(() => source.heightsChanged(window));
    keeper.heightsChanged(regionAround(keeper.ground.field, window));
  }

  paintCliffs(region: Region, brush: CliffBrush): void {
    const { source, keeper } = this.#parts;
    const { field } = keeper.ground;
    this.#paint ??= { width: field.width, height: field.height, values: new Uint8Array(field.heights.length) };
    const paint = this.#paint;
    const window = paintRules(paint, field, region, brush);
    if (window.columns > 0) this.#untold.push(() => source.paintChanged(paint, window));
  }

  /** Whether an edit is waiting for the next update. The work that updates start is among the tasks. */
  get waiting(): boolean {
    return this.#state !== 'preparing' && this.#untold.length > 0;
  }

  #prepare(): void {
    this.#state = 'preparing';
    this.#parts.tasks.start(this.#parts.prepare?.() as Promise<void>, () => {
      this.#state = 'ready';
    });
  }

  #run<Result>(kind: 'layout' | 'survey', work: Promise<Result>, apply: (result: Result) => void): void {
    this.#running.add(kind);
    this.#parts.tasks.start(work, apply, () => this.#running.delete(kind));
  }

  #apply(edit: Edit): void {
    this.#parts.tree.invalidate(edit);
    for (const region of edit.regions) {
      const near = this.#unsurveyed.findIndex((other) => overlaps(region, other));
      if (near < 0) this.#unsurveyed.push(region);
      else this.#unsurveyed[near] = unionOf(region, this.#unsurveyed[near]);
    }
  }
}
