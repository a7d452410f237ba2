import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/** Free flight, from wherever the entity's `Transform` has it. It keeps moving while the app is paused. */
export const FlyCamera = defineComponent(
  'FlyCamera',
  {
    /** Metres a second. The wheel changes it. */
    speed: field.number(30, { min: 0, unit: 'm/s' }),
    /** The least height over the terrain, in metres. */
    clearance: field.number(2, { unit: 'm' }),
  },
  { requires: [Transform], plugin: 'cameras' },
);

/** Circles a point, from wherever the entity's `Transform` has it. */
export const OrbitCamera = defineComponent(
  'OrbitCamera',
  { target: field.vec3([0, 0, 0], { unit: 'm' }), clearance: field.number(2, { unit: 'm' }) },
  { requires: [Transform], plugin: 'cameras' },
);

/** Looks at an entity from behind, and comes closer wherever the ground, a tree or a collider would be in the way. */
export const FollowCamera = defineComponent(
  'FollowCamera',
  {
    /** With none, or once it is despawned, the camera stays where it is. */
    target: field.entity(),
    /** From the target's origin to the point that is looked at, along the world's axes. Keep it clear of the ground. */
    offset: field.vec3([0, 1.5, 0], { unit: 'm' }),
    /** Metres. The wheel changes it, within `distanceRange`. */
    distance: field.number(6, { min: 0, unit: 'm' }),
    distanceRange: field.vec2([1.5, 30], { min: 0, unit: 'm' }),
    /** Degrees: at 0 it looks along -Z, and at 90 along +X. The player turns it. */
    heading: field.angle(0),
    /** Degrees that it looks down. The player turns it. */
    pitch: field.angle(15, { min: -89, max: 89 }),
    /** The metres that it keeps from rock. */
    clearance: field.number(0.3, { min: 0, unit: 'm' }),
    /** Set by the rig: the share of `distance` that rock has left it. */
    reach: field.number(1, { min: 0, max: 1 }),
  },
  { requires: [Transform], plugin: 'cameras' },
);

/** Looks out from an entity's eyes. */
export const FirstPersonCamera = defineComponent(
  'FirstPersonCamera',
  {
    /** With none, or once it is despawned, the camera turns where it is. */
    target: field.entity(),
    /** From the target's origin to its eyes, along the world's axes. */
    offset: field.vec3([0, 1.65, 0], { unit: 'm' }),
    /** Degrees: at 0 it looks along -Z, and at 90 along +X. The player turns it. */
    heading: field.angle(0),
    /** Degrees that it looks down. The player turns it. */
    pitch: field.angle(0, { min: -89, max: 89 }),
    /** Multiplies how fast it turns. */
    sensitivity: field.number(1, { min: 0 }),
  },
  { requires: [Transform], plugin: 'cameras' },
);

/** Looks down on a point of the ground, as in a strategy game, or on an entity. */
export const TopDownCamera = defineComponent(
  'TopDownCamera',
  {
    /** The point that is looked at. The player pans it, and its height follows the terrain. */
    focus: field.vec3([0, 0, 0], { unit: 'm' }),
    /** While there is one, `focus` follows it, and the player does not pan. */
    target: field.entity(),
    /** Metres. The wheel changes it within `distanceRange`, and an orthographic camera's `viewHeight` with it. */
    distance: field.number(60, { min: 0.01, unit: 'm' }),
    distanceRange: field.vec2([5, 2000], { min: 0, unit: 'm' }),
    /** Degrees: at 0 the top of the picture is -Z, and at 90 it is +X. The player turns it. */
    heading: field.angle(0),
    /** Degrees that it looks down. */
    pitch: field.angle(60, { min: 1, max: 90 }),
    /** The least height over the terrain, in metres. */
    clearance: field.number(2, { unit: 'm' }),
  },
  { requires: [Transform], plugin: 'cameras' },
);
