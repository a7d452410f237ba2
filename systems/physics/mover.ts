import { heightAt } from '../../assets/terrain/height-field.js';
import { normalAt } from '../../assets/terrain/raycast.js';
import { Ground } from '../../components/ground.js';
import { parentOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import { ScarpError } from '../../engine/errors.js';
import { Body } from './body.js';

export interface MoverColumns {
  readonly velocity: Float64Array;
  readonly waiting: Uint8Array;
  readonly offTerrain: Uint8Array;
}

/** Rapier lets a resting body sink a little, and a thin one's centre with it. */
const SINKING_METRES = 0.05;
/** On a steeper slope than this, a buried body is lifted no further than it would be here. */
const STEEPEST_NORMAL_Y = 0.3;

/** A body that physics moves, and that so needs ground under it. */
export abstract class Mover extends Body {
  abstract get columns(): MoverColumns;

  /** How fast it may be going over the ground in the next step, in metres a second. */
  get speed(): number {
    const { velocity } = this.columns;
    return Math.hypot(velocity[3 * this.entity], velocity[3 * this.entity + 2]);
  }

  get waiting(): boolean {
    return this.columns.waiting[this.entity] === 1;
  }

  set waiting(waiting: boolean) {
    this.columns.waiting[this.entity] = Number(waiting);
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
    const { field } = this.world.resource(Ground);
    if (!field) return false;
    const { entity } = this;
    const { velocity, offTerrain } = this.columns;
    const height = heightAt(field, x, z);
    const buried = y < height - SINKING_METRES;
    if (!buried) offTerrain[entity] = Number(Number.isNaN(height));
    if (!buried || offTerrain[entity]) return false;
    const level = Math.max(normalAt(field, x, z)?.[1] ?? 1, STEEPEST_NORMAL_Y);
    this.world.store(Transform).position[3 * entity + 1] = height + sphere.radius / level - sphere.rise;
    velocity[3 * entity + 1] = Math.max(0, velocity[3 * entity + 1]);
    return true;
  }
}
