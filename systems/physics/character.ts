import type * as Rapier from '@dimforge/rapier3d-compat';
import { quat } from 'gl-matrix';
import { CharacterController, RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { clamp, RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import { Capsule } from './capsule.js';
import { moveToFreeSpot } from './free-spot.js';
import { Mover, type MoverColumns } from './mover.js';
import { Ride } from './ride.js';
import { lengthOf } from './slopes.js';
import { type Part, type Space, UPRIGHT, writeVector, ZERO } from './space.js';
import { walk } from './walker.js';
import { Watch } from './watch.js';

/** An entity with a `CharacterController`. It walks after each step, so it meets everything where that now is. */
export class Character extends Mover {
  readonly part: Part;
  readonly #settings = new Watch();
  readonly #ride = new Ride();
  #capsule!: Capsule;

  constructor(world: World, entity: Entity) {
    super(world, entity);
    this.part = { entity: this.handle, role: 'character' };
    this.#settingsChanged();
    // One that is already on its feet has come from a save.
    this.displaced = world.columns(CharacterController).grounded[entity] === 0;
  }

  protected get columns(): MoverColumns {
    return this.world.columns(CharacterController);
  }

  protected get store(): MoverColumns {
    return this.world.storeFor(this.entity, CharacterController);
  }

  get topSpeed(): number {
    const { velocity, jump } = this.world.columns(CharacterController);
    return this.speed + Math.abs(velocity[3 * this.entity + 1]) + jump[this.entity];
  }

  override reachIn(seconds: number): number {
    const { height, stepHeight } = this.world.columns(CharacterController);
    return super.reachIn(seconds) + height[this.entity] + stepHeight[this.entity];
  }

  override enter(space: Space): Rapier.RigidBody {
    const rigid = super.enter(space);
    this.#capsule = this.#newCapsule();
    return rigid;
  }

  override leave(space: Space): void {
    this.#capsule.free();
    super.leave(space);
  }

  override get speed(): number {
    const { move, momentum } = this.world.columns(CharacterController);
    const at = 3 * this.entity;
    return Math.hypot(move[at] + momentum[at], move[at + 2] + momentum[at + 2]);
  }

  override push(): void {
    const { world, entity, rigid } = this;
    this.refuseParent('a character');
    if (world.has(entity, RigidBody)) {
      throw new ScarpError('bad-usage', `Entity ${entity} has a CharacterController and a RigidBody. Remove one.`);
    }
    if (this.#settingsChanged()) {
      this.#capsule.free();
      this.#capsule = this.#newCapsule();
    }
    const { position } = world.columns(Transform);
    const { radius } = this.#capsule.settings;
    const at = 3 * entity;
    if (!this.waiting) this.unbury(position[at], position[at + 1], position[at + 2], { radius, rise: radius });
    const leapt = this.pose.position.some((value, axis) => value !== position[at + axis]);
    this.readPose();
    this.interpolate(leapt);
    if (leapt) {
      rigid.setTranslation(this.space.local(this.pose.position), true);
      this.displaced = true;
      writeVector(world.storeFor(entity, CharacterController).momentum, entity, ZERO);
    }
    rigid.setNextKinematicTranslation(this.space.local(this.pose.position));
    rigid.setNextKinematicRotation(this.#heading());
    this.space.wake();
  }

  override pull(seconds: number): boolean {
    if (this.waiting) return true;
    if (this.displaced) this.#getClear();
    const { entity } = this;
    const columns = this.world.storeFor(entity, CharacterController);
    const gravity = this.space.world.gravity.y;
    const { move, turn } = walk(this.#capsule, { columns, entity, seconds, gravity, ride: this.#ride });
    this.translate(move);
    this.#turn(turn, seconds);
    this.readPose();
    return true;
  }

  /** Visits what the character touches, and the triggers that it is in. */
  forEachTouched(visit: (part: Part) => void): void {
    const { space } = this;
    for (const collider of this.#capsule.touching(space.local(this.pose.position))) visit(space.partOf(collider));
  }

  protected override describe(space: Space): Rapier.RigidBodyDesc {
    const { x, y, z } = space.local(this.pose.position);
    return space.rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(x, y, z).setRotation(this.#heading());
  }

  /** Takes it out of whatever fixed thing it has been put into, in which it could not move. */
  #getClear(): void {
    this.displaced = false;
    const capsule = this.#capsule;
    const { radius, height } = capsule.settings;
    const [east, up, south] = this.pose.position;
    const inRock = (move: Rapier.Vector): boolean =>
      this.isInsideRock([east + move.x, up + radius + move.y, south + move.z]);
    const isFree = (move: Rapier.Vector): boolean => capsule.blockers(move).length === 0 && !inRock(move);
    if (isFree(ZERO)) return;
    const inGround = inRock(ZERO) || capsule.blockers(ZERO).some(({ entity }) => !entity);
    const move = moveToFreeSpot(radius, isFree, { aside: !inGround });
    if (!move) return;
    capsule.shift(move);
    this.translate(move);
    this.interpolate(true);
    // Its space may lack what is far from where it was.
    this.displaced = lengthOf(move) > height;
  }

  /** Turns it with its platform, and then towards its move. */
  #turn(carried: number, seconds: number): void {
    const { entity } = this;
    const { move, turnRate } = this.world.columns(CharacterController);
    const steers = turnRate[entity] > 0 && (move[3 * entity] !== 0 || move[3 * entity + 2] !== 0);
    if (!steers && carried === 0) return;
    const rotation = this.world.storeFor(entity, Transform).rotation.subarray(4 * entity, 4 * entity + 4);
    if (!steers) {
      quat.normalize(rotation, quat.multiply(rotation, [0, Math.sin(carried / 2), 0, Math.cos(carried / 2)], rotation));
      return;
    }
    const { y, w } = this.#heading();
    const now = 2 * Math.atan2(y, w) + carried;
    const toGo = Math.atan2(-move[3 * entity], -move[3 * entity + 2]) - now;
    const most = turnRate[entity] * RADIANS_PER_DEGREE * seconds;
    const half = (now + clamp(Math.atan2(Math.sin(toGo), Math.cos(toGo)), -most, most)) / 2;
    rotation.set([0, Math.sin(half), 0, Math.cos(half)]);
  }

  /** The entity's turn about y alone, so that colliders that it carries turn with it and the capsule stays upright. */
  #heading(): Rapier.Rotation {
    const { rotation } = this.pose;
    const length = Math.hypot(rotation[1], rotation[3]);
    return length > 0 ? { x: 0, y: rotation[1] / length, z: 0, w: rotation[3] / length } : UPRIGHT;
  }

  #settingsChanged(): boolean {
    const { entity } = this;
    const { radius, height, maxSlope, stepHeight, mass, layers, meets } = this.world.columns(CharacterController);
    if (height[entity] < 2 * radius[entity]) {
      throw new ScarpError('bad-usage', `The height of character ${entity} must be at least twice its radius.`);
    }
    const watch = this.#settings.numbers(radius, entity).numbers(height, entity).numbers(maxSlope, entity);
    watch.numbers(stepHeight, entity).numbers(mass, entity).numbers(layers, entity).numbers(meets, entity);
    return watch.changed();
  }

  #newCapsule(): Capsule {
    const settings = this.world.get(this.entity, CharacterController);
    this.radius = Math.max(this.radius, settings.radius);
    return new Capsule(this.space, this.rigid, this.part, settings);
  }
}
