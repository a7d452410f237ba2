import { type LampColumns, lampReach } from '../../../components/lamp-reach.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import { LIGHT, LIGHT_KIND } from './layout.js';

const { AreaLight, PointLight, SpotLight, WorldMatrices, RADIANS_PER_DEGREE, withRoom } = lent;

/** Every point, spot and area light of a world, laid out as `LIGHT` says, with positions in the world. */
export class LocalLights {
  records = new Float64Array(0);
  count = 0;
  /** For each light: its entity, and 1 if it has `castShadow`. */
  entities = new Uint32Array(0);
  casts = new Uint8Array(0);
  /** Whether an area light has it. */
  castsSoftly = false;
  /** It rises in each frame in which any lamp has changed, come or gone. */
  changes = 0;
  #hasChanged = false;
  #update = 0;
  #matrices: Float64Array = new Float64Array(0);
  #exposure = 1;

  /** It does nothing if it has read this `update` of the scene already. */
  read(world: World, exposure: number, update: number): void {
    if (update === this.#update) return;
    this.#update = update;
    const countBefore = this.count;
    this.count = 0;
    this.#hasChanged = false;
    this.#matrices = world.resource(WorldMatrices).matrices;
    this.#exposure = exposure;
    const points = world.store(PointLight);
    for (const entity of world.query(PointLight)) this.#shape(this.#add(entity, points), LIGHT_KIND.point, 0, 1);

    const spots = world.store(SpotLight);
    for (const entity of world.query(SpotLight)) {
      const outer = Math.cos(spots.outerAngle[entity] * RADIANS_PER_DEGREE);
      const scale = 1 / Math.max(Math.cos(spots.innerAngle[entity] * RADIANS_PER_DEGREE) - outer, 1e-3);
      this.#shape(this.#add(entity, spots), LIGHT_KIND.spot, scale, -outer * scale);
    }

    const firstArea = this.count;
    const areas = world.store(AreaLight);
    for (const entity of world.query(AreaLight)) {
      const shape = areas.shape[entity];
      const halfHeight = shape === 'rectangle' ? areas.height[entity] / 2 : areas.radius[entity];
      const halfWidth = shape === 'sphere' ? halfHeight : areas.width[entity] / 2;
      this.#shape(this.#add(entity, areas), LIGHT_KIND[shape], halfHeight, halfWidth);
    }
    this.castsSoftly = this.casts.subarray(firstArea, this.count).includes(1);
    if (this.#hasChanged || this.count !== countBefore) this.changes++;
  }

  #add(entity: Entity, lamps: LampColumns): number {
    const { color, intensity, castShadow } = lamps;
    const index = this.count++;
    const at = LIGHT.words * index;
    this.entities = withRoom(this.entities, this.count);
    this.casts = withRoom(this.casts, this.count);
    this.#hasChanged ||= this.casts[index] !== castShadow[entity];
    this.entities[index] = entity;
    this.casts[index] = castShadow[entity];
    this.records = withRoom(this.records, at + LIGHT.words);
    const matrices = this.#matrices;
    const from = 16 * entity;
    // An entity that is scaled to nothing has no axes, and a NaN would blacken all that its light reaches.
    const rightLength = Math.hypot(matrices[from], matrices[from + 1], matrices[from + 2]) || 1;
    const backLength = Math.hypot(matrices[from + 8], matrices[from + 9], matrices[from + 10]) || 1;
    for (let axis = 0; axis < 3; axis++) {
      this.#set(at + axis, matrices[from + 12 + axis]);
      this.#set(at + LIGHT.color + axis, color[3 * entity + axis] * intensity[entity]);
      this.#set(at + LIGHT.forward + axis, -matrices[from + 8 + axis] / backLength);
      this.#set(at + LIGHT.right + axis, matrices[from + axis] / rightLength);
    }
    this.#set(at + LIGHT.range, lampReach(lamps, entity, this.#exposure));
    return at;
  }

  #shape(at: number, kind: number, first: number, second: number): void {
    this.#set(at + LIGHT.kind, kind);
    this.#set(at + LIGHT.first, first);
    this.#set(at + LIGHT.second, second);
  }

  #set(word: number, value: number): void {
    if (this.records[word] === value) return;
    this.records[word] = value;
    this.#hasChanged = true;
  }
}

/** The world's lamps as they are in this frame. All views share them. */
export function localLightsOf({ gpu, scene, settings }: Frame): LocalLights {
  const lights = gpu.cached(LocalLights, () => new LocalLights());
  lights.read(scene.world, settings.exposure, scene.updates);
  return lights;
}
