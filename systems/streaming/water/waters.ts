import { openWaterMaterial } from '../../../assets/materials/water.js';
import { WADING_METRES } from '../../../assets/materials/water-defaults.js';
import { extentOf, indexOf } from '../../../assets/terrain/height-field.js';
import { intersectionOf } from '../../../assets/terrain/regions.js';
import { layWaterGrid, waterGrid } from '../../../assets/terrain/water-mesh.js';
import { overlapOf, type SampleWindow, windowIn } from '../../../assets/terrain/window.js';
import { drawnCameras } from '../../../components/camera.js';
import { GroundPart } from '../../../components/ground.js';
import { Mesh } from '../../../components/mesh.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import type { EntityHandle } from '../../../engine/ecs/handle.js';
import { Still } from '../../../engine/ecs/still.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { WaterBody } from '../areas.js';
import type { GroundStore, Page } from '../ground/ground-store.js';

/** A sea's box grows by such steps to hold the cameras. */
const BOX_STEP_METRES = 256;
/** A box with no height could not be a transform. */
const THINNEST_BOX_METRES = 0.01;

interface Surface {
  readonly body: WaterBody;
  /** What it was spawned from. */
  readonly look: string;
  /** Null where the body lies off the map. */
  readonly entity: EntityHandle | null;
}

const matrix = new Float64Array(16);
const shapeOf = ({ region, level }: WaterBody): string => JSON.stringify([region, level]);

/** Keeps a mesh for each `Water`. */
export class Waters {
  readonly #world: World;
  readonly #store: GroundStore;
  #surfaces = new Map<string, Surface>();

  constructor(world: World, store: GroundStore) {
    this.#world = world;
    this.#store = store;
  }

  /** Returns the regions in which water has come, gone or moved. */
  update(bodies: readonly WaterBody[]): Region[] {
    const changed: Region[] = [];
    const kept = new Map<string, Surface>();
    for (const body of bodies) {
      const shape = shapeOf(body);
      if (kept.has(shape)) continue;
      const known = this.#surfaces.get(shape);
      if (!known) changed.push(body.region);
      const look = JSON.stringify(body);
      const surface = known?.look === look ? known : { body, look, entity: this.#spawn(body) };
      if (body.sea) this.#followCameras(surface);
      kept.set(shape, surface);
    }
    for (const [shape, surface] of this.#surfaces) {
      if (!kept.has(shape)) changed.push(surface.body.region);
      if (kept.get(shape) !== surface && surface.entity) this.#world.despawn(surface.entity);
    }
    this.#surfaces = kept;
    return changed;
  }

  /** Obstructs the samples of a part of a page that lie under deep water. */
  markDeep({ field, obstructed }: Page, part: SampleWindow): void {
    for (const { body } of this.#surfaces.values()) {
      const { column, row, columns, rows } = overlapOf(windowIn(this.#store.field, body.region), part);
      const deep = body.level - WADING_METRES;
      for (let line = row; line < row + rows; line++) {
        const start = indexOf(field, column, line);
        for (let at = start; at < start + columns; at++) if (field.heights[at] < deep) obstructed[at] = 1;
      }
    }
  }

  /** A box as wide as a sea would stretch the shadows over it. One that holds the cameras is never culled either. */
  #boxOf({ region, level, sea }: WaterBody): { position: Vec3; scale: Vec3 } {
    const extent = extentOf(this.#store.field);
    const { minX, minZ, maxX, maxZ } = sea ? extent : intersectionOf(region, extent);
    const low = [minX, level, minZ];
    const high = [maxX, level + THINNEST_BOX_METRES, maxZ];
    for (const camera of sea ? drawnCameras(this.#world) : []) {
      worldMatrixOf(this.#world, camera, matrix);
      for (let axis = 0; axis < 3; axis++) {
        const steps = Math.round(matrix[12 + axis] / BOX_STEP_METRES);
        low[axis] = Math.min(low[axis], (steps - 1) * BOX_STEP_METRES);
        high[axis] = Math.max(high[axis], (steps + 1) * BOX_STEP_METRES);
      }
    }
    return { position: [low[0], low[1], low[2]], scale: [high[0] - low[0], high[1] - low[1], high[2] - low[2]] };
  }

  #followCameras({ body, entity }: Surface): void {
    if (!entity?.alive || !this.#world.has(entity, Transform)) return;
    const box = this.#boxOf(body);
    const { position, scale } = this.#world.get(entity, Transform);
    if (`${box.position} ${box.scale}` !== `${position} ${scale}`) this.#world.set(entity, Transform, box);
  }

  #spawn(body: WaterBody): EntityHandle | null {
    const { level, waves, bearing, sea } = body;
    const region = sea ? body.region : intersectionOf(body.region, extentOf(this.#store.field));
    if (!(region.minX < region.maxX && region.minZ < region.maxZ)) return null;
    const material = { ...openWaterMaterial(body, body), vertex: layWaterGrid(region, level, waves, bearing) };
    const entity = this.#world.spawn(
      Transform(this.#boxOf(body)),
      Mesh({ geometry: waterGrid(waves > 0), material, castShadow: false }),
      GroundPart(),
      Still(),
    );
    return this.#world.handle(entity);
  }
}
