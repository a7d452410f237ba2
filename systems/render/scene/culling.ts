// Frustum culling on the main thread, over the flags and boxes that `Drawables` keeps.
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Frustum, View } from '../view.js';

// An entity's flags. The lowest two are those of VARIANT.
export const SHOWN = 8;
/** Shadow casters that have never moved, and those that have. */
export const CASTS = { still: 16, moving: 32 } as const;

export type Casters = keyof typeof CASTS;
export type Selection = Casters | 'shown';

export interface Cullable {
  readonly entities: Readonly<Uint32Array>;
  /** By entity. */
  readonly flags: Uint8Array;
  /** At `6 * entity`: the centre in the world, then half the size. */
  readonly boxes: Float64Array;
}

export function halfSize(boxes: Float64Array, entity: Entity): number {
  return Math.max(boxes[6 * entity + 3], boxes[6 * entity + 4], boxes[6 * entity + 5]);
}

/** A shadow map leaves out what is under a texel across. This is that size, halved. */
export function smallestCaster({ halfHeight, height }: Frustum): number {
  return halfHeight / height;
}

/** The entities that a view draws. They are written to `room`, so use them before it is used again. */
export function findVisible(
  { entities, flags, boxes }: Cullable,
  view: View,
  selection: Selection,
  room: Uint32Array,
): Uint32Array {
  const wanted = selection === 'shown' ? SHOWN : CASTS[selection];
  const smallest = selection === 'shown' ? 0 : smallestCaster(view.frustum);
  let count = 0;
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i];
    if (!(flags[entity] & wanted)) continue;
    if (smallest > 0 && halfSize(boxes, entity) < smallest) continue;
    if (view.sees(boxes, 6 * entity)) room[count++] = entity;
  }
  return room.subarray(0, count);
}

/** Widens `min` and `max` to hold everything that is shown. */
export function widenBounds({ entities, flags, boxes }: Cullable, min: number[], max: number[]): void {
  for (let i = 0; i < entities.length; i++) {
    if (!(flags[entities[i]] & SHOWN)) continue;
    for (let axis = 0, at = 6 * entities[i]; axis < 3; axis++, at++) {
      if (boxes[at] - boxes[at + 3] < min[axis]) min[axis] = boxes[at] - boxes[at + 3];
      if (boxes[at] + boxes[at + 3] > max[axis]) max[axis] = boxes[at] + boxes[at + 3];
    }
  }
}
