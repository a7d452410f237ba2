import { extentOf } from '../../../assets/terrain/height-field.js';
import { grownBy, intersectionOf, overlaps } from '../../../assets/terrain/regions.js';
import type { Shaping } from '../../../assets/terrain/shaping/shaping.js';
import { SMOOTH_REACH_CELLS } from '../../../assets/terrain/shaping/smooth-source.js';
import {
  copyOverlap,
  heldWindow,
  regionAround,
  type SampleWindow,
  wholeWindow,
  windowIn,
} from '../../../assets/terrain/window.js';
import { Ground, GroundChanged, type GroundPages } from '../../../components/ground.js';
import { SceneryChanged } from '../../../components/probe.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import type { WaterBody } from '../areas.js';
import type { ShapedQueries } from '../shaping/shaped-queries.js';
import { Waters } from '../water/waters.js';
import type { GroundStore, Page } from './ground-store.js';

/** Publishes a world's `Ground`, and keeps what is obstructed in step with its layers and its water. */
export class GroundSync {
  readonly store: GroundStore;
  readonly shaped: ShapedQueries;
  readonly #world: World;
  readonly #waters: Waters;

  constructor(
    world: World,
    store: GroundStore,
    pages: GroundPages | undefined,
    shaped: ShapedQueries,
    bodies: readonly WaterBody[],
  ) {
    this.store = store;
    this.shaped = shaped;
    Object.assign(world.resource(Ground), { detail: shaped.detail, signature: store.signature });
    this.#world = world;
    this.#waters = new Waters(world, store);
    const { field } = store;
    Object.assign(world.resource(Ground), pages ? { pages } : { field, obstructed: store.pages.get(0)?.obstructed });
    this.#waters.update(bodies);
    for (const { page, part } of store.partsOf(wholeWindow(field))) this.#waters.markDeep(page, part);
  }

  setWater(bodies: readonly WaterBody[]): void {
    for (const region of this.#waters.update(bodies)) {
      this.refresh(region);
      this.#world.emit(SceneryChanged, { region: intersectionOf(region, extentOf(this.store.field)) });
    }
  }

  /** The ground is as it always was, so nothing is announced. */
  pageArrived(page: Page): void {
    this.#waters.markDeep(page, heldWindow(page.field));
  }

  /** It differs from the last within some regions. */
  setShaping(shaping: Shaping | undefined, regions: readonly Region[]): void {
    this.shaped.shaping = shaping;
    this.#world.resource(Ground).detail = this.shaped.detail;
    const extent = extentOf(this.store.field);
    for (const region of regions.filter((changed) => overlaps(changed, extent))) {
      this.#world.emit(GroundChanged, { region: intersectionOf(region, extent) });
    }
  }

  heightsChanged(window: SampleWindow): void {
    const { shaping } = this.shaped;
    if (shaping) {
      // Erosion is made from the samples round a cell too.
      const reach = shaping.erosion ? (SMOOTH_REACH_CELLS + 1) * Math.max(...this.store.field.cellSize) : 0;
      this.setShaping(shaping, reach > 0 ? [grownBy(regionAround(this.store.field, window), reach)] : []);
    }
    this.refresh(regionAround(this.store.field, window));
  }

  /** Works out again what is obstructed in a region, and announces it. */
  refresh(changed: Region): void {
    const { field } = this.store;
    const window = windowIn(field, changed);
    if (window.columns === 0) return;
    for (const { page, part } of this.store.partsOf(window)) {
      const blocked = new Uint8Array(part.columns * part.rows);
      copyOverlap(page.blocked, heldWindow(page.field), blocked, part);
      copyOverlap(blocked, part, page.obstructed, heldWindow(page.field));
      this.#waters.markDeep(page, part);
    }
    this.#world.emit(GroundChanged, { region: regionAround(field, window) });
  }

  withdraw(): void {
    this.#waters.update([]);
    Object.assign(this.#world.resource(Ground), {
      field: null,
      obstructed: null,
      pages: null,
      detail: null,
      survey: null,
      signature: null,
    });
    this.#world.emit(GroundChanged, {});
  }
}
