import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { View } from '../view.js';
import { CASTS, type Cullable, findVisible, type Selection, SHOWN } from './culling.js';
import type { GpuMaterial } from './materials.js';
import { ObjectTable } from './objects.js';
import { VARIANT } from './pipelines.js';
import type { ShadowChanges } from './shadow-changes.js';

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
  /** Whether game time has passed since the last frame. */
  readonly timePassed: boolean;
}

/** What an entity holds on the GPU. */
export interface Drawable {
  /** In the entity's own space: the centre, then half the size. */
  readonly box: Float64Array;
  readonly material: GpuMaterial;
}

const CASTS_ANY = CASTS.still | CASTS.moving;
const HAS_MOVED = 64;

/** What is common to keeping meshes and instanced meshes on the GPU: changes are found by comparison. */
export abstract class Drawables<Item extends Drawable> implements Cullable {
  readonly objects: ObjectTable;
  entities: Readonly<Uint32Array> = new Uint32Array(0);
  flags = new Uint8Array(0);
  /** The first entity of this frame that could not be uploaded. It is left out, and the rest go on. */
  failure: unknown;
  /** By entity. */
  protected readonly items: (Item | undefined)[] = [];
  readonly #shadowChanges: ShadowChanges;
  #fades = new Float64Array(0);
  #visible = new Uint32Array(0);

  constructor(gpu: Gpu, shadowChanges: ShadowChanges) {
    this.objects = new ObjectTable(gpu);
    this.#shadowChanges = shadowChanges;
  }

  /** Whether what an entity holds is what its component now asks for. */
  protected abstract isCurrent(entity: Entity, item: Item): boolean;
  /** Undefined when it has nothing to draw. */
  protected abstract acquire(entity: Entity): Item | undefined;
  protected abstract release(item: Item): void;

  get boxes(): Float64Array {
    return this.objects.boxes;
  }

  remove(entity: Entity): void {
    const item = this.items[entity];
    if (!item) return;
    if (this.flags[entity] & CASTS_ANY) this.#shadowChanges.note(this.boxes, entity, this.flags[entity]);
    this.items[entity] = undefined;
    this.flags[entity] = 0;
    this.release(item);
  }

  endFrame(): void {
    this.objects.endFrame();
    this.failure = undefined;
  }

  protected boxOf(_entity: Entity, item: Item): Float64Array {
    return item.box;
  }

  /** Takes the values of an entity whose material reads them, and returns whether they changed. */
  protected readValues(_entity: Entity): boolean {
    return false;
  }

  protected variantOf(entity: Entity): number {
    return this.flags[entity] & (VARIANT.mirrored | VARIANT.fading);
  }

  protected findVisible(view: View, selection: Selection): Uint32Array {
    return findVisible(this, view, selection, this.#visible);
  }

  protected track(entities: Readonly<Uint32Array>, columns: Columns, { matrices, moved, timePassed }: Movement): void {
    this.#reserve(entities);
    const { objects, flags, boxes, items } = this;
    const { visible, castShadow, fade } = columns;
    const fades = this.#fades;
    const changes = this.#shadowChanges;
    // Imported constants are looked up at each use.
    const { moving: castsMoving, still: castsStill } = CASTS;
    const { mirrored, fading } = VARIANT;
    const shown = SHOWN;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      let item = items[entity];
      const isNew = item === undefined;
      const swapped = item === undefined || !this.isCurrent(entity, item);
      if (swapped) item = this.#swap(entity);
      if (!item) continue;

      const { material } = item;
      const { program } = material;
      const placed = (program.readsValues && this.readValues(entity)) || swapped || moved[entity] === 1;
      const share = fade[entity];
      const before = flags[entity];
      let now = before & mirrored;
      if (placed) {
        if (before & CASTS_ANY) changes.noteLeaving(boxes, entity, before);
        now = objects.place(entity, matrices, this.boxOf(entity, item), material) ? mirrored : 0;
      }
      now |= (placed && !swapped) || program.animated ? HAS_MOVED : before & HAS_MOVED;
      if (visible[entity] && share !== 0) now |= share < 1 && share > -1 ? shown | fading : shown;
      // Of two levels that cross-fade, only the more solid casts: dithered, each would speckle the other.
      if (now & shown && castShadow[entity] && !program.blended && (share >= 0.5 || share < -0.5)) {
        now |= now & HAS_MOVED ? castsMoving : castsStill;
      }
      flags[entity] = now;
      const changed = (placed ? now | (before & castsMoving) : before ^ now) & CASTS_ANY;
      if (changed) changes.note(boxes, entity, changed);
      else if (program.animated && timePassed && now & CASTS_ANY) changes.note(boxes, entity, now, swayOf(material));
      if (placed || share !== fades[entity]) objects.commit(entity, share, isNew);
      fades[entity] = share;
    }
    objects.upload();
  }

  #swap(entity: Entity): Item | undefined {
    this.remove(entity);
    try {
      this.items[entity] = this.acquire(entity);
    } catch (error) {
      this.failure ??= error;
    }
    return this.items[entity];
  }

  #reserve(entities: Readonly<Uint32Array>): void {
    this.entities = entities;
    const capacity = (entities.at(-1) ?? 0) + 1;
    this.objects.reserve(capacity);
    this.flags = withRoom(this.flags, capacity);
    this.#fades = withRoom(this.#fades, capacity);
    this.#visible = withRoom(this.#visible, entities.length);
    while (this.items.length < capacity) this.items.push(undefined);
  }
}

/** How far time alone can change a material's outline, in metres. A cut-out can change anywhere. */
function swayOf({ program, reach }: GpuMaterial): number {
  return program.alphaMode === 'mask' ? Infinity : reach;
}
