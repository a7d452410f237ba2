import type * as Rapier from '@dimforge/rapier3d-compat';
import { CharacterController, RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { clamp, RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import { Mover, type MoverColumns } from './mover.js';
import { groupsOf, type Part, type Space, UPRIGHT } from './space.js';
import { SKIN_METRES, Walker } from './walker.js';
import { Watch } from './watch.js';

/** The capsule never quite meets anything, so what is this near counts as touched. */
const TOUCH_METRES = 2.5 * SKIN_METRES;

/** An entity with a `CharacterController`. It walks after each step, so it meets everything where that now is. */
export class Character extends Mover {
  readonly part: Part;
  readonly #settings = new Watch();
  readonly #walker: Walker;
  #capsule: Rapier.Collider | undefined;
  #aura: Rapier.Shape | undefined;

  constructor(world: World, space: Space, entity: Entity) {
    super(world, space, entity);
    this.part = { entity: this.handle, role: 'character' };
    this.#walker = new Walker(space, this.rigid);
    this.rigid.setBodyType(space.rapier.RigidBodyType.KinematicPositionBased, true);
    this.#configure();
  }

  get columns(): MoverColumns {
    return this.world.store(CharacterController);
  }

  override get speed(): number {
    const { move } = this.world.store(CharacterController);
    return Math.hypot(move[3 * this.entity], move[3 * this.entity + 2]);
  }

  override push(): void {
    const { world, entity, rigid } = this;
    this.refuseParent('a character');
    if (world.has(entity, RigidBody)) {
      throw new ScarpError('bad-usage', `Entity ${entity} has a CharacterController and a RigidBody. Remove one.`);
    }
    this.#configure();
    const { position } = world.store(Transform);
    const radius = world.store(CharacterController).radius[entity];
    const at = 3 * entity;
    if (!this.waiting) this.unbury(position[at], position[at + 1], position[at + 2], { radius, rise: radius });
    const leapt = this.pose.position.some((value, axis) => value !== position[at + axis]);
    this.readPose();
    this.interpolate(leapt);
    if (leapt) this.place(true);
    rigid.setNextKinematicTranslation(this.space.local(this.pose.position));
    rigid.setNextKinematicRotation(this.#heading());
  }

  override place(wake: boolean): void {
    this.rigid.setTranslation(this.space.local(this.pose.position), wake);
  }

  override pull(seconds: number): void {
    if (this.waiting) return;
    const { entity } = this;
    const columns = this.world.store(CharacterController);
    const { x, y, z } = this.#walker.walk(this.#capsule as Rapier.Collider, columns, entity, seconds);
    const { position } = this.world.store(Transform);
    position[3 * entity] += x;
    position[3 * entity + 1] += y;
    position[3 * entity + 2] += z;
    this.#turn(seconds);
    this.readPose();
  }

  /** Visits what the character touches, and the triggers that it is in. */
  forEachTouched(visit: (part: Part) => void): void {
    const { space } = this;
    const capsule = this.#capsule as Rapier.Collider;
    const centre = space.local(this.pose.position);
    centre.y += this.world.store(CharacterController).height[this.entity] / 2;
    const take = (collider: Rapier.Collider): boolean => {
      visit(space.partOf(collider));
      return true;
    };
    const groups = capsule.collisionGroups();
    const aura = this.#aura as Rapier.Shape;
    space.world.intersectionsWithShape(centre, UPRIGHT, aura, take, undefined, groups, undefined, this.rigid);
  }

  override free(): void {
    if (this.#capsule) this.space.remove(this.#capsule);
    this.#walker.free();
    super.free();
  }

  #turn(seconds: number): void {
    const { entity } = this;
    const { move, turnRate } = this.world.store(CharacterController);
    if (turnRate[entity] === 0 || this.speed === 0) return;
    const { y, w } = this.#heading();
    const now = 2 * Math.atan2(y, w);
    const toGo = Math.atan2(-move[3 * entity], -move[3 * entity + 2]) - now;
    const most = turnRate[entity] * RADIANS_PER_DEGREE * seconds;
    const half = (now + clamp(Math.atan2(Math.sin(toGo), Math.cos(toGo)), -most, most)) / 2;
    this.world.store(Transform).rotation.set([0, Math.sin(half), 0, Math.cos(half)], 4 * entity);
  }

  /** The entity's turn about y alone, so that colliders that it carries turn with it and the capsule stays upright. */
  #heading(): Rapier.Rotation {
    const { rotation } = this.pose;
    const length = Math.hypot(rotation[1], rotation[3]);
    return length > 0 ? { x: 0, y: rotation[1] / length, z: 0, w: rotation[3] / length } : UPRIGHT;
  }

  #configure(): void {
    const { entity, space } = this;
    const { radius, height, maxSlope, stepHeight, mass, layers, meets } = this.world.store(CharacterController);
    if (height[entity] < 2 * radius[entity]) {
      throw new ScarpError('bad-usage', `The height of character ${entity} must be at least twice its radius.`);
    }
    const watch = this.#settings.numbers(radius, entity).numbers(height, entity).numbers(maxSlope, entity);
    watch.numbers(stepHeight, entity).numbers(mass, entity).numbers(layers, entity).numbers(meets, entity);
    if (!watch.changed()) return;
    const halfAxis = height[entity] / 2 - radius[entity];
    // Smaller by the gap that it keeps, so that the feet stand on the ground.
    const description = space.rapier.ColliderDesc.capsule(halfAxis, radius[entity] - SKIN_METRES)
      .setTranslation(0, height[entity] / 2, 0)
      .setCollisionGroups(groupsOf(layers[entity], meets[entity]));
    if (this.#capsule) space.remove(this.#capsule);
    this.#capsule = space.add(description, this.part, this.rigid);
    this.#aura = new space.rapier.Capsule(halfAxis, radius[entity] - SKIN_METRES + TOUCH_METRES);
    this.radius = Math.max(this.radius, radius[entity]);
    this.#walker.configure(this.world.get(entity, CharacterController));
  }
}
