import type * as Rapier from '@dimforge/rapier3d-compat';
import { Ground } from '../../components/ground.js';
import { parentOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';
import { Body } from './body.js';
import { isInsideRock } from './free-spot.js';
import { GROUND_LAYER } from './ground/layer.js';
import type { Space } from './space.js';
import { HEADROOM } from './speed-limit.js';

export interface MoverColumns {
  readonly velocity: Float64Array;
  readonly waiting: Uint8Array;
  readonly offTerrain: Uint8Array;
}

/** Things this near to a mover may be met, by its queries or by what it gains in a step. */
const MARGIN_METRES = 0.5;
/** Rapier lets a resting body sink a little, and a thin one's centre with it. */
const SINKING_METRES = 0.05;
/** On a steeper slope than this, a buried body is lifted no further than it would be here. */
const STEEPEST_NORMAL_Y = 0.3;

/** A body that physics moves, and that so needs ground under it. */
export abstract class Mover extends Body {
  /** Whether it has been put where it is, or the rocks there have changed, since it was last known to be clear of them. */
  displaced = true;
  /** How far off is the furthest body that a joint holds it to. */
  tether = 0;

  /** Its one space, and Rapier's body there. It has them from the end of the update that made it. */
  space!: Space;
  rigid!: Rapier.RigidBody;

  /** For reading. */
  protected abstract get columns(): MoverColumns;
  /** For writing its own values. */
  protected abstract get store(): MoverColumns;

  /** How fast it may be going over the ground in the next step, in metres a second. */
  get speed(): number {
    const { velocity } = this.columns;
    const at = 3 * this.entity;
    return Math.sqrt(velocity[at] * velocity[at] + velocity[at + 2] * velocity[at + 2]);
  }

  get waiting(): boolean {
    return this.columns.waiting[this.entity] === 1;
  }

  set waiting(waiting: boolean) {
    if (waiting !== this.waiting) this.store.waiting[this.entity] = Number(waiting);
  }

  /** How fast it may be going in the next step, in any direction. */
  abstract get topSpeed(): number;

  protected get hasHeights(): boolean {
    return this.world.resource(Ground).grid !== null;
  }

  override reachIn(seconds: number): number {
    return Math.max(super.reachIn(seconds), this.tether) + MARGIN_METRES + HEADROOM * this.topSpeed * seconds;
  }

  override enter(space: Space): Rapier.RigidBody {
    this.space = space;
    this.rigid = super.enter(space);
    return this.rigid;
  }

  protected translate({ x, y, z }: Rapier.Vector): void {
    const { position } = this.world.storeFor(this.entity, Transform);
    position[3 * this.entity] += x;
    position[3 * this.entity + 1] += y;
    position[3 * this.entity + 2] += z;
  }

  /** Whether a point of it is shut into a rock or a cliff that it cannot pass through. */
  protected isInsideRock(point: Vec3): boolean {
    const { rigid } = this;
    if (this.columns.offTerrain[this.entity]) return false;
    for (let index = 0; index < rigid.numColliders(); index++) {
      if (rigid.collider(index).collisionGroups() & GROUND_LAYER) return isInsideRock(this.world, point);
    }
    return false;
  }

  protected refuseParent(name: string): void {
    if (parentOf(this.world, this.entity) === undefined) return;
    const fix = 'Remove its Parent, or make it a kinematic RigidBody.';
    throw new ScarpError('bad-usage', `Entity ${this.entity} is ${name}, which moves in the world's space. ${fix}`);
  }

  /**
   * If a point of the body is under the terrain, and did not get there through a hole, this lifts the entity until a
   * sphere of `radius` about its origin, raised by `rise`, is clear. It returns whether it did.
   */
  protected unbury(x: number, y: number, z: number, sphere: { radius: number; rise: number }): boolean {
    const ground = this.world.resource(Ground);
    if (!ground.grid) return false;
    const { entity } = this;
    const { velocity, offTerrain } = this.store;
    const height = ground.heightAt(x, z);
    const buried = y < height - SINKING_METRES;
    if (!buried) offTerrain[entity] = Number(Number.isNaN(height));
    if (!buried || offTerrain[entity]) return false;
    const level = Math.max(ground.normalAt(x, z)?.[1] ?? 1, STEEPEST_NORMAL_Y);
    this.world.storeFor(entity, Transform).position[3 * entity + 1] = height + sphere.radius / level - sphere.rise;
    velocity[3 * entity + 1] = Math.max(0, velocity[3 * entity + 1]);
    return true;
  }
}
