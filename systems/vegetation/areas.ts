// Reads the components that keep plants off parts of the ground.
import type { ClearedArea } from '../../assets/biomes/clearings.js';
import type { BiomeInputs } from '../../assets/biomes/habitat.js';
import { Clearing } from '../../components/biome.js';
import { worldMatrixOf } from '../../components/pose.js';
import { regionAbout } from '../../components/region-about.js';
import { Water } from '../../components/water.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec2 } from '../../engine/math/types.js';

const matrix = new Float64Array(16);

export function watersOf(world: World): NonNullable<BiomeInputs['waters']> {
  return Array.from(world.query(Water), (entity) => ({
    region: regionAbout(world, entity, world.get(entity, Water).size),
    level: worldMatrixOf(world, entity, matrix)[13],
  }));
}

/** The elements of a matrix that place a point on the ground. */
const PLAN_ELEMENTS = [0, 2, 8, 10, 12, 14];

/** Follows the world's clearings. One that has not changed is not read again, however long it is. */
export class Clearings {
  readonly #known = new Map<Entity, { readonly from: readonly unknown[]; readonly area: ClearedArea }>();

  get areas(): ClearedArea[] {
    return Array.from(this.#known.values(), ({ area }) => area);
  }

  /** Returns the areas that have come or gone. */
  update(world: World): ClearedArea[] {
    const changed: ClearedArea[] = [];
    const { points, filled, treesOnly, radius, feather } = world.columns(Clearing);
    for (const [entity, { area }] of this.#known) {
      if (world.has(entity, Clearing)) continue;
      this.#known.delete(entity);
      changed.push(area);
    }
    for (const entity of world.query(Clearing)) {
      worldMatrixOf(world, entity, matrix);
      const from = [
        points[entity],
        filled[entity],
        treesOnly[entity],
        radius[entity],
        feather[entity],
        ...PLAN_ELEMENTS.map((at) => matrix[at]),
      ];
      const before = this.#known.get(entity);
      if (before?.from.every((value, at) => value === from[at])) continue;
      const area = { ...world.get(entity, Clearing), points: points[entity].map(inWorld) };
      this.#known.set(entity, { from, area });
      changed.push(area, ...(before ? [before.area] : []));
    }
    return changed;
  }
}

function inWorld([x, z]: Vec2): Vec2 {
  return [matrix[0] * x + matrix[8] * z + matrix[12], matrix[2] * x + matrix[10] * z + matrix[14]];
}
