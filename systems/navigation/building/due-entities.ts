import { parentOf } from '../../../components/pose.js';
import { Parent, Transform } from '../../../components/transform.js';
import type { ComponentType } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Watch } from '../../../engine/ecs/watch.js';
import type { World } from '../../../engine/ecs/world.js';

/** Writes through a store are announced by nothing, so each tick looks at this many entities in turn. */
const LOOKS_PER_TICK = 32;

/** Says which entities with a component may have changed or moved, at a cost that does not grow with their number. */
export class DueEntities {
  readonly #world: World;
  readonly #component: ComponentType;
  readonly #own: Watch;
  readonly #others: Watch[];
  /** By entity: those that were below it when they were last due. */
  readonly #below = new Map<Entity, Set<Entity>>();
  #tick = -1;

  /** A change to one of the `others`, on the entity or above it, counts too. */
  constructor(world: World, component: ComponentType, others: readonly ComponentType[] = []) {
    this.#world = world;
    this.#component = component;
    this.#own = world.watch(component);
    this.#others = [Transform, Parent, ...others].map((other) => world.watch(other));
  }

  /** Those that have lost the component are among them. `renew` is told of each that has gained it. */
  take(tick: number, renew?: (entity: Entity) => void): Set<Entity> {
    const world = this.#world;
    const all = world.query(this.#component);
    const due = new Set(this.#own.entities.subarray(0, this.#own.count));
    for (const entity of due) if (this.#own.gained(entity)) renew?.(entity);
    this.#own.clear();
    for (const watch of this.#others) {
      for (let at = 0; at < watch.count && all.length > 0; at++) {
        const entity = watch.entities[at];
        if (this.has(entity)) due.add(entity);
        for (const below of this.#below.get(entity) ?? []) due.add(below);
        this.#below.delete(entity);
      }
      watch.clear();
    }
    const looks = tick === this.#tick ? 0 : Math.min(LOOKS_PER_TICK, all.length);
    for (let look = 0; look < looks; look++) due.add(all[(tick * looks + look) % all.length]);
    this.#tick = tick;
    for (const entity of due) {
      for (const above of this.has(entity) ? this.ancestorsOf(entity) : []) {
        this.#below.set(above, (this.#below.get(above) ?? new Set<Entity>()).add(entity));
      }
    }
    return due;
  }

  has(entity: Entity): boolean {
    return this.#world.isAlive(entity) && this.#world.has(entity, this.#component);
  }

  /** Whether its parents end at a root: one whose parent has gone, or whose parents form a loop, is nowhere. */
  isPlaced(entity: Entity): boolean {
    return !this.#world.columns(Parent).entity[this.ancestorsOf(entity).at(-1) ?? entity];
  }

  ancestorsOf(entity: Entity): Entity[] {
    const found: Entity[] = [];
    let above = parentOf(this.#world, entity);
    for (; above !== undefined && !found.includes(above); above = parentOf(this.#world, above)) found.push(above);
    return found;
  }
}
