import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { Placement } from './compose.js';

/** Ids start at 1. */
export const NONE = 0;

/** Entities as trees. The children of each are a doubly linked list, so that any link is made or cut in constant time. */
export class Forest {
  /** Negative for an entity that is linked to nothing, but is still placed by that parent's last matrix. */
  parents = new Int32Array(0);
  #firstChildren = new Int32Array(0);
  #nextSiblings = new Int32Array(0);
  #previousSiblings = new Int32Array(0);
  #pending = new Uint8Array(0);
  #unordered = new Uint32Array(0);

  reserve(capacity: number): void {
    this.parents = withRoom(this.parents, capacity);
    this.#firstChildren = withRoom(this.#firstChildren, capacity);
    this.#nextSiblings = withRoom(this.#nextSiblings, capacity);
    this.#previousSiblings = withRoom(this.#previousSiblings, capacity);
    this.#pending = withRoom(this.#pending, capacity);
    this.#unordered = withRoom(this.#unordered, capacity);
  }

  #firstChildOf(entity: Entity): Entity {
    return entity < this.#firstChildren.length ? this.#firstChildren[entity] : NONE;
  }

  /** Whether `entity` is `top`, or hangs from it. */
  isWithin(entity: Entity, top: Entity): boolean {
    if (this.#firstChildren[top] === NONE) return entity === top;
    let link = entity;
    while (link > NONE && link !== top) link = this.parents[link];
    return link === top;
  }

  link(child: Entity, parent: Entity): void {
    const next = this.#firstChildren[parent];
    this.parents[child] = parent;
    this.#firstChildren[parent] = child;
    this.#nextSiblings[child] = next;
    this.#previousSiblings[child] = NONE;
    this.#previousSiblings[next] = child;
  }

  unlink(child: Entity): void {
    const parent = this.parents[child];
    this.parents[child] = NONE;
    if (parent <= NONE) return;
    const previous = this.#previousSiblings[child];
    const next = this.#nextSiblings[child];
    if (previous === NONE) this.#firstChildren[parent] = next;
    else this.#nextSiblings[previous] = next;
    this.#previousSiblings[next] = previous;
  }

  childrenOf(entity: Entity): Entity[] {
    const children: Entity[] = [];
    for (let child = this.#firstChildOf(entity); child !== NONE; child = this.#nextSiblings[child])
      children.push(child);
    return children;
  }

  /** Adds to the list all that hangs from its entities, and puts each parent before its children. */
  spread(list: Placement): void {
    const { changed, changedCount } = list;
    const { parents } = this;
    const pending = this.#pending;
    const unordered = this.#unordered;
    const firstChildren = this.#firstChildren;
    const nextSiblings = this.#nextSiblings;
    let count = 0;
    let end = 0;
    for (let i = 0; i < changedCount; i++) {
      const entity = changed[i];
      if (parents[entity] === NONE && firstChildren[entity] === NONE) changed[end++] = entity;
      else {
        unordered[count++] = entity;
        pending[entity] = 1;
      }
    }
    for (let i = 0; i < count; i++) {
      for (let child = firstChildren[unordered[i]]; child !== NONE; child = nextSiblings[child]) {
        if (pending[child] === 0) unordered[count++] = child;
        pending[child] = 1;
      }
    }
    // Each goes in after those of its ancestors that are still pending.
    for (let i = 0; i < count; i++) {
      const start = end;
      for (let link = unordered[i] | 0; link > NONE && pending[link] === 1; link = parents[link]) end++;
      for (let at = end - 1, link = unordered[i] | 0; at >= start; at--, link = parents[link]) {
        changed[at] = link;
        pending[link] = 0;
      }
    }
    list.changedCount = end;
  }
}
