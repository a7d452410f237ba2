import { extentOf, type HeightField } from '../../../assets/terrain/height-field.js';
import { raycastField } from '../../../assets/terrain/raycast.js';
import type { SampleWindow } from '../../../assets/terrain/window.js';
import { pagesAlong } from '../../../assets/world/paging.js';
import type { GroundHit } from '../../../assets/world/raycast.js';
import type { GroundGrid, GroundPages } from '../../../components/ground.js';
import { pointAlong, type Ray, type RayHit } from '../../../engine/math/ray.js';
import type { Region } from '../../../engine/math/types.js';
import type { GroundStore, Page } from './ground-store.js';
import type { Pager } from './pager.js';

/** A length of a ray: over one page that is in memory, or over any number that are not. */
interface Stretch {
  readonly page: number;
  readonly from: number;
  to: number;
}

/** Answers the queries of `Ground` in a paged world. */
export class PagedGround implements GroundPages {
  readonly grid: GroundGrid;
  readonly overview: HeightField;
  readonly #extent: Region;
  readonly #store: GroundStore;
  readonly #pager: Pager;
  readonly #raycastDrawn: (ray: Required<Ray>) => RayHit | null | undefined;

  /** `raycastDrawn` hits the terrain of the chunks, and gives undefined while none is drawn. */
  constructor(store: GroundStore, pager: Pager, raycastDrawn: (ray: Required<Ray>) => RayHit | null | undefined) {
    const { width, height, cellSize, heightStep } = store.field;
    this.grid = { width, height, cellSize, heightStep };
    this.overview = store.overview;
    this.#extent = extentOf(this.grid);
    this.#store = store;
    this.#pager = pager;
    this.#raycastDrawn = raycastDrawn;
  }

  pageAt(x: number, z: number): Page | undefined {
    if (!(x >= 0 && z >= 0 && x <= this.#extent.maxX && z <= this.#extent.maxZ)) return undefined;
    const { cellSize } = this.grid;
    return this.#pager.use(this.#store.layout.pageAt(x / cellSize[0], z / cellSize[1]));
  }

  pagesIn(window: SampleWindow): Page[] | undefined {
    return this.#pager.useAll(window);
  }

  /** It asks only for the first page that it lacks, and for the one that it hits. */
  raycast(ray: Required<Ray>): GroundHit | null {
    let asked = false;
    for (const { page, from, to } of this.#stretchesOf(ray)) {
      const field = this.#store.pages.get(page)?.field;
      if (field || !asked) this.#pager.use(page);
      asked ||= !field;
      const hit = field ? raycastField(field, ray) : this.#estimate(ray, from, to);
      if (hit) return { ...hit, surface: 'terrain' };
    }
    return null;
  }

  #estimate(ray: Required<Ray>, from: number, to: number): Omit<GroundHit, 'surface'> | null {
    const part = { ...ray, origin: pointAlong(ray, from), maxDistance: to - from };
    const drawn = this.#raycastDrawn(part);
    const hit = drawn === undefined ? raycastField(this.overview, part) : drawn;
    if (!hit) return null;
    this.pageAt(hit.point[0], hit.point[2]);
    return { ...hit, distance: from + hit.distance, approximate: true };
  }

  #stretchesOf(ray: Required<Ray>): Stretch[] {
    const { layout, pages } = this.#store;
    const stretches: Stretch[] = [];
    for (const { column, row, from, to } of pagesAlong(this.grid, ray)) {
      const page = layout.pageAt(column, row);
      const last = stretches.at(-1);
      if (last && !pages.has(last.page) && !pages.has(page)) last.to = to;
      else stretches.push({ page, from, to });
    }
    return stretches;
  }
}
