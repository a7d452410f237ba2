// Reads the components that shape the ground.
import type { ShapePlan } from '../../../assets/terrain/shaping/plans.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { Footprint, River, Road } from '../../../components/shapes.js';
import type { ComponentType } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec2 } from '../../../engine/math/types.js';

const matrix = new Float64Array(16);
/** The elements of a matrix that place a point on the ground, and its height. */
const PLACING = [0, 2, 8, 10, 12, 13, 14];
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

const inWorld = (points: readonly Vec2[]): Vec2[] =>
  points.map(([x, z]) => [matrix[0] * x + matrix[8] * z + matrix[12], matrix[2] * x + matrix[10] * z + matrix[14]]);

function planOf(world: World, entity: Entity, component: ComponentType): ShapePlan {
  if (component === Footprint) {
    const { size, outline, layer } = world.get(entity, Footprint);
    const points = outline ?? CORNERS.map(([x, z]): Vec2 => [(x * size[0]) / 2, (z * size[1]) / 2]);
    return { kind: 'plot', points: inWorld(points), level: matrix[13], layer };
  }
  const plan =
    component === Road
      ? { kind: 'road' as const, ...world.get(entity, Road) }
      : { kind: 'river' as const, ...world.get(entity, River) };
  return { ...plan, points: inWorld(plan.points) };
}

interface Known {
  readonly from: readonly unknown[];
  readonly plan: ShapePlan;
}

/** Follows a world's rivers, footprints and roads. One that has not changed keeps its object, and is not read again. */
export class Plans {
  #known = new Map<ComponentType, Map<Entity, Known>>();

  read(world: World): ShapePlan[] {
    const before = this.#known;
    const plans: ShapePlan[] = [];
    this.#known = new Map();
    for (const component of [River, Footprint, Road] as ComponentType[]) {
      const entities = world.query(component);
      if (entities.length === 0) continue;
      const known = new Map<Entity, Known>();
      this.#known.set(component, known);
      for (const entity of entities) {
        worldMatrixOf(world, entity, matrix);
        const from = [...valuesOf(world, entity, component), ...PLACING.map((at) => matrix[at])];
        const last = before.get(component)?.get(entity);
        const isSame = last?.from.every((value, at) => value === from[at]);
        known.set(entity, last && isSame ? last : { from, plan: planOf(world, entity, component) });
        plans.push((known.get(entity) as Known).plan);
      }
    }
    return plans;
  }
}

/** Lists of points are compared as objects, since a component's are replaced and never changed in place. */
function valuesOf(world: World, entity: Entity, component: ComponentType): unknown[] {
  const { size, ...others } = world.columns(component) as Record<string, ArrayLike<unknown>>;
  const values = Object.values(others).map((column) => column[entity]);
  return size ? [...values, size[2 * entity], size[2 * entity + 1]] : values;
}

/** A world's roads, rivers and footprints as plain data, for `shapeTerrain` or the file of `scarp bake --shapes`. */
export function shapePlansOf(world: World): ShapePlan[] {
  return new Plans().read(world);
}
