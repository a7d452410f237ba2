import { waterMaterial } from '../../assets/materials/index.js';
import { intersectionOf, overlaps } from '../../assets/terrain/regions.js';
import { meshWater, type WaterBed } from '../../assets/terrain/water-mesh.js';
import { Ground, type GroundGrid, GroundPart, type GroundPatch, type GroundQueries } from '../../components/ground.js';
import { Mesh } from '../../components/mesh.js';
import { Transform } from '../../components/transform.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import type { WaterBody } from './areas.js';

/** Water deeper than this obstructs the ground. */
const WADING_METRES = 0.5;

/** Meshing a whole lake takes longer than a frame, so during a stroke of edits it is done once in this many updates. */
const UPDATES_A_MESH = 30;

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
  readonly #ground: GroundQueries;
  #surfaces = new Map<string, Surface>();
  #edited = false;
  /** How many updates in a row have followed an edit. */
  #editedUpdates = 0;

  constructor(world: World) {
    this.#world = world;
    this.#ground = world.resource(Ground);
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
  groundEdited(region: Region): void {
    this.#edited = true;
    for (const surface of this.#surfaces.values()) {
      const { level } = surface.body;
      surface.stale ||= this.#bedOf(surface.body, region)?.heights.some((height) => height < level) ?? false;
    }
  }

  /** Sets to 1 the samples of a region that lie under deep water. */
  markDeep(region: Region, obstructed: Uint8Array): void {
    const { width } = this.#ground.grid as GroundGrid;
    for (const { body } of this.#surfaces.values()) {
      const bed = this.#bedOf(body, region);
      if (!bed) continue;
      const deep = body.level - WADING_METRES;
      for (let row = 0, at = 0; row < bed.height; row++) {
        const start = (bed.row + row) * width + bed.column;
        for (let column = 0; column < bed.width; column++) if (bed.heights[at++] < deep) obstructed[start + column] = 1;
      }
    }
  }

  #bedOf(body: WaterBody, region: Region): GroundPatch | null {
    return overlaps(region, body.region) ? this.#ground.read(intersectionOf(region, body.region)) : null;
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
    const region = intersectionOf(body.region, this.#ground.extent as Region);
    const geometry =
      region.minX < region.maxX && region.minZ < region.maxZ && meshWater(this.#ground as WaterBed, region, level);
    if (!geometry || geometry.indices.length === 0) return { body, entity: null, stale: false };
    const entity = this.#world.spawn(
      Transform({ position: [region.minX, level, region.minZ] }),
      Mesh({ geometry, material: waterMaterial({ color, ripples }), castShadow: false }),
      GroundPart(),
    );
    return { body, entity: this.#world.handle(entity), stale: false };
  }
}
