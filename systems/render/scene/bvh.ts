// A bounding volume hierarchy (BVH) over entities, which is kept up to date by the change.
import type { Entity } from '../../../engine/ecs/handle.js';

/** The most entities in a leaf. */
export const LEAF_SIZE = 256;
/** A node is built again only when it is taller than this. Depth costs little, and building a large node stalls a frame. */
const TALLEST = 128;
/** Only nodes that share an axis can be rotated, so a near tie goes to the parent's. */
const SAME_AXIS_BIAS = 1.25;
const PIVOT_SAMPLES = 63;
const GOLDEN_RATIO = 0.6180339887;

/** Where the parts of a node's `bounds` lie. `largest` is half the longest side of any one entity. */
export const BOUNDS = { min: 0, max: 3, largest: 6 } as const;

/** What the trees over one set of entities share. An entity is in one tree at most. */
export interface BvhEntities<Owner> {
  /** At `6 * entity`: the centre in the world, then half the size. */
  readonly boxes: Float64Array;
  /** By entity. */
  readonly leaves: (BvhNode<Owner> | undefined)[];
  /** By entity: its place among its leaf's members. */
  readonly places: Uint32Array;
  /** Told of a leaf whose members have changed, or that is no more. */
  outdate(leaf: BvhNode<Owner>): void;
}

type Pair<Owner> = readonly [BvhNode<Owner>, BvhNode<Owner>];

/** A leaf has `members`, and any other node has two `children`. A tree is its root. */
export class BvhNode<Owner> {
  readonly owner: Owner;
  /** It is right after `refit`. What is not finite is left out, and with nothing, `min` is above `max`. */
  readonly bounds = new Float64Array(7);
  members: Entity[] = [];
  children: Pair<Owner> | undefined;
  count = 0;
  /** Whether it awaits `refit`. If so, its ancestors do too. */
  stale = false;
  #parent: BvhNode<Owner> | undefined;
  #height = 0;
  #axis = 0;
  #pivot = 0;

  constructor(owner: Owner, parent?: BvhNode<Owner>) {
    this.owner = owner;
    this.#parent = parent;
  }

  /** A leaf may outgrow its size until `refit`, so that many at once make a balanced tree. */
  insert(entity: Entity, all: BvhEntities<Owner>): void {
    let node: BvhNode<Owner> = this;
    while (node.children) node = node.#childFor(entity, all.boxes);
    node.#take(entity, all);
    node.#recount(1, all);
  }

  /** Call it on the entity's leaf. */
  remove(entity: Entity, all: BvhEntities<Owner>): void {
    const last = this.members.pop() as Entity;
    if (last !== entity) {
      this.members[all.places[entity]] = last;
      all.places[last] = all.places[entity];
    }
    all.leaves[entity] = undefined;
    this.#recount(-1, all);
  }

  /** Call it on the leaf of an entity whose box has changed. It stays in that leaf, whose bounds follow it. */
  invalidate(): void {
    for (let node: BvhNode<Owner> | undefined = this; node && !node.stale; node = node.#parent) node.stale = true;
  }

  refit(all: BvhEntities<Owner>): void {
    if (!this.stale) return;
    if (this.children && (2 * this.count <= LEAF_SIZE || this.#height > TALLEST)) this.#collapse(all);
    if (this.members.length > LEAF_SIZE) this.#split(all);
    this.stale = false;
    const { children } = this;
    if (!children) {
      this.#height = 0;
      measure(this.members, all.boxes, this.bounds);
      return;
    }
    for (const child of children) child.refit(all);
    this.#balance(children);
  }

  /** Drops a level that divides nothing, or rotates as an AVL tree does. Either leaves each place in the same leaf. */
  #balance(children: Pair<Owner>): void {
    const side = children[1].#height > children[0].#height ? 1 : 0;
    const [tall, short] = [children[side], children[1 - side]];
    const below = tall.children;
    if (below && short.count === 0) {
      this.#axis = tall.#axis;
      this.#pivot = tall.#pivot;
      this.#adopt(below);
    } else if (
      below &&
      tall.#axis === this.#axis &&
      below[side].#height > Math.max(short.#height, below[1 - side].#height)
    ) {
      [this.#pivot, tall.#pivot] = [tall.#pivot, this.#pivot];
      tall.#adopt(side ? [short, below[0]] : [below[1], short]);
      this.#adopt(side ? [tall, below[1]] : [below[0], tall]);
    } else this.#adopt(children);
  }

  #adopt(children: Pair<Owner>): void {
    const [low, high] = children;
    const { bounds } = this;
    this.children = children;
    low.#parent = this;
    high.#parent = this;
    this.count = low.count + high.count;
    this.#height = 1 + Math.max(low.#height, high.#height);
    for (let at = 0; at < bounds.length; at++) {
      bounds[at] =
        at < BOUNDS.max ? Math.min(low.bounds[at], high.bounds[at]) : Math.max(low.bounds[at], high.bounds[at]);
    }
  }

  #take(entity: Entity, { leaves, places }: BvhEntities<Owner>): void {
    leaves[entity] = this;
    places[entity] = this.members.push(entity) - 1;
  }

  #recount(change: number, all: BvhEntities<Owner>): void {
    for (let node: BvhNode<Owner> | undefined = this; node; node = node.#parent) node.count += change;
    this.invalidate();
    all.outdate(this);
  }

  /** Ties go to the smaller side, so that a pile in one place is split evenly too. */
  #childFor(entity: Entity, boxes: Float64Array): BvhNode<Owner> {
    const [low, high] = this.children as Pair<Owner>;
    const place = boxes[6 * entity + this.#axis];
    return place < this.#pivot || (!(place > this.#pivot) && low.count < high.count) ? low : high;
  }

  #collapse(all: BvhEntities<Owner>): void {
    const below = [...(this.children ?? [])];
    this.children = undefined;
    for (const node of below) {
      below.push(...(node.children ?? []));
      for (const entity of node.members) this.#take(entity, all);
      all.outdate(node);
    }
  }

  /** At the median of a sample, along the axis on which that is spread widest. */
  #split(all: BvhEntities<Owner>): void {
    const { members } = this;
    const { boxes } = all;
    let widest = -1;
    this.#pivot = Number.NaN;
    for (let axis = 0; axis < 3; axis++) {
      const pick = (_: number, index: number): number =>
        boxes[6 * members[Math.floor(((index * GOLDEN_RATIO) % 1) * members.length)] + axis];
      const sample = new Float64Array(PIVOT_SAMPLES).map(pick).sort();
      const isParents = this.#parent && this.#parent.#axis === axis;
      const spread = (sample[PIVOT_SAMPLES - 8] - sample[7]) * (isParents ? SAME_AXIS_BIAS : 1);
      if (!(spread > widest)) continue;
      widest = spread;
      this.#axis = axis;
      this.#pivot = sample[PIVOT_SAMPLES >> 1];
    }
    this.members = [];
    this.children = [new BvhNode(this.owner, this), new BvhNode(this.owner, this)];
    for (const child of this.children) child.stale = true;
    all.outdate(this);
    for (let i = 0; i < members.length; i++) {
      const child = this.#childFor(members[i], boxes);
      child.#take(members[i], all);
      child.count++;
    }
  }
}

function measure(members: readonly Entity[], boxes: Float64Array, bounds: Float64Array): void {
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  let largest = 0;
  for (let i = 0; i < members.length; i++) {
    const at = 6 * members[i];
    const x = boxes[at];
    const y = boxes[at + 1];
    const z = boxes[at + 2];
    const halfX = boxes[at + 3];
    const halfY = boxes[at + 4];
    const halfZ = boxes[at + 5];
    if (!Number.isFinite(x + y + z + halfX + halfY + halfZ)) continue;
    if (x - halfX < minX) minX = x - halfX;
    if (y - halfY < minY) minY = y - halfY;
    if (z - halfZ < minZ) minZ = z - halfZ;
    if (x + halfX > maxX) maxX = x + halfX;
    if (y + halfY > maxY) maxY = y + halfY;
    if (z + halfZ > maxZ) maxZ = z + halfZ;
    if (halfX > largest) largest = halfX;
    if (halfY > largest) largest = halfY;
    if (halfZ > largest) largest = halfZ;
  }
  bounds[0] = minX;
  bounds[1] = minY;
  bounds[2] = minZ;
  bounds[3] = maxX;
  bounds[4] = maxY;
  bounds[5] = maxZ;
  bounds[6] = largest;
}
