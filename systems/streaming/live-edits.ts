import { overlaps, unionOf } from '../../assets/terrain/regions.js';
import { regionAround, windowIn, writeWindow } from '../../assets/terrain/window.js';
import type { CliffArea } from '../../assets/world/cliff-areas.js';
import type { Edit, LiveSource } from '../../assets/world/live/live-source.js';
import { ScarpError } from '../../engine/errors.js';
import type { Region } from '../../engine/math/types.js';
import type { ChunkTree } from './chunk-tree.js';
import type { GroundKeeper } from './ground-keeper.js';
import type { Tasks } from './tasks.js';

/** Gives a sample's new height from its old one and its place. NaN makes a hole. */
export type Brush = (height: number, x: number, z: number) => number;

/** Carries changes of cliff patches and heights to a live world's workers, chunks and ground. */
export class LiveEdits {
  readonly #source: LiveSource;
  readonly #tree: ChunkTree;
  readonly #tasks: Tasks;
  /** Where the cliff mask is out of date. */
  readonly #unsurveyed: Region[] = [];
  #areasKey: string;
  #loadingLayout = false;
  #surveying = false;

  constructor(source: LiveSource, tree: ChunkTree, tasks: Tasks, areas: readonly CliffArea[]) {
    this.#source = source;
    this.#tree = tree;
    this.#tasks = tasks;
    this.#areasKey = JSON.stringify(areas);
  }

  get busy(): boolean {
    return this.#loadingLayout || this.#surveying || this.#unsurveyed.length > 0;
  }

  /** One layout loads at a time, so a slider that is being dragged skips the values in between. */
  setAreas(areas: readonly CliffArea[]): void {
    const key = JSON.stringify(areas);
    if (this.#loadingLayout || key === this.#areasKey) return;
    this.#areasKey = key;
    this.#loadingLayout = true;
    this.#tasks.start(
      this.#source.loadLayout(areas),
      (layout) => this.#apply(this.#source.setLayout(layout)),
      () => {
        this.#loadingLayout = false;
      },
    );
  }

  /** A brush that throws, or gives something other than a height, changes nothing. */
  sculpt(keeper: GroundKeeper, region: Region, brush: Brush): void {
    const { field } = keeper.ground;
    const window = windowIn(field, region);
    if (window.columns === 0) return;
    const heights = Float32Array.from({ length: window.columns * window.rows }, (_, at) => {
      const column = window.column + (at % window.columns);
      const row = window.row + Math.floor(at / window.columns);
      const height = brush(
        field.heights[row * field.width + column],
        column * field.cellSize[0],
        row * field.cellSize[1],
      );
      if (typeof height === 'number' && Math.abs(Math.fround(height)) !== Infinity) return height;
      throw new ScarpError('bad-usage', `A brush must return a finite height, or NaN for a hole, not ${height}.`);
    });
    writeWindow(field.heights, field.width, window, heights);
    const changed = regionAround(field, window);
    this.#apply(this.#source.heightsChanged(window, changed));
    keeper.heightsChanged(changed);
  }

  /** Starts to find the cliffs of the next region that edits have touched. */
  survey(keeper: GroundKeeper): void {
    const region = this.#surveying ? undefined : this.#unsurveyed.shift();
    if (!region) return;
    const { field, cliffs } = keeper.ground;
    this.#surveying = true;
    this.#tasks.start(
      this.#source.findCliffs(windowIn(field, region), cliffs),
      () => keeper.refresh(region),
      () => {
        this.#surveying = false;
      },
    );
  }

  #apply({ regions, touches }: Edit): void {
    this.#tree.invalidate((node) => touches(node.address));
    for (const region of regions) {
      const near = this.#unsurveyed.findIndex((other) => overlaps(region, other));
      if (near < 0) this.#unsurveyed.push(region);
      else this.#unsurveyed[near] = unionOf(region, this.#unsurveyed[near]);
    }
  }
}
