import { extentOf, type HeightField } from '../../../assets/terrain/height-field.js';
import { distanceToExit, raycastField } from '../../../assets/terrain/raycast.js';
import type { SampleWindow } from '../../../assets/terrain/window.js';
import { PAGE_CELLS } from '../../../assets/world/paging.js';
import type { GroundHit } from '../../../assets/world/raycast.js';
import type { GroundGrid, GroundPages } from '../../../components/ground.js';
import { pointAlong, type Ray, type RayHit, raySpanInBox } from '../../../engine/math/ray.js';
import { clamp } from '../../../engine/math/scalar.js';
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
    const { maxX, maxZ } = this.#extent;
    const { layout, pages } = this.#store;
    const [enter, leave] = raySpanInBox(ray, [0, -Infinity, 0], [maxX, Infinity, maxZ]);
    if (enter > leave) return [];
    const { origin, direction } = ray;
    const [sideX, sideZ] = this.grid.cellSize.map((metres) => PAGE_CELLS * metres);
    const [startX, , startZ] = pointAlong(ray, enter);
    let across = clamp(Math.floor(startX / sideX), 0, Math.ceil(maxX / sideX) - 1);
    let down = clamp(Math.floor(startZ / sideZ), 0, Math.ceil(maxZ / sideZ) - 1);
    const stretches: Stretch[] = [];
    for (let from = enter; ; ) {
      const nextX = distanceToExit(origin[0], direction[0], across, sideX);
      const nextZ = distanceToExit(origin[2], direction[2], down, sideZ);
      const to = clamp(Math.min(nextX, nextZ), from, leave);
      const page = layout.pageAt(across * PAGE_CELLS, down * PAGE_CELLS);
      const last = stretches.at(-1);
      if (last && !pages.has(last.page) && !pages.has(page)) last.to = to;
      else stretches.push({ page, from, to });
      if (to >= leave) return stretches;
      if (nextX < nextZ) across += Math.sign(direction[0]);
      else down += Math.sign(direction[2]);
      from = to;
    }
  }
}
