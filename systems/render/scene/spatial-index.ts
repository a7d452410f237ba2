import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { View } from '../view.js';
import { BOUNDS, type BvhEntities, BvhNode } from './bvh.js';
import { CASTS, findLeaves, type Selection, SHOWN, smallestPixels, type VisibleLeaf } from './culling.js';
import type { GpuMaterial } from './materials.js';
import type { ShadowChanges } from './shadow-changes.js';

/** Entities that can be drawn together. */
export interface Batch {
  readonly material: GpuMaterial;
}

/** The entities of a batch that have the same flags. So what moves never shares a leaf with what has not. */
export class Tree<B extends Batch> {
  readonly batch: B;
  readonly flags: number;
  readonly root: BvhNode<Tree<B>> = new BvhNode(this);

  constructor(batch: B, flags: number) {
    this.batch = batch;
    this.flags = flags;
  }
}

export type Leaf<B extends Batch> = BvhNode<Tree<B>>;

/** Finds the shown entities that a view may see, in a time that follows what it finds and the number of batches. */
export class SpatialIndex<B extends Batch> implements BvhEntities<Tree<B>> {
  readonly leaves: (Leaf<B> | undefined)[] = [];
  places = new Uint32Array(0);
  outdate: (leaf: Leaf<B>) => void = () => {};
  readonly #objects: { readonly boxes: Float64Array };
  readonly #byBatch = new Map<B, Tree<B>[]>();
  /** Those whose shadows change with time alone. */
  readonly #swaying = new Set<Tree<B>>();
  readonly #stale: Tree<B>[] = [];

  constructor(objects: { readonly boxes: Float64Array }) {
    this.#objects = objects;
  }

  get boxes(): Float64Array {
    return this.#objects.boxes;
  }

  reserve(capacity: number): void {
    this.places = withRoom(this.places, capacity);
    while (this.leaves.length < capacity) this.leaves.push(undefined);
  }

  /** Puts an entity in the tree for its batch and flags. `hasMoved` says that its box has changed. */
  file(entity: Entity, batch: B, flags: number, hasMoved: boolean): void {
    const leaf = this.leaves[entity];
    if (leaf?.owner.batch === batch && leaf.owner.flags === flags) {
      if (hasMoved) this.invalidate(leaf);
      return;
    }
    this.remove(entity);
    const tree = this.#treeFor(batch, flags);
    this.#willChange(tree);
    tree.root.insert(entity, this);
  }

  remove(entity: Entity): void {
    const leaf = this.leaves[entity];
    if (!leaf) return;
    this.#willChange(leaf.owner);
    leaf.remove(entity, this);
  }

  /** Call it for the leaf of an entity whose box has changed. */
  invalidate(leaf: Leaf<B>): void {
    this.#willChange(leaf.owner);
    leaf.invalidate();
  }

  /** Call it after changes, and before `find`. Returns the largest half size in a tree of moving casters that changed. */
  refit(): number {
    let largest = 0;
    for (const tree of this.#stale.splice(0)) {
      tree.root.refit(this);
      if (tree.flags & CASTS.moving) largest = Math.max(largest, tree.root.bounds[BOUNDS.largest]);
      if (tree.root.count > 0) continue;
      this.#swaying.delete(tree);
      const others = (this.#byBatch.get(tree.batch) as Tree<B>[]).filter((other) => other !== tree);
      if (others.length > 0) this.#byBatch.set(tree.batch, others);
      else this.#byBatch.delete(tree.batch);
    }
    return largest;
  }

  /** The leaves of each batch come together. */
  find(view: View, selection: Selection): VisibleLeaf<Tree<B>>[] {
    const wanted = selection === 'shown' ? SHOWN : CASTS[selection];
    const found: VisibleLeaf<Tree<B>>[] = [];
    for (const trees of this.#byBatch.values()) {
      for (const { flags, root, batch } of trees) {
        if (flags & wanted) findLeaves(root, view, smallestPixels(selection, batch.material), found);
      }
    }
    return found;
  }

  /** Widens `min` and `max` to hold everything that is shown. */
  widenBounds(min: number[], max: number[]): void {
    for (const trees of this.#byBatch.values()) {
      for (const { root } of trees) {
        for (let axis = 0; axis < 3; axis++) {
          min[axis] = Math.min(min[axis], root.bounds[BOUNDS.min + axis]);
          max[axis] = Math.max(max[axis], root.bounds[BOUNDS.max + axis]);
        }
      }
    }
  }

  /** Notes the shadows that time alone has changed. A cut-out can change anywhere, and the rest within their reach. */
  noteSway(changes: ShadowChanges): void {
    for (const { root, batch } of this.#swaying) {
      const { program, reach } = batch.material;
      const sway = program.alphaMode === 'mask' ? Infinity : reach;
      for (let i = 0; i < root.members.length && !changes.isFull; i++) {
        changes.note(this.boxes, root.members[i], CASTS.moving, sway);
      }
      if (root.children || changes.isFull) changes.noteAnywhere(CASTS.moving, root.bounds[BOUNDS.largest], sway);
    }
  }

  #willChange(tree: Tree<B>): void {
    if (!tree.root.stale) this.#stale.push(tree);
  }

  #treeFor(batch: B, flags: number): Tree<B> {
    const trees = this.#byBatch.get(batch) ?? [];
    for (const tree of trees) if (tree.flags === flags) return tree;
    const tree = new Tree(batch, flags);
    this.#byBatch.set(batch, [...trees, tree]);
    if (batch.material.program.animated && flags & CASTS.moving) this.#swaying.add(tree);
    return tree;
  }
}
