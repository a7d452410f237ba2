import { vec3 } from 'gl-matrix';
import { AreaLight, DirectionalLight, PointLight, SpotLight } from '../../../components/lights.js';
import { WorldMatrices } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { RADIANS_PER_DEGREE } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { LIGHT_KIND, MAX_DIRECTIONAL_LIGHTS } from './layout.js';

export interface Directional {
  /** Towards the light. */
  readonly direction: Vec3;
  /** Its illuminance. */
  readonly color: Vec3;
  readonly castShadow: boolean;
  readonly shadowDistance: number;
}

/** Where the parts of the shaders' `Light` lie. */
export const LIGHT = { range: 3, color: 4, kind: 7, forward: 8, first: 11, right: 12, second: 15, words: 16 } as const;

/** A light with no range ends where its illuminance, times the exposure, has fallen to this. */
const FAINTEST_LUX = 0.004;

export function directionalLights(world: World): Directional[] {
  const { matrices } = world.resource(WorldMatrices);
  return Array.from(world.query(DirectionalLight).subarray(0, MAX_DIRECTIONAL_LIGHTS), (entity) => {
    const { color, intensity, castShadow, shadowDistance } = world.get(entity, DirectionalLight);
    const [x, y, z] = vec3.normalize([0, 0, 0], matrices.subarray(16 * entity + 8, 16 * entity + 11));
    const [r, g, b] = color.map((part) => part * intensity);
    return { direction: [x, y, z], color: [r, g, b], castShadow, shadowDistance };
  });
}

interface Columns {
  readonly color: Float64Array;
  readonly intensity: Float64Array;
  readonly range: Float64Array;
}

/** Every point, spot and area light of a world, laid out as `LIGHT` says, with positions in the world. */
export class LocalLights {
  records = new Float64Array(0);
  count = 0;
  #matrices: Float64Array = new Float64Array(0);
  #exposure = 1;

  read(world: World, exposure: number): void {
    this.count = 0;
    this.#matrices = world.resource(WorldMatrices).matrices;
    this.#exposure = exposure;
    const points = world.store(PointLight);
    for (const entity of world.query(PointLight)) this.#shape(this.#add(entity, points, 1, 0), LIGHT_KIND.point, 0, 1);

    const spots = world.store(SpotLight);
    for (const entity of world.query(SpotLight)) {
      const outer = Math.cos(spots.outerAngle[entity] * RADIANS_PER_DEGREE);
      const scale = 1 / Math.max(Math.cos(spots.innerAngle[entity] * RADIANS_PER_DEGREE) - outer, 1e-3);
      this.#shape(this.#add(entity, spots, 1, 0), LIGHT_KIND.spot, scale, -outer * scale);
    }

    const areas = world.store(AreaLight);
    for (const entity of world.query(AreaLight)) {
      const shape = areas.shape[entity];
      const halfHeight = shape === 'rectangle' ? areas.height[entity] / 2 : areas.radius[entity];
      const halfWidth = shape === 'sphere' ? halfHeight : areas.width[entity] / 2;
      const at = this.#add(entity, areas, 4 * halfWidth * halfHeight, Math.hypot(halfWidth, halfHeight));
      this.#shape(at, LIGHT_KIND[shape], halfHeight, halfWidth);
    }
  }

  /** `area` turns the light's intensity into candela, and `size` is how far it reaches from its centre. */
  #add(entity: Entity, { color, intensity, range }: Columns, area: number, size: number): number {
    const at = LIGHT.words * this.count++;
    this.records = withRoom(this.records, at + LIGHT.words);
    const { records } = this;
    const matrices = this.#matrices;
    const from = 16 * entity;
    // An entity that is scaled to nothing has no axes, and a NaN would blacken all that its light reaches.
    const rightLength = Math.hypot(matrices[from], matrices[from + 1], matrices[from + 2]) || 1;
    const backLength = Math.hypot(matrices[from + 8], matrices[from + 9], matrices[from + 10]) || 1;
    let brightest = 0;
    for (let axis = 0; axis < 3; axis++) {
      records[at + axis] = matrices[from + 12 + axis];
      records[at + LIGHT.color + axis] = color[3 * entity + axis] * intensity[entity];
      records[at + LIGHT.forward + axis] = -matrices[from + 8 + axis] / backLength;
      records[at + LIGHT.right + axis] = matrices[from + axis] / rightLength;
      brightest = Math.max(brightest, records[at + LIGHT.color + axis]);
    }
    records[at + LIGHT.range] = size + (range[entity] || Math.sqrt((brightest * area * this.#exposure) / FAINTEST_LUX));
    return at;
  }

  #shape(at: number, kind: number, first: number, second: number): void {
    this.records[at + LIGHT.kind] = kind;
    this.records[at + LIGHT.first] = first;
    this.records[at + LIGHT.second] = second;
  }
}
