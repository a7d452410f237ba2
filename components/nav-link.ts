import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** A way between two places that agents cannot walk: a jump, a ladder, a door or a lift. Each end joins the floor nearest to it. */
export const NavLink = defineComponent(
  'NavLink',
  {
    /** Its ends, in the entity's own space. */
    from: field.vec3([0, 0, 0], { unit: 'm' }),
    to: field.vec3([0, 0, -1], { unit: 'm' }),
    /** A jump is crossed in an arc, and the others in a straight line. */
    kind: field.choice(['jump', 'ladder', 'door', 'lift']),
    /** Whether it also leads from `to` to `from`. */
    twoWay: field.boolean(true),
    /** No route uses it while this is off. An agent that is on it goes on to its end. */
    enabled: field.boolean(true),
    /** How long a crossing takes. Null: its length at the agent's speed. */
    seconds: field.nullable(field.number(1, { min: 0, unit: 's' })),
    /** Metres of plain ground that an agent would walk to avoid it, on top of its length. */
    cost: field.number(0, { min: 0, unit: 'm' }),
    /** Agents of a greater radius do not use it. */
    maxRadius: field.number(50, { min: 0, unit: 'm' }),
  },
  { requires: [Transform] },
);
