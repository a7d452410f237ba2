import { extentOf } from '../../assets/terrain/height-field.js';
import { intersectionOf } from '../../assets/terrain/regions.js';
import { readWindow, regionAround, windowIn, writeWindow } from '../../assets/terrain/window.js';
import type { WorldGround } from '../../assets/world/chunk-source.js';
import { Ground, GroundChanged } from '../../components/ground.js';
import { SceneryChanged } from '../../components/probe.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import type { WaterBody } from './areas.js';
import { Waters } from './waters.js';

/** Publishes a world's `Ground`, and keeps what is obstructed in step with its layers and its water. */
export class GroundSync {
  readonly ground: WorldGround;
  readonly #world: World;
  readonly #waters: Waters;
  readonly #obstructed: Uint8Array;

  constructor(world: World, ground: WorldGround, bodies: readonly WaterBody[]) {
    this.ground = ground;
    this.#world = world;
    this.#waters = new Waters(world);
    this.#obstructed = ground.obstructed.slice();
    Object.assign(world.resource(Ground), { field: ground.field, obstructed: this.#obstructed });
    this.#waters.update(bodies);
    this.#waters.markDeep(extentOf(ground.field), this.#obstructed);
  }

  setWater(bodies: readonly WaterBody[]): void {
    for (const region of this.#waters.update(bodies)) {
      this.refresh(region);
      this.#world.emit(SceneryChanged, { region: intersectionOf(region, extentOf(this.ground.field)) });
    }
  }

  heightsChanged(region: Region): void {
    this.#waters.groundEdited(region);
    this.refresh(region);
  }

  /** Works out again what is obstructed in a region, and announces it. */
  refresh(changed: Region): void {
    const { field, obstructed } = this.ground;
    const window = windowIn(field, changed);
    if (window.columns === 0) return;
    const region = regionAround(field, window);
    writeWindow(this.#obstructed, field.width, window, readWindow(obstructed, field.width, window));
    this.#waters.markDeep(region, this.#obstructed);
    this.#world.emit(GroundChanged, { region });
  }

  withdraw(): void {
    this.#waters.update([]);
    Object.assign(this.#world.resource(Ground), { field: null, obstructed: null });
    this.#world.emit(GroundChanged, {});
  }
}
