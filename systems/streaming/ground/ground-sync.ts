import { extentOf } from '../../../assets/terrain/height-field.js';
import { intersectionOf } from '../../../assets/terrain/regions.js';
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
import { Waters } from '../water/waters.js';
import type { GroundStore, Page } from './ground-store.js';

/** Publishes a world's `Ground`, and keeps what is obstructed in step with its layers and its water. */
export class GroundSync {
  readonly store: GroundStore;
  readonly #world: World;
  readonly #waters: Waters;

  constructor(world: World, store: GroundStore, pages: GroundPages | undefined, bodies: readonly WaterBody[]) {
    this.store = store;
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

  heightsChanged(window: SampleWindow): void {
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
    Object.assign(this.#world.resource(Ground), { field: null, obstructed: null, pages: null });
    this.#world.emit(GroundChanged, {});
  }
}
