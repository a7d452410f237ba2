import { Parent, Transform } from '../../components/transform.js';
import { type ChangeTracker, trackChanges } from '../../engine/ecs/changes.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { Forest, NONE } from './forest.js';

/** Keeps a forest in step with the `Parent` components, by their changes alone. */
export class Hierarchy {
  readonly forest = new Forest();
  /** The entities whose parent has changed, until whoever makes their matrices takes them. */
  readonly reparented: Entity[] = [];
  /** Whether any entity has ever had a `Parent`. */
  isInUse = false;
  readonly #world: World;
  readonly #changes: ChangeTracker;
  /** Children that are not yet linked, or cannot be: their parent is gone, lacks a Transform, or hangs from them. */
  #unlinked: Entity[] = [];

  constructor(world: World) {
    this.#world = world;
    this.#changes = trackChanges(world, Parent);
    world.onRemove(Transform, (entity) => {
      for (const child of this.forest.childrenOf(entity)) {
        this.forest.unlink(child);
        this.#unlinked.push(child);
      }
    });
  }

  /** Throws, at this and every later call, while some child cannot be placed. */
  update(): void {
    const fault = this.#relink();
    if (fault) throw new ScarpError('bad-usage', fault);
  }

  /** Despawns every entity that has a despawned ancestor. */
  despawnOrphans(): void {
    this.#relink();
    if (this.#unlinked.length === 0) return;
    const parents = this.#world.columns(Parent).entity;
    const orphans = this.#unlinked.filter((child) => parents[child]?.alive === false);
    for (const orphan of orphans) {
      this.#world.despawn(orphan);
      for (const child of this.forest.childrenOf(orphan)) orphans.push(child);
    }
  }

  /** Returns the first fault. All that changed is cut loose first, so that only a true loop is taken for one. */
  #relink(): string | undefined {
    const { added, changed, removed } = this.#changes.read();
    this.forest.reserve(this.#world.columns(Transform).position.length / 3);
    if (added.length + changed.length + removed.length + this.#unlinked.length === 0) return undefined;
    const children = removed.concat(changed, added, this.#unlinked);
    this.#unlinked = [];
    this.isInUse = true;
    for (const child of children) this.forest.unlink(child);
    let fault: string | undefined;
    for (const child of children) {
      const refusal = this.forest.parents[child] === NONE ? this.#link(child) : undefined;
      fault ??= refusal;
    }
    return fault;
  }

  #link(child: Entity): string | undefined {
    const { forest } = this;
    const parent = this.#world.columns(Parent).entity[child];
    const fault = parent?.alive ? this.#faultOf(child, parent.entity) : undefined;
    if (parent?.alive && !fault) forest.link(child, parent.entity);
    else if (parent) {
      forest.parents[child] = -Math.abs(parent.entity);
      this.#unlinked.push(child);
      return fault;
    }
    this.reparented.push(child);
    return undefined;
  }

  #faultOf(child: Entity, parent: Entity): string | undefined {
    if (!this.#world.has(parent, Transform))
      return `Entity ${parent} is a parent, so it needs a Transform: add Transform().`;
    return this.forest.isWithin(parent, child) ? `The parents of entity ${child} form a loop.` : undefined;
  }
}
