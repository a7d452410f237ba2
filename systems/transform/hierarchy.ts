import { Parent, Transform, type WorldMatrixState } from '../../components/transform.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';

/** Carries matrices from parents down to their children. */
export class Hierarchy {
  readonly #world: World;
  /** The query result that `#order` was sorted from. */
  #children: Readonly<Uint32Array> = new Uint32Array(0);
  /** Each parent comes before its children. */
  #order: Entity[] = [];
  /** The parent that each entity had when it was sorted. */
  #sortedUnder: (EntityHandle | null)[] = [];
  #dirty = new Uint8Array(0);

  constructor(world: World) {
    this.#world = world;
  }

  /** `state` lists changed roots and then, from `changedRoots` on, children whose local matrix changed. */
  propagate(locals: Float64Array, state: WorldMatrixState, changedRoots: number): void {
    const { matrices, changed } = state;
    if (this.#dirty.length < changed.length) this.#dirty = new Uint8Array(changed.length);
    const dirty = this.#dirty;
    for (let i = 0; i < state.changedCount; i++) dirty[changed[i]] = 1;
    this.#followReparenting();

    const parents = this.#world.columns(Parent).entity;
    const order = this.#order;
    let count = changedRoots;
    for (let i = 0; i < order.length; i++) {
      const child = order[i];
      const parent = parents[child];
      if (!dirty[child] && !(parent && dirty[parent.entity])) continue;
      if (parent) multiplyAffine(matrices, 16 * parent.entity, locals, 16 * child);
      else for (let at = 16 * child; at < 16 * child + 16; at++) matrices[at] = locals[at];
      dirty[child] = 1;
      changed[count++] = child;
    }
    state.changedCount = count;
    dirty.fill(0);
  }

  #followReparenting(): void {
    const children = this.#world.query(Parent);
    const parents = this.#world.columns(Parent).entity;
    let reparented = children !== this.#children;
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (parents[child] === this.#sortedUnder[child]) continue;
      this.#dirty[child] = 1;
      reparented = true;
    }
    if (!reparented) return;
    this.#order = sortParentsFirst(this.#world, children);
    this.#children = children;
    this.#sortedUnder = parents.slice();
  }
}

/** Despawns every entity that has a despawned ancestor. */
export function despawnOrphans(world: World): void {
  const children = world.query(Parent);
  const parents = world.columns(Parent).entity;
  let found = false;
  for (let i = 0; i < children.length && !found; i++) found = parents[children[i]]?.alive === false;
  if (!found) return;
  const orphans = new Set<Entity>();
  for (const child of sortParentsFirst(world, children)) {
    const parent = parents[child];
    if (parent && (!parent.alive || orphans.has(parent.entity))) orphans.add(child);
  }
  for (const orphan of orphans) world.despawn(orphan);
}

function sortParentsFirst(world: World, children: Readonly<Uint32Array>): Entity[] {
  const parents = world.columns(Parent).entity;
  const sorted = new Set<Entity>();
  const chain: Entity[] = [];
  for (const child of children) {
    for (let link = child; !sorted.has(link) && world.has(link, Parent); ) {
      if (chain.push(link) > children.length) {
        throw new ScarpError('bad-usage', `The parents of entity ${child} form a loop.`);
      }
      const parent = parents[link];
      if (!parent?.alive) break;
      if (!world.has(parent, Transform)) {
        throw new ScarpError(
          'bad-usage',
          `Entity ${parent.entity} is a parent, so it needs a Transform: add Transform().`,
        );
      }
      link = parent.entity;
    }
    while (chain.length > 0) sorted.add(chain.pop() as Entity);
  }
  return [...sorted];
}

/** Writes parent × local over the child's matrix. Both have 0, 0, 0, 1 as their last row. */
function multiplyAffine(matrices: Float64Array, parent: number, locals: Float64Array, child: number): void {
  for (let column = child; column < child + 16; column += 4) {
    const x = locals[column];
    const y = locals[column + 1];
    const z = locals[column + 2];
    const w = locals[column + 3];
    for (let row = 0; row < 3; row++) {
      const at = parent + row;
      matrices[column + row] = matrices[at] * x + matrices[at + 4] * y + matrices[at + 8] * z + matrices[at + 12] * w;
    }
    matrices[column + 3] = w;
  }
}
