import { isMesh } from '../assets/geometry/checks.js';
import type { MeshData } from '../assets/geometry/mesh.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityHandle, EntityRef } from '../engine/ecs/handle.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import type { Ray, RayHit } from '../engine/math/ray.js';
import type { Vec3, Vec4 } from '../engine/math/types.js';
import { Transform } from './transform.js';

/** There are sixteen layers, one for each bit. The ground is on the first. */
const ALL_LAYERS = 0xffff;

const layering = {
  /** A bit for each layer that it is on. */
  layers: field.integer(1, { min: 0, max: ALL_LAYERS }),
  /** A bit for each layer that it meets. Two things meet only if each is on a layer that the other meets. */
  meets: field.integer(ALL_LAYERS, { min: 0, max: ALL_LAYERS }),
};

const footing = {
  /** Set by physics while it is held still, because the ground round it has not loaded. */
  waiting: field.boolean(),
  /**
   * Set by physics from when it passes over a hole or the map's edge until it is above the terrain again. At any other
   * time, whatever is found under the terrain is put back on top. Set it yourself to spawn something in a cave.
   */
  offTerrain: field.boolean(),
};

/** Moves an entity, with the `Collider` on it and those on its descendants. Every field may be set at any time. */
export const RigidBody = defineComponent(
  'RigidBody',
  {
    /** Physics moves a dynamic body. A kinematic one follows its `Transform` and its velocities, and pushes others. */
    type: field.choice(['dynamic', 'kinematic', 'fixed']),
    /** Metres a second. */
    velocity: field.vec3([0, 0, 0], { unit: 'm/s' }),
    /** Radians a second about the world's x, y and z. */
    angularVelocity: field.vec3([0, 0, 0], { unit: 'rad/s' }),
    /** Newtons at the centre of mass, for as long as it is set. */
    force: field.vec3([0, 0, 0], { unit: 'N' }),
    /** Newton metres, for as long as it is set. */
    torque: field.vec3([0, 0, 0], { unit: 'N·m' }),
    /** Drag: the rate, per second, at which the velocity decays. */
    damping: field.number(0, { min: 0, unit: '1/s' }),
    angularDamping: field.number(0, { min: 0, unit: '1/s' }),
    gravityScale: field.number(1),
    lockRotation: field.boolean(),
    /** Sweeps the body along each step, so that it cannot pass through thin things however fast it is. */
    continuous: field.boolean(true),
    ...footing,
  },
  { requires: [Transform], plugin: 'physics', moves: true },
);

/** A solid shape, or a trigger. It belongs to the nearest body at or above its entity; with none, it is fixed. */
export const Collider = defineComponent(
  'Collider',
  {
    /** 'convex' is the hull of `geometry`. 'mesh' is its triangles, which suits things that physics does not move. */
    shape: field.choice(['box', 'sphere', 'capsule', 'cylinder', 'convex', 'mesh']),
    /** A box's whole sides. */
    size: field.vec3([1, 1, 1], { min: 0, unit: 'm' }),
    radius: field.number(0.5, { min: 0, unit: 'm' }),
    /** The whole height of a capsule or a cylinder, along y. Null: as `capsuleMesh` and `cylinderMesh`, 2 and 1. */
    height: field.nullable(field.number(1, { above: 0, unit: 'm' })),
    /** Null: that of the entity's `Mesh`. */
    geometry: field.asset<MeshData | null>(null, 'mesh', isMesh),
    /** From the entity's origin to the shape's. */
    offset: field.vec3([0, 0, 0], { unit: 'm' }),
    /** Kilograms. */
    mass: field.number(1, { min: 0, unit: 'kg' }),
    friction: field.number(0.5, { min: 0 }),
    /** The share of its speed that a bounce keeps. The bouncier of two colliders decides. */
    restitution: field.number(0, { min: 0, max: 1 }),
    /** A trigger stops nothing and weighs nothing. It reports what enters and leaves it. */
    trigger: field.boolean(),
    ...layering,
  },
  { requires: [Transform] },
);

/** An upright capsule that walks, with its feet at the entity's position. */
export const CharacterController = defineComponent(
  'CharacterController',
  {
    /** The velocity to walk at, in metres a second, until it is set again. Its y is ignored. */
    move: field.vec3([0, 0, 0], { unit: 'm/s' }),
    /** Set an upward speed to jump in the next step, if the character is on the ground. Physics sets it back to 0. */
    jump: field.number(0, { min: 0, unit: 'm/s' }),
    /** Degrees a second at which it turns its -Z towards `move`. With 0, turning it is left to the game. */
    turnRate: field.number(0, { min: 0, unit: '°/s' }),
    radius: field.number(0.35, { min: 0.05, unit: 'm' }),
    height: field.number(1.8, { min: 0.1, unit: 'm' }),
    /** Degrees. Steeper ground cannot be climbed or stood on. */
    maxSlope: field.angle(50, { min: 0, max: 89 }),
    /** The highest ledge that it steps on to, and the deepest drop that it follows without leaving the ground. */
    stepHeight: field.number(0.4, { min: 0, unit: 'm' }),
    /** Kilograms, for pushing dynamic bodies. */
    mass: field.number(70, { min: 0, unit: 'kg' }),
    gravityScale: field.number(1),
    /** Set by physics: how it really moved along x and z, and its speed of rise or fall. Set y to launch it. */
    velocity: field.vec3([0, 0, 0], { unit: 'm/s' }),
    /** Set by physics: the level velocity of its platform, which it keeps in the air. Its y is ignored. */
    momentum: field.vec3([0, 0, 0], { unit: 'm/s' }),
    /** Set by physics. */
    grounded: field.boolean(),
    ...layering,
    ...footing,
  },
  { requires: [Transform], plugin: 'physics', moves: true },
);

/** Two things that touch. */
export interface Collision {
  /** The entity with the `Collider` or the `CharacterController`. */
  readonly a: EntityHandle;
  /** Null for the ground: the terrain, cliffs and rocks together. */
  readonly b: EntityHandle | null;
}

/** A trigger, and what entered or left it. */
export interface TriggerCrossing {
  readonly trigger: EntityHandle;
  readonly other: EntityHandle;
}

/** Two things began to touch. */
export const CollisionStarted = defineEvent<Collision>('CollisionStarted');
/** It also follows a despawn, so a handle may no longer be alive. */
export const CollisionEnded = defineEvent<Collision>('CollisionEnded');
/** Something began to overlap a trigger. */
export const TriggerEntered = defineEvent<TriggerCrossing>('TriggerEntered');
/** It also follows a despawn, so a handle may no longer be alive. */
export const TriggerExited = defineEvent<TriggerCrossing>('TriggerExited');

/** Where a ray met a collider or the ground. */
export interface PhysicsHit extends RayHit {
  /** Null for the ground. */
  readonly entity: EntityHandle | null;
  /** As in `GroundHit`. */
  readonly approximate?: boolean;
}

/** What a physics ray may hit. */
export interface PhysicsRayOptions {
  /** An entity to pass through, such as the one that is looking. For a body, that is all of its colliders. */
  readonly ignore?: EntityRef;
  /** A bit for each layer that can be hit. Default: all. */
  readonly layers?: number;
  /** Whether triggers can be hit. Default: false. */
  readonly triggers?: boolean;
  /** Whether dynamic bodies and characters can be hit. Default: true. */
  readonly dynamic?: boolean;
}

/** The shape of a cast or an overlap query, with the sizes and defaults of a `Collider`. */
export interface QueryShape {
  /** Default: `sphere`. */
  readonly shape?: 'sphere' | 'box' | 'capsule';
  readonly radius?: number;
  readonly height?: number;
  readonly size?: Vec3;
  readonly rotation?: Vec4;
}

/** What the `Physics` resource holds. */
export interface PhysicsWorld {
  /** Metres a second squared. Characters take only its y. */
  gravity: Vec3;
  /** The first hit on a collider or a character, as of the last step, or on the ground at any distance. */
  raycast(ray: Ray, options?: PhysicsRayOptions): PhysicsHit | null;
  /** As `raycast`, for a shape whose centre goes along the ray. `distance` is how far it got, and `point` where it touched. */
  castShape(shape: QueryShape, ray: Ray, options?: PhysicsRayOptions): PhysicsHit | null;
  /** The colliders and characters that a shape overlaps, as of the last step. The ground is not among them. */
  overlap(shape: QueryShape, position: Vec3, options?: PhysicsRayOptions): EntityHandle[];
  /** Changes a dynamic body's velocities at once. The impulse is in newton seconds; off its centre, it spins it too. */
  applyImpulse(body: EntityRef, impulse: Vec3, point?: Vec3): void;
}

/** Gravity, queries and impulses. */
export const Physics = defineResource<PhysicsWorld>('Physics', { providedBy: 'the physics() plugin' });
