import { Collider, RigidBody } from '../../components/physics.js';
import { parentOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Ray } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import { type Cube, CubeIndex } from './cube-index.js';
import { DEFAULT_HEIGHTS } from './shapes.js';

interface Entry {
  readonly entity: Entity;
  /** At a height of 0, since the ground's tiles have none. */
  readonly bounds: Cube;
}

const CELL_METRES = 32;

/**
 * Dynamic bodies that have not been made yet, so that thousands of new ones do not stall a frame. Each would only be
 * waiting for its ground. It is made in its turn, or as soon as anything could tell that it is missing.
 */
export class Backlog {
  readonly #world: World;
  readonly #entries = new Map<Entity, Entry>();
  readonly #index = new CubeIndex<Entry>(CELL_METRES);

  constructor(world: World) {
    this.#world = world;
  }

  get size(): number {
    return this.#entries.size;
  }

  has(entity: Entity): boolean {
    return this.#entries.has(entity);
  }

  entities(): Iterable<Entity> {
    return this.#entries.keys();
  }

  /** Takes a dynamic body if it is plain and at rest, and `canWait` accepts its bounds. Returns whether it did. */
  offer(entity: Entity, canWait: (bounds: Cube) => boolean): boolean {
    const world = this.#world;
    if (!world.has(entity, Collider) || parentOf(world, entity) !== undefined) return false;
    const { position } = world.columns(Transform);
    const { velocity } = world.columns(RigidBody);
    const at = 3 * entity;
    if (velocity[at] !== 0 || velocity[at + 1] !== 0 || velocity[at + 2] !== 0) return false;
    const bounds = { x: position[at], y: 0, z: position[at + 2], half: reachOf(world, entity) };
    if (!Number.isFinite(bounds.x + bounds.z + bounds.half) || !canWait(bounds)) return false;
    const entry = { entity, bounds };
    this.#entries.set(entity, entry);
    this.#index.add(entry);
    world.storeFor(entity, RigidBody).waiting[entity] = 1;
    return true;
  }

  /** Returns whether it had it. */
  delete(entity: Entity): boolean {
    const entry = this.#entries.get(entity);
    if (entry) this.#index.delete(entry);
    return this.#entries.delete(entity);
  }

  /** Those in, over or under a cube. */
  over({ x, z, half }: Cube): Entity[] {
    return this.#index.near({ x, y: 0, z, half }).map(({ entity }) => entity);
  }

  /** Those that a ray of unit direction may pass within a margin of. */
  along({ origin, direction, maxDistance }: Required<Ray>, margin = 0): Entity[] {
    const { position } = this.#world.columns(Transform);
    const found: Entity[] = [];
    for (const { entity, bounds } of this.#index.near({
      x: origin[0],
      y: 0,
      z: origin[2],
      half: maxDistance + margin,
    })) {
      const x = bounds.x - origin[0];
      const y = position[3 * entity + 1] - origin[1];
      const z = bounds.z - origin[2];
      const ahead = Math.max(0, x * direction[0] + y * direction[1] + z * direction[2]);
      const squaredGap =
        (x - ahead * direction[0]) ** 2 + (y - ahead * direction[1]) ** 2 + (z - ahead * direction[2]) ** 2;
      if (squaredGap <= (bounds.half + margin) ** 2) found.push(entity);
    }
    return found;
  }

  /** Those nearest to any of some points, or with none, the oldest. */
  nearest(count: number, points: readonly Vec3[]): Entity[] {
    if (count >= this.size) return [...this.entities()];
    const best: { entity: Entity; gap: number }[] = [];
    for (const { entity, bounds } of this.#entries.values()) {
      let gap = Infinity;
      for (const point of points) gap = Math.min(gap, (bounds.x - point[0]) ** 2 + (bounds.z - point[2]) ** 2);
      if (best.length >= count && gap >= best[best.length - 1].gap) continue;
      best.splice(best.findLastIndex((other) => other.gap <= gap) + 1, 0, { entity, gap });
      if (best.length > Math.ceil(count)) best.pop();
    }
    return best.map(({ entity }) => entity);
  }
}

/** A collider reaches no further from its entity than this. NaN for a trigger, a mesh, or a shape that will be refused. */
function reachOf(world: World, entity: Entity): number {
  const { shape, size, radius, height, offset, trigger } = world.columns(Collider);
  const { scale } = world.columns(Transform);
  const kind = shape[entity];
  if (trigger[entity] || kind === 'convex' || kind === 'mesh') return Number.NaN;
  const tall = kind === 'box' || kind === 'sphere' ? 0 : (height[entity] ?? DEFAULT_HEIGHTS[kind]);
  let reach = kind === 'box' ? 0 : radius[entity] + tall / 2;
  let largestScale = 0;
  for (let at = 3 * entity; at < 3 * entity + 3; at++) {
    if (!((kind === 'box' ? size[at] : radius[entity]) * Math.abs(scale[at]) > 0)) return Number.NaN;
    reach += Math.abs(offset[at]) + (kind === 'box' ? size[at] / 2 : 0);
    largestScale = Math.max(largestScale, Math.abs(scale[at]));
  }
  return reach * largestScale;
}
