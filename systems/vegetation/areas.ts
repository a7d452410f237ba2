// Reads the components that keep plants off parts of the ground, or mark it.

import { compareOutlines, type Outline } from '../../assets/biomes/outlines.js';
import { inStandardForm, type LevelWater } from '../../assets/terrain/waters.js';
import type { Clearing, GroundMark } from '../../components/biome.js';
import { worldMatrixOf } from '../../components/pose.js';
import { regionAbout } from '../../components/region-about.js';
import { Water } from '../../components/water.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec2 } from '../../engine/math/types.js';

const matrix = new Float64Array(16);

/** Where a world's `Water` lies, as a bake takes it. */
export function watersOf(world: World): Required<LevelWater>[] {
  const waters = Array.from(world.query(Water), (entity) => ({
    region: regionAbout(world, entity, world.get(entity, Water).size),
    level: worldMatrixOf(world, entity, matrix)[13],
  }));
  return inStandardForm(waters);
}

/** The elements of a matrix that place a point on the ground. */
const PLAN_ELEMENTS = [0, 2, 8, 10, 12, 14];

/** Follows the entities that have a `Clearing`, or a `GroundMark`. One that has not changed is not read again, however long it is. */
export class Areas<Area extends Outline> {
  readonly #component: ComponentType;
  readonly #known = new Map<Entity, { readonly from: readonly unknown[]; readonly area: Area }>();

  constructor(component: typeof Clearing | typeof GroundMark) {
    this.#component = component;
  }

  /** In an order that depends on no entity's number, which a load changes. */
  get areas(): Area[] {
    return Array.from(this.#known.values(), ({ area }) => area).sort(compareOutlines);
  }

  /** Returns the areas that have come or gone. */
  update(world: World): Area[] {
    const changed: Area[] = [];
    const component = this.#component;
    const columns = Object.values(world.columns(component)) as ArrayLike<unknown>[];
    for (const [entity, { area }] of this.#known) {
      if (world.has(entity, component)) continue;
      this.#known.delete(entity);
      changed.push(area);
    }
    for (const entity of world.query(component)) {
      worldMatrixOf(world, entity, matrix);
      const from = [...columns.map((column) => column[entity]), ...PLAN_ELEMENTS.map((at) => matrix[at])];
      const before = this.#known.get(entity);
      if (before?.from.every((value, at) => value === from[at])) continue;
      const given = world.get(entity, component) as unknown as Area;
      const area = { ...given, points: given.points.map(inWorld) };
      this.#known.set(entity, { from, area });
      changed.push(area, ...(before ? [before.area] : []));
    }
    return changed;
  }
}

function inWorld([x, z]: Vec2): Vec2 {
  return [matrix[0] * x + matrix[8] * z + matrix[12], matrix[2] * x + matrix[10] * z + matrix[14]];
}
