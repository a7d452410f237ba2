import type * as Rapier from '@dimforge/rapier3d-compat';
import type { CharacterController } from '../../components/physics.js';
import type { Values } from '../../engine/ecs/component.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import { groupsOf, type Part, type Space, UPRIGHT, ZERO } from './space.js';

export type CharacterSettings = Values<typeof CharacterController.schema>;

/** Where the foot meets something. */
export interface Footing {
  readonly collider: Rapier.Collider;
  readonly point: Rapier.Vector;
  /** Towards the foot. On an edge it is not that of either face. */
  readonly normal: Rapier.Vector;
  /** How far the foot would sink to meet it. It is 0 if the thing reaches into the foot. */
  readonly gap: number;
}

export interface SlideOptions {
  /** The step's length. A slide that takes no time pushes nothing. */
  readonly seconds?: number;
  readonly through?: readonly Rapier.Collider[];
  /** Whether it keeps to ground that falls away by up to a step. Default: true. */
  readonly snap?: boolean;
  /** A move that comes first. */
  readonly after?: Rapier.Vector;
}

export interface Slide {
  readonly moved: Rapier.Vector;
  /** Whether it ended on something, however steep. */
  readonly supported: boolean;
  readonly collisions: readonly Rapier.CharacterCollision[];
}

/** The gap that the capsule keeps from everything, without which casts from it would start in contact. */
export const SKIN_METRES = 0.02;
/** Grazing the ground can trip a character or cost it a whole step, so it walks this far up, and is snapped back. */
export const HOVER_METRES = 0.01;
/** The capsule never quite meets anything, so what is this near counts as touched. */
const TOUCH_METRES = 2.5 * SKIN_METRES;
/** How far it is moved off a surface that it slides along. Rapier's default lets it catch on flat triangles. */
const NUDGE_METRES = 0.001;
/** A contact whose normal has less y than this is with a wall, which holds nothing up. */
export const WALL_NORMAL_Y = 0.01;
/** The probe for the floor is thinner than the capsule, so that a floor is found before a wall beside it. */
const PROBE_SHARE = 0.8;
const DOWN: Readonly<Rapier.Vector> = { x: 0, y: -1, z: 0 };

/** A character's collider, and the queries that are made with its shape. All points are in Rapier's space. */
export class Capsule {
  readonly collider: Rapier.Collider;
  readonly settings: CharacterSettings;
  /** The y of the normal of the steepest ground that it can stand on. */
  readonly leastNormalY: number;
  readonly #space: Space;
  readonly #body: Rapier.RigidBody;
  readonly #controller: Rapier.KinematicCharacterController;
  /** The last arguments of Rapier's queries, for what stops this character. */
  readonly #filter: [Rapier.QueryFilterFlags, number, undefined, Rapier.RigidBody];

  constructor(space: Space, body: Rapier.RigidBody, part: Part, settings: CharacterSettings) {
    const { radius, height, maxSlope, mass, layers, meets } = settings;
    const groups = groupsOf(layers, meets);
    this.#space = space;
    this.#body = body;
    this.settings = settings;
    this.leastNormalY = Math.cos(maxSlope * RADIANS_PER_DEGREE);
    this.#filter = [space.rapier.QueryFilterFlags.EXCLUDE_SENSORS, groups, undefined, body];
    // Smaller by the gap that it keeps, so that the feet stand on the ground.
    const description = space.rapier.ColliderDesc.capsule(height / 2 - radius, radius - SKIN_METRES);
    this.collider = space.add(description.setTranslation(0, height / 2, 0).setCollisionGroups(groups), part, body);
    const controller = space.world.createCharacterController(SKIN_METRES);
    controller.setNormalNudgeFactor(NUDGE_METRES);
    controller.setMaxSlopeClimbAngle(maxSlope * RADIANS_PER_DEGREE);
    controller.setMinSlopeSlideAngle(maxSlope * RADIANS_PER_DEGREE);
    controller.setCharacterMass(mass);
    this.#controller = controller;
  }

  get feet(): Rapier.Vector {
    return this.#axisAt(0, ZERO);
  }

  /** Moves the collider for the queries of this step. The next step puts it back on its body. */
  shift(by: Rapier.Vector): void {
    this.collider.setTranslation(this.#axisAt(this.settings.height / 2, by));
  }

  /**
   * How far a move gets, by Rapier's move-and-slide. That also carries a character along with a platform, but only in
   * the steps in which it happens to graze it. A slide that takes no time is spared that.
   */
  slide(wanted: Rapier.Vector, { seconds = 0, through = [], snap = true, after }: SlideOptions = {}): Slide {
    const { world } = this.#space;
    const { timestep } = world;
    const controller = this.#controller;
    const isMet = (other: Rapier.Collider): boolean => other.parent() !== this.#body && !through.includes(other);
    const meets = this.#body.numColliders() > 1 || through.length > 0 ? isMet : undefined;
    const start = after && this.collider.translation();
    if (after) this.shift(after);
    if (snap) controller.enableSnapToGround(Math.max(this.settings.stepHeight, 2 * SKIN_METRES));
    else controller.disableSnapToGround();
    controller.setApplyImpulsesToDynamicBodies(seconds > 0);
    world.timestep = seconds;
    controller.computeColliderMovement(this.collider, wanted, this.#filter[0], this.#filter[1], meets);
    world.timestep = timestep;
    if (start) this.collider.setTranslation(start);
    const collisions = Array.from({ length: controller.numComputedCollisions() }).flatMap(
      (_, index) => controller.computedCollision(index) ?? [],
    );
    return { moved: controller.computedMovement(), supported: controller.computedGrounded(), collisions };
  }

  /** Where it would come down, after a move, on what may be no more than an edge in its skin. */
  drop(after: Rapier.Vector, reach: number): Footing | undefined {
    const { collisions } = this.slide({ x: 0, y: -reach, z: 0 }, { after });
    const hit = collisions.find(({ normal1 }) => normal1.y > WALL_NORMAL_Y);
    if (!hit?.collider) return undefined;
    return { collider: hit.collider, point: hit.witness1, normal: hit.normal1, gap: -hit.translationDeltaApplied.y };
  }

  /** What is under the middle of the foot, after a move. */
  floor(after = ZERO): Footing | undefined {
    return this.#castFoot(PROBE_SHARE, this.settings.radius, after);
  }

  /** What the foot rests on, after a move. */
  support(after: Rapier.Vector): Footing | undefined {
    return this.#castFoot(1, this.settings.radius / 2, after);
  }

  /** The normal of the face just behind a contact: on the edge of a stair, that of its tread. */
  faceAt({ point, normal }: Footing): Rapier.Vector | undefined {
    const { world, rapier } = this.#space;
    const from = { x: point.x - normal.x * SKIN_METRES, y: point.y + SKIN_METRES, z: point.z - normal.z * SKIN_METRES };
    return world.castRayAndGetNormal(new rapier.Ray(from, DOWN), 2 * SKIN_METRES, true, ...this.#filter)?.normal;
  }

  /** Without it, hovering would work the head into an overhang, a little in each step. */
  hasHeadroom(): boolean {
    const { radius, height } = this.settings;
    const centre = this.#axisAt(height - radius + 2 * HOVER_METRES, ZERO);
    const head = new this.#space.rapier.Ball(radius + HOVER_METRES);
    return this.#space.world.intersectionWithShape(centre, UPRIGHT, head, ...this.#filter) === null;
  }

  /** The body that something to stand on belongs to. Another character is no platform: a rider would pin it. */
  platformAt(footing: Footing | undefined): Rapier.RigidBody | null {
    return footing && this.#space.partOf(footing.collider).role !== 'character' ? footing.collider.parent() : null;
  }

  /** The fixed things that would reach well into it, after a move. */
  blockers(after: Rapier.Vector): Part[] {
    const { ONLY_FIXED, EXCLUDE_SENSORS } = this.#space.rapier.QueryFilterFlags;
    const colliders = this.#within(-2 * SKIN_METRES, this.#axisAt(0, after), ONLY_FIXED | EXCLUDE_SENSORS);
    return colliders.map((collider) => this.#space.partOf(collider));
  }

  /** The solid kinematic colliders that are in its skin. */
  kinematicsNear(): Rapier.Collider[] {
    const { ONLY_KINEMATIC, EXCLUDE_SENSORS } = this.#space.rapier.QueryFilterFlags;
    const near = this.#within(SKIN_METRES, this.feet, ONLY_KINEMATIC | EXCLUDE_SENSORS);
    return near.filter((collider) => this.#space.partOf(collider).role === 'solid');
  }

  /** What it touches with its feet at a point, and the triggers that it is in. */
  touching(feet: Rapier.Vector): Rapier.Collider[] {
    return this.#within(TOUCH_METRES - SKIN_METRES, feet);
  }

  free(): void {
    this.#space.remove(this.collider);
    this.#space.world.removeCharacterController(this.#controller);
  }

  #axisAt(aboveFeet: number, after: Rapier.Vector): Rapier.Vector {
    const { x, y, z } = this.collider.translation();
    return { x: x + after.x, y: y + after.y + aboveFeet - this.settings.height / 2, z: z + after.z };
  }

  #within(margin: number, { x, y, z }: Rapier.Vector, flags?: Rapier.QueryFilterFlags): Rapier.Collider[] {
    const { radius, height } = this.settings;
    const { world, rapier } = this.#space;
    const shape = new rapier.Capsule(height / 2 - radius, radius + margin);
    const found: Rapier.Collider[] = [];
    const take = (collider: Rapier.Collider): boolean => found.push(collider) > 0;
    const centre = { x, y: y + height / 2, z };
    world.intersectionsWithShape(centre, UPRIGHT, shape, take, flags, this.#filter[1], undefined, this.#body);
    return found;
  }

  #castFoot(share: number, reach: number, after: Rapier.Vector): Footing | undefined {
    const { world, rapier } = this.#space;
    const { radius } = this.settings;
    const foot = new rapier.Ball(share * (radius - SKIN_METRES));
    const hit = world.castShape(this.#axisAt(radius, after), UPRIGHT, DOWN, foot, 0, reach, true, ...this.#filter);
    if (!hit) return undefined;
    return { collider: hit.collider, point: hit.witness1, normal: hit.normal1, gap: hit.time_of_impact };
  }
}
