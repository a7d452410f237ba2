import { waterMaterial } from '../../../assets/materials/index.js';
import { extentOf, heightAt, indexOf } from '../../../assets/terrain/height-field.js';
import { intersectionOf } from '../../../assets/terrain/regions.js';
import { meshWater, type WaterBed } from '../../../assets/terrain/water-mesh.js';
import { heightRangeIn, overlapOf, type SampleWindow, windowIn } from '../../../assets/terrain/window.js';
import { GroundPart } from '../../../components/ground.js';
import { Mesh } from '../../../components/mesh.js';
import { Transform } from '../../../components/transform.js';
import type { EntityHandle } from '../../../engine/ecs/handle.js';
import { Still } from '../../../engine/ecs/still.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import type { WaterBody } from '../areas.js';
import type { GroundStore, Page } from './ground-store.js';

/** Water deeper than this obstructs the ground. */
const WADING_METRES = 0.5;

/** Meshing a whole lake takes longer than a frame, so during a stroke of edits it is done once in this many updates. */
const UPDATES_A_MESH = 30;

/** In a paged world, water that is wider than this many cells has too coarse a mesh to gain from a page. */
const MAX_DETAILED_CELLS = 2048;
/** Narrower water is taken to be at least this deep over a page that has not loaded. Dry land hides it. */
const UNKNOWN_DEPTH_METRES = 2;

interface Surface {
  body: WaterBody;
  /** Null where the body lies off the map. */
  readonly entity: EntityHandle | null;
  /** Whether ground under it has been edited since it was meshed. */
  stale: boolean;
}

const shapeOf = ({ region, level }: WaterBody): string => JSON.stringify([region, level]);
const lookOf = ({ color, ripples }: WaterBody): string => JSON.stringify([color, ripples]);

/** Keeps a mesh over the ground for each `Water`. */
export class Waters {
  readonly #world: World;
  readonly #store: GroundStore;
  #surfaces = new Map<string, Surface>();
  #edited = false;
  /** How many updates in a row have followed an edit. */
  #editedUpdates = 0;

  constructor(world: World, store: GroundStore) {
    this.#world = world;
    this.#store = store;
  }

  /** Returns the regions in which water has come, gone or moved. */
  update(bodies: readonly WaterBody[]): Region[] {
    const changed: Region[] = [];
    const kept = new Map<string, Surface>();
    const mayMesh = !this.#edited || this.#editedUpdates % UPDATES_A_MESH === 0;
    this.#editedUpdates = this.#edited ? this.#editedUpdates + 1 : 0;
    this.#edited = false;
    for (const body of bodies) {
      const shape = shapeOf(body);
      if (kept.has(shape)) continue;
      const known = this.#surfaces.get(shape);
      if (!known) changed.push(body.region);
      kept.set(shape, known && !(known.stale && mayMesh) ? this.#restyle(known, body) : this.#spawn(body));
    }
    for (const [shape, surface] of this.#surfaces) {
      if (!kept.has(shape)) changed.push(surface.body.region);
      if (kept.get(shape) !== surface && surface.entity) this.#world.despawn(surface.entity);
    }
    this.#surfaces = kept;
    return changed;
  }

  /** Land that has risen clear of the water hides it, and needs no new mesh. */
  groundEdited(window: SampleWindow): void {
    this.#edited = true;
    for (const surface of this.#surfaces.values()) {
      const parts = this.#store.partsOf(this.#under(surface.body, window));
      surface.stale ||= parts.some(({ page, part }) => heightRangeIn(page.field, part)[0] < surface.body.level);
    }
  }

  pageArrived(window: SampleWindow): void {
    for (const surface of this.#surfaces.values()) {
      if (!this.#isDetailed(surface.body) || this.#under(surface.body, window).columns === 0) continue;
      surface.stale = true;
      this.#edited = true;
    }
  }

  /** Obstructs the samples of a part of a page that lie under deep water. */
  markDeep({ field, obstructed }: Page, part: SampleWindow): void {
    for (const { body } of this.#surfaces.values()) {
      const { column, row, columns, rows } = this.#under(body, part);
      const deep = body.level - WADING_METRES;
      for (let line = row; line < row + rows; line++) {
        const start = indexOf(field, column, line);
        for (let at = start; at < start + columns; at++) if (field.heights[at] < deep) obstructed[at] = 1;
      }
    }
  }

  #under({ region }: WaterBody, window: SampleWindow): SampleWindow {
    return overlapOf(windowIn(this.#store.field, region), window);
  }

  #isDetailed({ region }: WaterBody): boolean {
    const { columns, rows } = windowIn(this.#store.field, region);
    return Math.max(columns, rows) <= MAX_DETAILED_CELLS;
  }

  #bedOf(body: WaterBody): WaterBed {
    const { field, layout, pages, overview } = this.#store;
    const highest = this.#isDetailed(body) ? body.level - UNKNOWN_DEPTH_METRES : Infinity;
    const { maxX, maxZ } = extentOf(overview);
    return {
      grid: field,
      heightAt(x, z) {
        const page = pages.get(layout.pageAt(x / field.cellSize[0], z / field.cellSize[1]));
        if (page) return heightAt(page.field, x, z);
        return Math.min(highest, heightAt(overview, Math.min(x, maxX), Math.min(z, maxZ)));
      },
    };
  }

  #restyle(surface: Surface, body: WaterBody): Surface {
    if (lookOf(body) !== lookOf(surface.body) && surface.entity?.alive) {
      this.#world.set(surface.entity, Mesh, { material: waterMaterial({ color: body.color, ripples: body.ripples }) });
    }
    surface.body = body;
    return surface;
  }

  #spawn(body: WaterBody): Surface {
    const { level, color, ripples } = body;
    const region = intersectionOf(body.region, extentOf(this.#store.field));
    const geometry =
      region.minX < region.maxX && region.minZ < region.maxZ && meshWater(this.#bedOf(body), region, level);
    if (!geometry || geometry.indices.length === 0) return { body, entity: null, stale: false };
    const entity = this.#world.spawn(
      Transform({ position: [region.minX, level, region.minZ] }),
      Mesh({ geometry, material: waterMaterial({ color, ripples }), castShadow: false }),
      GroundPart(),
      Still(),
    );
    return { body, entity: this.#world.handle(entity), stale: false };
  }
}
