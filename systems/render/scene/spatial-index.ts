import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { BOUNDS, type BvhEntities, BvhNode } from './bvh.js';
import { CASTS, findLeaves, type Region, type Selection, SHOWN, smallestPixels, type VisibleLeaf } from './culling.js';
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
  /** What stands for it in the BVH over all trees. */
  readonly id: number;
  readonly root: BvhNode<Tree<B>> = new BvhNode(this);

  constructor(batch: B, flags: number, id: number) {
    this.batch = batch;
    this.flags = flags;
    this.id = id;
  }
}

export type Leaf<B extends Batch> = BvhNode<Tree<B>>;

/** Finds the shown entities that a view may see, in a time that follows what it finds. */
export class SpatialIndex<B extends Batch> implements BvhEntities<Tree<B>> {
  readonly leaves: (Leaf<B> | undefined)[] = [];
  places = new Uint32Array(0);
  outdate: (leaf: Leaf<B>) => void = () => {};
  readonly #objects: { readonly boxes: Float64Array };
  readonly #byBatch = new Map<B, Tree<B>[]>();
  /** Those whose shadows change with time alone. */
  readonly #swaying = new Set<Tree<B>>();
  readonly #stale: Tree<B>[] = [];
  /** A BVH whose members are the trees, for a world in which each mesh has a geometry or a material of its own. */
  readonly #top = new BvhNode(undefined);
  readonly #topMembers = {
    boxes: new Float64Array(0),
    leaves: [] as (BvhNode<undefined> | undefined)[],
    places: new Uint32Array(0),
    outdate(): void {},
  };
  /** By id. */
  readonly #trees: (Tree<B> | undefined)[] = [];
  readonly #freeIds: number[] = [];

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

  /** Call it after changes, and before `find`. Returns the largest half size, then or now, in a changed tree of moving casters. */
  refit(): number {
    let largest = 0;
    for (const tree of this.#stale.splice(0)) {
      const { root } = tree;
      const before = root.bounds[BOUNDS.largest];
      root.refit(this);
      if (tree.flags & CASTS.moving) largest = Math.max(largest, before, root.bounds[BOUNDS.largest]);
      if (root.count > 0) this.#place(tree);
      else this.#drop(tree);
    }
    this.#top.refit(this.#topMembers);
    return largest;
  }

  find(view: Region, selection: Selection): VisibleLeaf<Tree<B>>[] {
    const wanted = selection === 'shown' ? SHOWN : CASTS[selection];
    const found: VisibleLeaf<Tree<B>>[] = [];
    const groups: VisibleLeaf<undefined>[] = [];
    findLeaves(this.#top, view, 0, groups);
    for (const { leaf } of groups) {
      for (const id of leaf.members) {
        const { flags, root, batch } = this.#trees[id] as Tree<B>;
        if (flags & wanted) findLeaves(root, view, smallestPixels(selection, batch.material), found);
      }
    }
    return found;
  }

  /** Widens `min` and `max` to hold everything that is shown. */
  widenBounds(min: number[], max: number[]): void {
    const { bounds, count } = this.#top;
    for (let axis = 0; axis < 3 && count > 0; axis++) {
      min[axis] = Math.min(min[axis], bounds[BOUNDS.min + axis]);
      max[axis] = Math.max(max[axis], bounds[BOUNDS.max + axis]);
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

  #place({ id, root: { bounds } }: Tree<B>): void {
    const all = this.#topMembers;
    all.boxes = withRoom(all.boxes, 6 * id + 6);
    all.places = withRoom(all.places, id + 1);
    for (let axis = 0; axis < 3; axis++) {
      all.boxes[6 * id + axis] = (bounds[BOUNDS.max + axis] + bounds[BOUNDS.min + axis]) / 2;
      all.boxes[6 * id + 3 + axis] = (bounds[BOUNDS.max + axis] - bounds[BOUNDS.min + axis]) / 2;
    }
    if (all.leaves[id]) all.leaves[id].invalidate();
    else this.#top.insert(id, all);
  }

  #drop(tree: Tree<B>): void {
    const { id, batch } = tree;
    this.#topMembers.leaves[id]?.remove(id, this.#topMembers);
    this.#trees[id] = undefined;
    this.#freeIds.push(id);
    this.#swaying.delete(tree);
    const others = (this.#byBatch.get(batch) as Tree<B>[]).filter((other) => other !== tree);
    if (others.length > 0) this.#byBatch.set(batch, others);
    else this.#byBatch.delete(batch);
  }

  #treeFor(batch: B, flags: number): Tree<B> {
    const trees = this.#byBatch.get(batch) ?? [];
    for (const tree of trees) if (tree.flags === flags) return tree;
    const tree = new Tree(batch, flags, this.#freeIds.pop() ?? this.#trees.length);
    this.#trees[tree.id] = tree;
    this.#byBatch.set(batch, [...trees, tree]);
    if (batch.material.program.animated && flags & CASTS.moving) this.#swaying.add(tree);
    return tree;
  }
}
