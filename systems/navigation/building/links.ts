import { vec3 } from 'gl-matrix';
import { NavLink } from '../../../components/nav-link.js';
import { worldMatrixOf } from '../../../components/pose.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { roundedRadius } from '../routing/reach.js';
import type { Link } from '../surface/link.js';
import { DueEntities } from './due-entities.js';

/** Follows the `NavLink` entities that are switched on and have finite ends. */
export class OpenLinks {
  readonly links = new Map<Entity, Link>();
  readonly #world: World;
  readonly #due: DueEntities;

  constructor(world: World) {
    this.#world = world;
    this.#due = new DueEntities(world, NavLink);
  }

  /** Returns the entities whose link has come, gone or changed. */
  update(tick: number): Entity[] {
    return [...this.#due.take(tick)].filter((entity) => {
      const link = this.#due.has(entity) && this.#due.isPlaced(entity) && this.#linkOf(entity);
      if (!link) return this.links.delete(entity);
      const known = this.links.get(entity);
      if (known && isSame(known, link)) return false;
      this.links.set(entity, link);
      return true;
    });
  }

  #linkOf(id: Entity): Link | undefined {
    const { enabled, twoWay, ...own } = this.#world.get(id, NavLink);
    if (!enabled) return undefined;
    const matrix = worldMatrixOf(this.#world, id);
    const [from, to] = [own.from, own.to].map((end) => vec3.transformMat4([0, 0, 0], end, matrix) as Vec3);
    const cost = Math.sqrt(vec3.squaredDistance(from, to)) + Math.max(0, own.cost);
    // As agents' radii are, so that one of just this radius passes.
    const maxRadius = roundedRadius(own.maxRadius);
    return Number.isFinite(cost) ? { id, from, to, twoWay, cost, maxRadius } : undefined;
  }
}

function isSame(one: Link, other: Link): boolean {
  const sameEnds = vec3.exactEquals(one.from, other.from) && vec3.exactEquals(one.to, other.to);
  return sameEnds && one.twoWay === other.twoWay && one.cost === other.cost && one.maxRadius === other.maxRadius;
}
