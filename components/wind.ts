import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { World } from '../engine/ecs/world.js';
import { cosDegrees, sinDegrees } from '../engine/math/trig.js';
import type { Vec2 } from '../engine/math/types.js';

const BREEZE = { bearing: 70, speed: 4, gustiness: 0.5 } as const;

/** The one wind that plants and the weather move in. A world with none has a light breeze. Change it at any time. */
export const Wind = defineComponent('Wind', {
  /** Where it blows to, in degrees: 0 is north (-z), and 90 is east. */
  bearing: field.angle(BREEZE.bearing),
  /** 0 is still, 4 a breeze and 20 a gale. */
  speed: field.number(BREEZE.speed, { min: 0, max: 60, unit: 'm/s' }),
  /** From 0, where it is steady, to 1, where it comes only in gusts. */
  gustiness: field.number(BREEZE.gustiness, { min: 0, max: 1 }),
});

/** The world's wind. `direction` is the unit x and z that it blows along. */
export function windOf(world: World): { readonly direction: Vec2; readonly speed: number; readonly gustiness: number } {
  const [entity] = world.query(Wind);
  const { bearing, speed, gustiness } = entity === undefined ? BREEZE : world.get(entity, Wind);
  return { direction: [sinDegrees(bearing), -cosDegrees(bearing)], speed, gustiness };
}
