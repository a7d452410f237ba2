import { defineComponent, type Store } from '../../../engine/ecs/component.js';
import { field } from '../../../engine/ecs/field.js';

const none = field.number(Number.NaN);

/**
 * The fractions of a `Trip` and its `Route` that each tick reads. As fields, each would be an object of its own on the
 * heap, and a large crowd would spend a tenth of its time waiting for them. The planner holds the table, not the world.
 */
export const TripNumbers = defineComponent('TripNumbers', {
  targetX: none,
  targetZ: none,
  goalKey: none,
  lastX: none,
  lastZ: none,
  leastToGo: field.number(Infinity),
  stalledSeconds: field.number(),
  impatience: field.number(),
  nextX: none,
  nextZ: none,
  lengthBeyond: none,
  sharpness: none,
  shortfall: none,
});

export type TripColumns = Store<typeof TripNumbers.schema>;
