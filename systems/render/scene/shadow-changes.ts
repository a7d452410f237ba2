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

  /** Notes an entity's box as it is now. `metres` is how far its outline changed, if by less than its size. */
  note(boxes: Float64Array, entity: Entity, flags: number, metres = Infinity): void {
    const records = this.#records;
    const at = RECORD.stride * Math.min(this.#count, MOST_RECORDS);
    if (this.#count <= MOST_RECORDS) {
      records.fill(0, at, at + RECORD.stride);
      if (this.#count++ === MOST_RECORDS) records.fill(EVERYWHERE_METRES, at + 3, at + 6);
      else for (let part = 0; part < 6; part++) records[at + part] = boxes[6 * entity + part];
    }
    const size = halfSize(boxes, entity);
    const change = Math.min(size, metres);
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
}
