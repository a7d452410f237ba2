import type { Entity } from '../../../engine/ecs/handle.js';
import type { View } from '../view.js';
import { CASTS, type Casters, halfSize, smallestCaster } from './culling.js';

/** Changes beyond this many in a frame share one record, which is taken to be everywhere. */
const MOST_RECORDS = 64;
const EVERYWHERE_METRES = 1e30;
/** A record is a box, and then the size of the change among the still casters and among the moving ones. */
export const RECORD = { still: 6, moving: 7, stride: 8 } as const;

/** Where shadow casters changed in this frame, so that only the shadow maps that show them are drawn again. */
export class ShadowChanges {
  /** Half the longest side of the largest caster that has ever moved, in metres. */
  largestMover = 0;
  /** Each is called in every frame, drawn or not, while it can ask about that frame's changes. */
  readonly listeners = new Set<() => void>();
  /** This frame's, laid out as `RECORD` says. */
  readonly records = new Float64Array(RECORD.stride * (MOST_RECORDS + 1));
  count = 0;
  /** It hears of each entity that is noted, whether it casts or not. */
  watcher: ShadowChanges['note'] | undefined;

  /** Whether further changes are taken to be everywhere. */
  get isFull(): boolean {
    return this.count > MOST_RECORDS;
  }

  /** Notes an entity's box as it is now, if `flags` say that it casts. With `sway`, its outline changed by only that. */
  note(boxes: Float64Array, entity: Entity, flags: number, sway?: number): void {
    this.watcher?.(boxes, entity, flags, sway);
    if (!(flags & CASTS.any)) return;
    if (this.count >= MOST_RECORDS) this.#fill();
    else {
      const at = RECORD.stride * this.count++;
      for (let part = 0; part < RECORD.stride; part++) {
        this.records[at + part] = part < 6 ? boxes[6 * entity + part] : 0;
      }
    }
    this.#enlarge(flags, halfSize(boxes, entity), sway);
  }

  /** Notes changes to casters of up to a half size, wherever they are. */
  noteAnywhere(flags: number, size: number, sway?: number): void {
    this.#fill();
    this.#enlarge(flags, size, sway);
  }

  /** Whether any change is in a shadow map's view, and large enough to show there. */
  showIn(view: View, casters: Casters): boolean {
    const smallest = smallestCaster(view.frustum);
    const size = RECORD[casters];
    for (let at = 0; at < RECORD.stride * this.count; at += RECORD.stride) {
      if (this.records[at + size] >= smallest && view.sees(this.records, at)) return true;
    }
    return false;
  }

  endFrame(): void {
    this.count = 0;
  }

  #enlarge(flags: number, size: number, sway = Infinity): void {
    const records = this.records;
    const at = RECORD.stride * (this.count - 1);
    const change = Math.min(size, sway);
    if (flags & CASTS.still && change > records[at + RECORD.still]) records[at + RECORD.still] = change;
    if (!(flags & CASTS.moving)) return;
    if (change > records[at + RECORD.moving]) records[at + RECORD.moving] = change;
    if (size > this.largestMover) this.largestMover = size;
  }

  #fill(): void {
    if (this.isFull) return;
    const last = RECORD.stride * MOST_RECORDS;
    this.records.fill(0, RECORD.stride * this.count).fill(EVERYWHERE_METRES, last + 3, last + 6);
    this.count = MOST_RECORDS + 1;
  }
}
