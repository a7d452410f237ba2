import { vec3 } from 'gl-matrix';
import { AreaLight, DirectionalLight, PointLight, SpotLight } from '../../../components/lights.js';
import { sunOf } from '../../../components/sun.js';
import { WorldMatrices } from '../../../components/transform.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { MAX_DIRECTIONAL_LIGHTS } from './layout.js';

export interface Directional {
  /** Towards the light. */
  readonly direction: Vec3;
  /** Its illuminance. */
  readonly color: Vec3;
  readonly castShadow: boolean;
  readonly shadowDistance: number;
}

export function directionalLights(world: World): Directional[] {
  const { matrices } = world.resource(WorldMatrices);
  const sun = sunOf(world);
  const sunFirst = [...world.query(DirectionalLight)].sort((a, b) => Number(b === sun) - Number(a === sun));
  return sunFirst.slice(0, MAX_DIRECTIONAL_LIGHTS).map((entity) => {
    const { color, intensity, castShadow, shadowDistance } = world.get(entity, DirectionalLight);
    const [x, y, z] = vec3.normalize([0, 0, 0], matrices.subarray(16 * entity + 8, 16 * entity + 11));
    const [r, g, b] = color.map((part) => part * intensity);
    return { direction: [x, y, z], color: [r, g, b], castShadow, shadowDistance };
  });
}

export function hasLamps(world: World): boolean {
  return world.query(PointLight).length + world.query(SpotLight).length + world.query(AreaLight).length > 0;
}
