import { withRoom } from '../../../engine/arrays.js';
import type { ChangeTracker } from '../../../engine/ecs/changes.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { STILL_LOADING } from '../on-demand.js';
import { CASTS, SHOWN } from './culling.js';
import { ObjectTable } from './objects.js';
import { VARIANT } from './pipelines.js';
import type { ShadowChanges } from './shadow-changes.js';
import { type Batch, SpatialIndex } from './spatial-index.js';

/** The columns that `Mesh` and `InstancedMesh` have in common. */
interface Columns {
  readonly visible: ArrayLike<number>;
  readonly castShadow: ArrayLike<number>;
  readonly fade: ArrayLike<number>;
}

export interface Movement {
  readonly matrices: Float64Array;
  /** The entities whose matrix changed in this frame. */
  readonly moved: Uint32Array;
  /** Whether game time has passed since the last frame. */
  readonly timePassed: boolean;
  /** The number of this update of the scene, from 1. */
  readonly update: number;
}

/** What an entity holds on the GPU. */
export interface Drawable {
  /** In the entity's own space: the centre, then half the size. */
  readonly box: Float64Array;
  readonly batch: Batch;
}

const HAS_MOVED = 64;
const IS_HELD = 128;

/** Why an entity is due to be read again in this update. */
const DUE = { changed: 1, moved: 2, swapped: 4, rewritten: 8 } as const;

/** What is common to keeping meshes and instanced meshes on the GPU. An entity that does not change costs nothing. */
export abstract class Drawables<Item extends Drawable> {
  readonly objects: ObjectTable;
  readonly index: SpatialIndex<Item['batch']>;
  /** The first entity of this frame that could not be uploaded. It is left out, and the rest go on. */
  failure: unknown;
  /** By entity. */
  readonly items: (Item | undefined)[] = [];
  readonly #tracker: ChangeTracker;
  readonly #shadowChanges: ShadowChanges;
  /** Those that could not be uploaded. They are tried in every frame. */
  readonly #failed: Entity[] = [];
  /** The entities that have a reason in `#due`. */
  readonly #dueList: Entity[] = [];
  #due = new Uint8Array(0);
  #flags = new Uint8Array(0);
  #fades = new Float64Array(0);
  #written = new Uint32Array(0);

  constructor(gpu: Gpu, tracker: ChangeTracker, shadowChanges: ShadowChanges) {
    this.objects = new ObjectTable(gpu);
    this.index = new SpatialIndex(this.objects);
    this.#tracker = tracker;
    this.#shadowChanges = shadowChanges;
  }

  /** Whether what an entity holds is what its component now asks for. */
  protected abstract isCurrent(entity: Entity, item: Item): boolean;
  /** Undefined when it has nothing to draw. */
  protected abstract acquire(entity: Entity): Item | undefined;
  protected abstract release(item: Item): void;
  /** Takes the values of an entity whose material reads them, and returns whether they changed. */
  protected abstract readValues(entity: Entity): boolean;
  /** Whether the entity has the component. */
  protected abstract has(entity: Entity): boolean;

  /** Uploads every record again at the next update, as when the commands that carried some were refused. */
  rewrite(): void {
    for (let entity = 0; entity < this.items.length; entity++)
      if (this.items[entity]) this.#mark(entity, DUE.rewritten);
  }

  /** Whether an entity is left out until code has loaded. */
  get waits(): boolean {
    return this.#dueList.length > 0 && !this.failure;
  }

  detach(): void {
    this.#tracker.close();
  }

  protected boxOf(_entity: Entity, item: Item): Float64Array {
    return item.box;
  }

  /** Called once an entity is known to be mirrored or not. It may give another item that has the same box. */
  protected oriented(_entity: Entity, item: Item, _mirrored: boolean): Item {
    return item;
  }

  /**
   * `reshaped` lists the entities whose vertices moved. It holds no loop itself: V8 compiles a function in the
   * middle of its first long loop, and if more follows that has never run, throws the result away in every later frame.
   */
  protected track(columns: Columns, movement: Movement, reshaped: readonly Entity[] = []): void {
    this.failure = undefined;
    const { added, changed, removed } = this.#tracker.read();
    removed.forEach((entity) => void this.#remove(entity));
    this.#reserve((added.at(-1) ?? 0) + 1);
    this.#markAll(added, DUE.changed);
    this.#markAll(changed, DUE.changed);
    this.#markAll(reshaped, DUE.moved);

    this.#written = withRoom(this.#written, movement.moved.length + this.#dueList.length);
    const movers = this.#listMovers(movement.moved);
    this.#noteMovers(movers);
    const count = this.#readDue(columns, movers);
    this.objects.write(this.#written.subarray(0, count), movement.matrices, movement.update);
    this.#followMovers(movers);
    this.#noteMovers(movers);
    this.#dueList.splice(0).forEach((entity) => void this.#file(entity, columns));
    this.#markAll(this.#failed.splice(0), DUE.changed);

    const largestMover = this.index.refit();
    // Past their limit, the movers were not noted one by one.
    if (this.#shadowChanges.isFull) this.#shadowChanges.noteAnywhere(CASTS.moving, largestMover);
    if (movement.timePassed) this.index.noteSway(this.#shadowChanges);
  }

  #mark(entity: Entity, reason: number): void {
    if (this.#due[entity] === 0) this.#dueList.push(entity);
    this.#due[entity] |= reason;
  }

  #markAll(entities: readonly Entity[], reason: number): void {
    for (let i = 0; i < entities.length; i++) if (entities[i] < this.#due.length) this.#mark(entities[i], reason);
  }

  /** Lists, after the first `count`, the due entities whose records must be written. Returns the new count. */
  #readDue(columns: Columns, count: number): number {
    let listed = count;
    for (const entity of this.#dueList) if (this.#read(entity, columns)) this.#written[listed++] = entity;
    return listed;
  }

  /** Lists those that have moved before and changed in no other way, which need only a new record. The rest are due. */
  #listMovers(moved: Uint32Array): number {
    const flags = this.#flags;
    const due = this.#due;
    const written = this.#written;
    let count = 0;
    for (let i = 0; i < moved.length; i++) {
      const entity = moved[i];
      if (entity >= flags.length || flags[entity] < IS_HELD) continue;
      if (due[entity] !== 0 || !(flags[entity] & HAS_MOVED)) this.#mark(entity, DUE.moved);
      else written[count++] = entity;
    }
    return count;
  }

  #noteMovers(count: number): void {
    const changes = this.#shadowChanges;
    for (let i = 0; i < count && !changes.isFull; i++) {
      changes.note(this.objects.boxes, this.#written[i], this.#flags[this.#written[i]]);
    }
  }

  #followMovers(count: number): void {
    const flags = this.#flags;
    const written = this.#written;
    const { mirrored } = this.objects;
    const { leaves } = this.index;
    // Imported constants are looked up at each use.
    const { mirrored: mirroredFlag } = VARIANT;
    for (let i = 0; i < count; i++) {
      const entity = written[i];
      const leaf = leaves[entity];
      if (leaf && !leaf.stale) this.index.invalidate(leaf);
      if ((flags[entity] & mirroredFlag) !== mirrored[entity]) this.#mark(entity, DUE.moved);
    }
  }

  /** Brings what an entity holds up to date, and returns whether its record must be written. */
  #read(entity: Entity, { fade }: Columns): boolean {
    const held = this.items[entity];
    if (!(held && this.isCurrent(entity, held))) {
      try {
        const acquired = this.has(entity) ? this.acquire(entity) : undefined;
        this.#remove(entity);
        this.items[entity] = acquired;
        this.#due[entity] |= DUE.swapped;
      } catch (error) {
        this.#fail(entity, error);
      }
    }
    const item = this.items[entity];
    if (!item) return false;
    const { program, reach } = item.batch.material;
    if (program.readsValues && this.readValues(entity)) this.#due[entity] |= DUE.moved;
    const due = this.#due[entity];
    if (due === DUE.changed && fade[entity] === this.#fades[entity]) return false;
    if (due !== DUE.changed) this.#shadowChanges.note(this.objects.boxes, entity, this.#flags[entity]);
    this.#fades[entity] = fade[entity];
    this.objects.describe(entity, this.boxOf(entity, item), reach, fade[entity], !held || due >= DUE.rewritten);
    return true;
  }

  /** Works out a due entity's flags, once its record is written, and puts it in the tree for them. */
  #file(entity: Entity, { visible, castShadow, fade }: Columns): void {
    const due = this.#due[entity];
    this.#due[entity] = 0;
    const held = this.items[entity];
    if (!held) return;
    const { boxes, mirrored } = this.objects;
    let item: Item;
    try {
      item = this.oriented(entity, held, mirrored[entity] === 1);
    } catch (error) {
      this.#fail(entity, error);
      return;
    }
    this.items[entity] = item;
    const { program } = item.batch.material;
    const share = fade[entity];
    const before = this.#flags[entity];
    let now = IS_HELD | (mirrored[entity] ? VARIANT.mirrored : 0) | (before & HAS_MOVED);
    if ((due & (DUE.moved | DUE.swapped)) === DUE.moved || program.animated) now |= HAS_MOVED;
    if (visible[entity] && share !== 0) now |= share < 1 && share > -1 ? SHOWN | VARIANT.fading : SHOWN;
    // Of two levels that cross-fade, only the more solid casts: dithered, each would speckle the other.
    if (now & SHOWN && castShadow[entity] && program.casts && (share >= 0.5 || share < -0.5)) {
      now |= now & HAS_MOVED ? CASTS.moving : CASTS.still;
    }
    this.#flags[entity] = now;
    this.#shadowChanges.note(boxes, entity, (due === DUE.changed ? before ^ now : now) & CASTS.any);
    if (now & SHOWN) this.index.file(entity, item.batch, now, due !== DUE.changed);
    else this.index.remove(entity);
  }

  /** One that only waits goes on showing what it held. */
  #fail(entity: Entity, error: unknown): void {
    this.#failed.push(entity);
    if (error === STILL_LOADING) return;
    this.failure ??= error;
    this.#remove(entity);
  }

  #remove(entity: Entity): void {
    const item = this.items[entity];
    if (!item) return;
    this.#shadowChanges.note(this.objects.boxes, entity, this.#flags[entity]);
    this.items[entity] = undefined;
    this.#flags[entity] = 0;
    this.index.remove(entity);
    this.release(item);
  }

  #reserve(capacity: number): void {
    if (capacity <= this.items.length) return;
    this.objects.reserve(capacity);
    const room = this.objects.mirrored.length;
    this.index.reserve(room);
    this.#flags = withRoom(this.#flags, room);
    this.#due = withRoom(this.#due, room);
    this.#fades = withRoom(this.#fades, room);
    while (this.items.length < room) this.items.push(undefined);
  }
}
