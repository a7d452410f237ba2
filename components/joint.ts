import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';

/** Holds a dynamic body to another body, or to the world. It is idle while either has gone. */
export const Joint = defineComponent(
  'Joint',
  {
    type: field.choice(['fixed', 'hinge', 'ball', 'slider', 'rope', 'spring']),
    /** The dynamic `RigidBody` that is held. Null: the joint's own entity. */
    body: field.entity(),
    /** What it is held to. Null: the world. */
    other: field.entity(),
    /** From the body's origin, along its own axes. */
    anchor: field.vec3([0, 0, 0], { unit: 'm' }),
    /** The same for `other`, or a point of the world. Null: physics sets it to where `anchor` is. */
    otherAnchor: field.nullable(field.vec3([0, 0, 0], { unit: 'm' })),
    /** How the body is turned against `other` at rest. Null: physics sets it as it finds them. */
    restRotation: field.nullable(field.rotation()),
    /** What a hinge turns about, or a slider moves along, in the body's own axes. */
    axis: field.vec3([0, 1, 0]),
    /** The least and the most from rest: degrees for a hinge, and metres for a slider. */
    limits: field.nullable(field.vec2([-90, 90])),
    /** The degrees or metres a second at which a hinge or a slider is driven. With 0, the motor is a brake. */
    motorSpeed: field.number(0),
    /** The most that the motor has, in newton metres or newtons. With 0 there is none. */
    motorForce: field.number(0, { min: 0 }),
    /** Of a rope, or of a spring at rest. Null: physics sets it to the distance between the anchors. */
    length: field.nullable(field.number(1, { min: 0, unit: 'm' })),
    /** Of a spring. */
    stiffness: field.number(100, { min: 0, unit: 'N/m' }),
    damping: field.number(1, { min: 0, unit: 'N·s/m' }),
    /** Whether the two bodies still collide with each other. */
    collides: field.boolean(false),
  },
  { plugin: 'physics' },
);
