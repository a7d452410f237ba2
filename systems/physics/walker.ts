import type * as Rapier from '@dimforge/rapier3d-compat';
import type { CharacterController } from '../../components/physics.js';
import type { Store, Values } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import { type Space, UPRIGHT, ZERO } from './space.js';

type Schema = typeof CharacterController.schema;

interface Wall {
  readonly collider: Rapier.Collider;
  /** Towards the capsule. */
  readonly normal: Rapier.Vector;
  readonly depth: number;
}

/** The gap that the capsule keeps from everything, without which casts from it would start in contact. */
export const SKIN_METRES = 0.02;
/** How far it is moved off a surface that it slides along. Rapier's default lets it catch on flat triangles. */
const NUDGE_METRES = 0.001;
/** Grazing the ground can trip a character or cost it a whole step, so it walks this far up, and is snapped back. */
const HOVER_METRES = 0.01;
/** The tread that a step must have. */
const TREAD_METRES = 0.1;
/** The probe for the ground is thinner than the capsule, so that a floor is found before a wall beside it. */
const PROBE_SHARE = 0.8;
/** A move that gets less than this share of the way has been stopped. */
const STOPPED_SHARE = 0.1;
/** The fall that is tried, to see whether a character can slide. */
const TRIAL_METRES = 0.2;
const DOWN: Readonly<Rapier.Vector> = { x: 0, y: -1, z: 0 };

/** Gravity, jumps and steep ground, over Rapier's move-and-slide. That alone counts any slope as something to stand on. */
export class Walker {
  readonly #space: Space;
  readonly #body: Rapier.RigidBody;
  readonly #controller: Rapier.KinematicCharacterController;
  #probe: Rapier.Ball | undefined;
  #head: Rapier.Ball | undefined;
  #reach: Rapier.Capsule | undefined;
  #radius = 0;
  #height = 0;
  #leastNormalY = 0;

  constructor(space: Space, body: Rapier.RigidBody) {
    this.#space = space;
    this.#body = body;
    this.#controller = space.world.createCharacterController(SKIN_METRES);
    this.#controller.setNormalNudgeFactor(NUDGE_METRES);
  }

  configure({ radius, height, maxSlope, stepHeight, mass }: Values<Schema>): void {
    const controller = this.#controller;
    this.#radius = radius;
    this.#height = height;
    this.#head = new this.#space.rapier.Ball(radius + HOVER_METRES);
    this.#reach = new this.#space.rapier.Capsule(height / 2 - radius, radius + SKIN_METRES);
    this.#probe = new this.#space.rapier.Ball(PROBE_SHARE * (radius - SKIN_METRES));
    this.#leastNormalY = Math.cos(maxSlope * RADIANS_PER_DEGREE);
    controller.setMaxSlopeClimbAngle(maxSlope * RADIANS_PER_DEGREE);
    controller.setMinSlopeSlideAngle(maxSlope * RADIANS_PER_DEGREE);
    controller.enableAutostep(stepHeight, TREAD_METRES, false);
    controller.enableSnapToGround(Math.max(stepHeight, 2 * SKIN_METRES));
    controller.setCharacterMass(mass);
  }

  /** Returns how far the character moves in this step, and updates its `velocity`, `grounded` and `jump`. */
  walk(capsule: Rapier.Collider, columns: Store<Schema>, entity: Entity, seconds: number): Rapier.Vector {
    const { move, jump, velocity, grounded, gravityScale } = columns;
    const at = 3 * entity;
    const met = this.#probeGround(capsule);
    const walls = this.#wallsAgainst(capsule, met && met.time_of_impact > 0 ? met.collider.parent() : null);
    // A fast wall can reach the probe, and must not pass for the ground.
    const under = walls.some(({ collider }) => collider === met?.collider) ? null : met;
    const carried = grounded[entity] ? this.#carriedBy(under, seconds) : ZERO;
    const steep = under && this.#isSteep(capsule, under) && !this.#isWedged(capsule) ? under.normal1 : undefined;
    const gain = this.#space.world.gravity.y * gravityScale[entity] * seconds;
    const rise = grounded[entity] && jump[entity] > 0 ? jump[entity] : velocity[at + 1];
    jump[entity] = 0;
    const standing = grounded[entity] === 1 && rise <= 0 && !steep;
    // With half of the step's gain, a jump is as high at any step length.
    const y = standing ? 0 : (rise + gain / 2) * seconds;
    const wanted = { x: move[at] * seconds + carried.x, y, z: move[at + 2] * seconds + carried.z };
    if (steep) cancelClimb(wanted, steep);
    for (const { normal } of walls) cancelClimb(wanted, normal);
    const shove = walls.length > 0 ? this.#giveWay(capsule, walls) : ZERO;

    // The capsule rises with a platform at once, or it would start inside it.
    const hovering = standing && (wanted.x !== 0 || wanted.z !== 0) && this.#hasHeadroom(capsule);
    const lift = carried.y + (hovering ? HOVER_METRES : 0);
    if (lift !== 0) shift(capsule, { x: 0, y: lift, z: 0 });
    const moved = this.#slide(capsule, wanted, carried === ZERO ? seconds : 0, walls);
    const landed = y <= 0 && !steep && this.#controller.computedGrounded();
    const bumped = y > 0 && moved.y < STOPPED_SHARE * y;
    grounded[entity] = Number(landed);
    moved.x += shove.x;
    moved.z += shove.z;
    velocity[at] = moved.x / seconds;
    velocity[at + 1] = landed || bumped ? 0 : rise + gain;
    velocity[at + 2] = moved.z / seconds;
    moved.y += lift;
    return moved;
  }

  free(): void {
    this.#space.world.removeCharacterController(this.#controller);
  }

  /**
   * Rapier also carries a character along with a platform, but only in the steps in which it happens to graze it. A
   * slide that takes no time is spared that, and pushes nothing.
   */
  #slide(
    capsule: Rapier.Collider,
    wanted: Rapier.Vector,
    seconds: number,
    passed: readonly Wall[] = [],
  ): Rapier.Vector {
    const { world } = this.#space;
    const { timestep } = world;
    const { EXCLUDE_SENSORS } = this.#space.rapier.QueryFilterFlags;
    const isMet = (other: Rapier.Collider): boolean =>
      other.parent() !== this.#body && passed.every(({ collider }) => collider !== other);
    const meets = this.#body.numColliders() > 1 || passed.length > 0 ? isMet : undefined;
    world.timestep = seconds;
    this.#controller.setApplyImpulsesToDynamicBodies(seconds > 0);
    this.#controller.computeColliderMovement(capsule, wanted, EXCLUDE_SENSORS, capsule.collisionGroups(), meets);
    world.timestep = timestep;
    return this.#controller.computedMovement();
  }

  /** The last arguments of Rapier's queries, for what stops this character. */
  #filterOf(capsule: Rapier.Collider): [Rapier.QueryFilterFlags, number, undefined, Rapier.RigidBody] {
    return [this.#space.rapier.QueryFilterFlags.EXCLUDE_SENSORS, capsule.collisionGroups(), undefined, this.#body];
  }

  #probeGround(capsule: Rapier.Collider): Rapier.ColliderShapeCastHit | null {
    const centre = this.#body.translation();
    centre.y += this.#radius;
    const probe = this.#probe as Rapier.Ball;
    return this.#space.world.castShape(centre, UPRIGHT, DOWN, probe, 0, this.#radius, true, ...this.#filterOf(capsule));
  }

  /** Without it, hovering would work the head into an overhang, a little in each step. */
  #hasHeadroom(capsule: Rapier.Collider): boolean {
    const centre = this.#body.translation();
    centre.y += this.#height - this.#radius + 2 * HOVER_METRES;
    const head = this.#head as Rapier.Ball;
    return this.#space.world.intersectionWithShape(centre, UPRIGHT, head, ...this.#filterOf(capsule)) === null;
  }

  /** The kinematic colliders that are moving into the capsule from the side, besides those of the platform that it rides. */
  #wallsAgainst(capsule: Rapier.Collider, platform: Rapier.RigidBody | null): Wall[] {
    const space = this.#space;
    const { ONLY_KINEMATIC, EXCLUDE_SENSORS } = space.rapier.QueryFilterFlags;
    const near: Rapier.Collider[] = [];
    const take = (collider: Rapier.Collider): boolean => near.push(collider) > 0;
    const filter = [ONLY_KINEMATIC | EXCLUDE_SENSORS, capsule.collisionGroups(), undefined, this.#body] as const;
    space.world.intersectionsWithShape(capsule.translation(), UPRIGHT, this.#reach as Rapier.Capsule, take, ...filter);
    return near.flatMap((collider) => {
      const body = collider.parent();
      if (!body || body === platform || space.partOf(collider).role !== 'solid') return [];
      const contact = collider.contactCollider(capsule, 2 * SKIN_METRES);
      if (!contact || Math.abs(contact.normal1.y) >= this.#leastNormalY) return [];
      const { normal1: normal, point1, distance } = contact;
      const { x, z } = body.velocityAtPoint(point1);
      return x * normal.x + z * normal.z > 0 ? { collider, normal, depth: Math.max(0, SKIN_METRES - distance) } : [];
    });
  }

  /** Moves the capsule level and out of some walls, as far as all else lets it, and returns how far that was. */
  #giveWay(capsule: Rapier.Collider, walls: readonly Wall[]): Rapier.Vector {
    const out = { ...ZERO };
    for (const { normal, depth } of walls) {
      const reach = depth / (normal.x ** 2 + normal.z ** 2);
      out.x += normal.x * reach;
      out.z += normal.z * reach;
    }
    const { x, z } = this.#slide(capsule, out, 0, walls);
    shift(capsule, { x, y: 0, z });
    return { x, y: 0, z };
  }

  /** How far a platform under the feet has just moved. */
  #carriedBy(under: Rapier.ColliderShapeCastHit | null, seconds: number): Rapier.Vector {
    const platform = under?.collider.parent();
    if (!platform?.isKinematic()) return ZERO;
    const { x, y, z } = platform.velocityAtPoint(this.#body.translation());
    return { x: x * seconds, y: y * seconds, z: z * seconds };
  }

  #isSteep(capsule: Rapier.Collider, { witness1: contact, normal1: normal }: Rapier.ColliderShapeCastHit): boolean {
    if (normal.y >= this.#leastNormalY) return false;
    // The edge of a stair meets the round foot steeply too, so the face just behind the contact has the last word.
    const { world, rapier } = this.#space;
    const x = contact.x - normal.x * SKIN_METRES;
    const z = contact.z - normal.z * SKIN_METRES;
    const ray = new rapier.Ray({ x, y: contact.y + SKIN_METRES, z }, DOWN);
    const face = world.castRayAndGetNormal(ray, 2 * SKIN_METRES, true, ...this.#filterOf(capsule));
    return !face || face.normal.y < this.#leastNormalY;
  }

  /** Whether there is nowhere to slide to, as between two rocks. A character could otherwise never get out. */
  #isWedged(capsule: Rapier.Collider): boolean {
    const { x, y, z } = this.#slide(capsule, { x: 0, y: -TRIAL_METRES, z: 0 }, 0);
    return Math.hypot(x, y, z) < STOPPED_SHARE * TRIAL_METRES;
  }
}

function shift(capsule: Rapier.Collider, by: Rapier.Vector): void {
  const { x, y, z } = capsule.translation();
  capsule.setTranslation({ x: x + by.x, y: y + by.y, z: z + by.z });
}

/** Takes away the part of a level move that goes into a slope. */
function cancelClimb(move: Rapier.Vector, { x, z }: Rapier.Vector): void {
  const into = Math.min(0, (move.x * x + move.z * z) / (x * x + z * z)) || 0;
  move.x -= into * x;
  move.z -= into * z;
}
