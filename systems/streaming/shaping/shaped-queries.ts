import { WADING_METRES } from '../../../assets/materials/water-defaults.js';
import { type HeightField, sampleAt } from '../../../assets/terrain/height-field.js';
import { holds } from '../../../assets/terrain/regions.js';
import type { Site } from '../../../assets/terrain/shaping/lay-out.js';
import { raycastShaped } from '../../../assets/terrain/shaping/raycast-shaped.js';
import { ShapedGround } from '../../../assets/terrain/shaping/shaped-ground.js';
import { halved, halvingsOf, POINT, type Shaping } from '../../../assets/terrain/shaping/shaping.js';
import { SMOOTH_REACH_CELLS, type SourceAt } from '../../../assets/terrain/shaping/smooth-source.js';
import type { SampleWindow } from '../../../assets/terrain/window.js';
import type { GroundDetail, GroundGrid } from '../../../components/ground.js';
import type { Ray, RayHit } from '../../../engine/math/ray.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { GroundStore } from '../ground/ground-store.js';
import type { Pager } from '../ground/pager.js';

/** Answers the queries of `Ground` where it is shaped, in a paged world too. */
export class ShapedQueries implements GroundDetail {
  readonly grid: GroundGrid;
  /** Counts the samples that were read from a page that is not in memory. */
  misses = 0;
  waters: Site['waters'] = [];
  readonly #store: GroundStore;
  readonly #pager: Pager | undefined;
  #ground: ShapedGround | undefined;

  constructor(store: GroundStore, pager: Pager | undefined) {
    this.#store = store;
    this.#pager = pager;
    this.grid = halved(store.field, halvingsOf(store.field));
  }

  get source(): HeightField {
    return this.#store.field;
  }

  get shaping(): Shaping | undefined {
    return this.source.shaping;
  }

  /** Whoever reads the source finds it there. Set it again after the heights have changed, so that nothing old is remembered. */
  set shaping(shaping: Shaping | undefined) {
    Object.assign(this.source, { shaping: shaping && { ...shaping } });
    this.#ground = undefined;
  }

  /** Itself, unless the source says all that there is to say. */
  get detail(): GroundDetail | null {
    const { shaping } = this;
    return shaping && (shaping.erosion || shaping.features.length + shaping.lakes.length > 0) ? this : null;
  }

  readonly sourceAt: SourceAt = (column, row) => {
    const { field, layout } = this.#store;
    if (!this.#pager) return sampleAt(field, column, row);
    const page = this.#pager.use(layout.pageAt(column, row));
    if (!page) this.misses++;
    return page ? sampleAt(page.field, column, row) : Number.NaN;
  };

  heightAt(x: number, z: number): number {
    return this.#isKnownAt(x, z) ? this.#shaped.heightAt(x, z) : Number.NaN;
  }

  normalAt(x: number, z: number): Vec3 | null {
    return this.#isKnownAt(x, z) ? this.#shaped.normalAt(x, z) : null;
  }

  raycast(ray: Required<Ray>): RayHit | null {
    const { pages } = this.#store;
    const isInMemory = (column: number, row: number): boolean =>
      this.#pagesRound(column, row).every((page) => pages.has(page));
    return raycastShaped(this.#shaped, ray, this.#pager && isInMemory);
  }

  read(window: SampleWindow): Float32Array {
    return this.#shaped.read(window).heights;
  }

  isObstructed(x: number, z: number): boolean | undefined {
    const { features } = this.#shaped;
    const isOn = (features.nearest(x, z)?.beyond ?? 1) <= 0;
    const river = features.nearest(x, z, 'river');
    let level = Math.max(river && river.beyond < 0 ? river.read(POINT.y) : -Infinity, this.#shaped.lakeLevelAt(x, z));
    if (!isOn && level === -Infinity) return undefined;
    for (const water of this.waters) if (holds(water.region, x, z)) level = Math.max(level, water.level);
    return !(level - this.heightAt(x, z) <= WADING_METRES) || (isOn ? false : undefined);
  }

  get #shaped(): ShapedGround {
    this.#ground ??= new ShapedGround(this.source, this.sourceAt, this.shaping as Shaping);
    return this.#ground;
  }

  #isKnownAt(x: number, z: number): boolean {
    const pager = this.#pager;
    if (!pager) return true;
    const { width, height, cellSize } = this.source;
    const [column, row] = [x / cellSize[0], z / cellSize[1]];
    if (!(column >= 0 && row >= 0 && column <= width - 1 && row <= height - 1)) return false;
    return this.#pagesRound(Math.floor(column), Math.floor(row)).reduce((all, page) => !!pager.use(page) && all, true);
  }

  /** Those that a cell's shape is read from. A sample on its far edge is worked out in the next. */
  #pagesRound(column: number, row: number): number[] {
    const side = 2 * SMOOTH_REACH_CELLS + 3;
    return this.#store.layout.touching({
      column: column - SMOOTH_REACH_CELLS,
      row: row - SMOOTH_REACH_CELLS,
      columns: side,
      rows: side,
    });
  }
}
