import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { View } from '../view.js';
import { ObjectTable } from './objects.js';
import { VARIANT } from './pipelines.js';

/** The columns that `Mesh` and `InstancedMesh` have in common. */
interface Columns {
  readonly visible: Uint8Array;
  readonly castShadow: Uint8Array;
  readonly fade: Float64Array;
}

export interface Movement {
  readonly matrices: Float64Array;
  /** 1 for each entity whose matrix changed in this frame. */
  readonly moved: Uint8Array;
}

/** What an entity holds on the GPU. */
export interface Drawable {
  /** In the entity's own space: the centre, then half the size. */
  readonly box: Float64Array;
  readonly blended: boolean;
}

// An entity's flags. The lowest two are those of VARIANT.
const SHOWN = 8;
const CASTS_STILL = 16;
const CASTS_MOVING = 32;
const CASTS = CASTS_STILL | CASTS_MOVING;
const HAS_MOVED = 64;

/** Shadow casters that have never moved, and those that have. */
export type Casters = 'still' | 'moving';
export type Selection = Casters | 'shown';

const SELECTED = { shown: SHOWN, still: CASTS_STILL, moving: CASTS_MOVING } as const;

/** What is common to keeping meshes and instanced meshes on the GPU: changes are found by comparison. */
export abstract class Drawables<Item extends Drawable> {
  readonly objects: ObjectTable;
  /** The first entity of this frame that could not be uploaded. It is left out, and the rest go on. */
  failure: unknown;
  protected readonly held: (Item | undefined)[] = [];
  /** The entities that `findVisible` found. */
  protected visible = new Uint32Array(0);
  /** Of still casters, then of moving ones. In an object's fields, each caster's size would be allocated. */
  readonly #largestChanges = new Float64Array(2);
  #entities: Readonly<Uint32Array> = new Uint32Array(0);
  #flags = new Uint8Array(0);
  #fades = new Float64Array(0);

  constructor(gpu: Gpu) {
    this.objects = new ObjectTable(gpu);
  }

  /** Whether what an entity holds is what its component now asks for. */
  protected abstract isCurrent(entity: Entity, held: Item): boolean;
  /** Undefined when it has nothing to draw. */
  protected abstract acquire(entity: Entity): Item | undefined;
  protected abstract release(held: Item): void;

  /** Half the longest side of the largest shadow caster that changed in this frame, in metres. */
  largestChange(casters: Casters): number {
    return this.#largestChanges[casters === 'still' ? 0 : 1];
  }

  remove(entity: Entity): void {
    const held = this.held[entity];
    if (!held) return;
    this.#noteChange(entity, this.#flags[entity]);
    this.held[entity] = undefined;
    this.#flags[entity] = 0;
    this.release(held);
  }

  endFrame(): void {
    this.objects.endFrame();
    this.#largestChanges.fill(0);
    this.failure = undefined;
  }

  /** Widens `min` and `max` to hold everything that is shown. */
  widenBounds(min: number[], max: number[]): void {
    const { boxes } = this.objects;
    const entities = this.#entities;
    for (let axis = 0; axis < 3; axis++) {
      let least = min[axis];
      let most = max[axis];
      for (let i = 0; i < entities.length; i++) {
        if (!(this.#flags[entities[i]] & SHOWN)) continue;
        const at = 6 * entities[i] + axis;
        if (boxes[at] - boxes[at + 3] < least) least = boxes[at] - boxes[at + 3];
        if (boxes[at] + boxes[at + 3] > most) most = boxes[at] + boxes[at + 3];
      }
      min[axis] = least;
      max[axis] = most;
    }
  }

  protected boxOf(_entity: Entity, held: Item): Float64Array {
    return held.box;
  }

  protected variantOf(entity: Entity): number {
    return this.#flags[entity] & (VARIANT.mirrored | VARIANT.fading);
  }

  protected track(entities: Readonly<Uint32Array>, columns: Columns, { matrices, moved }: Movement): void {
    const { objects } = this;
    const { visible, castShadow, fade } = columns;
    this.#reserve(entities);
    const flags = this.#flags;
    const fades = this.#fades;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      let held = this.held[entity];
      const isNew = held === undefined;
      const swapped = held === undefined || !this.isCurrent(entity, held);
      if (swapped) held = this.#swap(entity);
      if (!held) continue;

      const placed = swapped || moved[entity] === 1;
      const share = fade[entity];
      const before = flags[entity];
      let now = before & VARIANT.mirrored;
      if (placed) now = objects.place(entity, matrices, this.boxOf(entity, held)) ? VARIANT.mirrored : 0;
      now |= placed && !swapped ? HAS_MOVED : before & HAS_MOVED;
      if (visible[entity] && share !== 0) now |= share < 1 && share > -1 ? SHOWN | VARIANT.fading : SHOWN;
      // Of two levels that cross-fade, only the more solid casts: dithered, each would speckle the other.
      if (now & SHOWN && castShadow[entity] && !held.blended && (share >= 0.5 || share < -0.5)) {
        now |= now & HAS_MOVED ? CASTS_MOVING : CASTS_STILL;
      }
      flags[entity] = now;
      const changed = (placed ? before | now : before ^ now) & CASTS;
      if (changed) this.#noteChange(entity, changed);
      if (placed || share !== fades[entity]) objects.commit(entity, share, isNew);
      fades[entity] = share;
    }
    objects.upload();
  }

  /** Fills `visible` with what a view draws, and returns how many there are. */
  protected findVisible(view: View, selection: Selection): number {
    const { boxes } = this.objects;
    const { visible } = this;
    const entities = this.#entities;
    const flags = this.#flags;
    const wanted = SELECTED[selection];
    const smallest = selection === 'shown' ? 0 : smallestCaster(view.frustum);
    let count = 0;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (!(flags[entity] & wanted)) continue;
      if (smallest > 0 && halfSize(boxes, entity) < smallest) continue;
      if (view.sees(boxes, 6 * entity)) visible[count++] = entity;
    }
    return count;
  }

  #swap(entity: Entity): Item | undefined {
    this.remove(entity);
    try {
      this.held[entity] = this.acquire(entity);
    } catch (error) {
      this.failure ??= error;
    }
    return this.held[entity];
  }

  #noteChange(entity: Entity, flags: number): void {
    const size = halfSize(this.objects.boxes, entity);
    const largest = this.#largestChanges;
    if (flags & CASTS_STILL && size > largest[0]) largest[0] = size;
    if (flags & CASTS_MOVING && size > largest[1]) largest[1] = size;
  }

  #reserve(entities: Readonly<Uint32Array>): void {
    this.#entities = entities;
    const capacity = (entities.at(-1) ?? 0) + 1;
    this.objects.reserve(capacity);
    this.#flags = withRoom(this.#flags, capacity);
    this.#fades = withRoom(this.#fades, capacity);
    this.visible = withRoom(this.visible, entities.length);
    while (this.held.length < capacity) this.held.push(undefined);
  }
}

function halfSize(boxes: Float64Array, entity: Entity): number {
  return Math.max(boxes[6 * entity + 3], boxes[6 * entity + 4], boxes[6 * entity + 5]);
}

/** A shadow map leaves out what is under a texel across. This is that size, halved. */
export function smallestCaster({ halfHeight, height }: View['frustum']): number {
  return halfHeight / height;
}
