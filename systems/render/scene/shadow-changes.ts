import type { Entity } from '../../../engine/ecs/handle.js';
import type { View } from '../view.js';
import { CASTS, type Casters, halfSize, smallestCaster } from './culling.js';

/** Changes beyond this many in a frame share one record, which is taken to be everywhere. */
const MOST_RECORDS = 64;
const EVERYWHERE_METRES = 1e30;
/** A record is a box, and then the size of the change among the still casters and among the moving ones. */
const RECORD = { still: 6, moving: 7, stride: 8 } as const;

/** Where shadow casters changed in this frame, so that only the shadow maps that show them are drawn again. */
export class ShadowChanges {
  /** Half the longest side of the largest caster that has ever moved, in metres. */
  largestMover = 0;
  readonly #records = new Float64Array(RECORD.stride * (MOST_RECORDS + 1));
  #count = 0;

  /** Notes where an entity is about to move from. Among many movers, where it moves to says as much. */
  noteLeaving(boxes: Float64Array, entity: Entity, flags: number): void {
    if (flags & CASTS.still || this.#count <= MOST_RECORDS) this.note(boxes, entity, flags);
  }

  /** Notes an entity's box as it is now. With `sway`, its outline changed only by that many metres. */
  note(boxes: Float64Array, entity: Entity, flags: number, sway?: number): void {
    const records = this.#records;
    if (this.#count <= MOST_RECORDS) this.#addRecord(boxes, entity);
    const at = RECORD.stride * (this.#count - 1);
    const size = halfSize(boxes, entity);
    const change = sway !== undefined && sway < size ? sway : size;
    if (flags & CASTS.still && change > records[at + RECORD.still]) records[at + RECORD.still] = change;
    if (!(flags & CASTS.moving)) return;
    if (change > records[at + RECORD.moving]) records[at + RECORD.moving] = change;
    if (size > this.largestMover) this.largestMover = size;
  }

  /** Whether any change is in a shadow map's view, and large enough to show there. */
  showIn(view: View, casters: Casters): boolean {
    const smallest = smallestCaster(view.frustum);
    for (let at = 0; at < RECORD.stride * this.#count; at += RECORD.stride) {
      if (this.#records[at + RECORD[casters]] >= smallest && view.sees(this.#records, at)) return true;
    }
    return false;
  }

  endFrame(): void {
    this.#count = 0;
  }

  #addRecord(boxes: Float64Array, entity: Entity): void {
    const at = RECORD.stride * this.#count;
    this.#records.fill(0, at, at + RECORD.stride);
    if (this.#count++ === MOST_RECORDS) this.#records.fill(EVERYWHERE_METRES, at + 3, at + 6);
    else for (let part = 0; part < 6; part++) this.#records[at + part] = boxes[6 * entity + part];
  }
}
