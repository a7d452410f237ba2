import type * as Rapier from '@dimforge/rapier3d-compat';
import type { CharacterController } from '../../components/physics.js';
import type { Store } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import {
  type Capsule,
  type Footing,
  HOVER_METRES,
  SKIN_METRES,
  type Slide,
  type SlideOptions,
  WALL_NORMAL_Y,
} from './capsule.js';
import { isSteep, STOPPED_SHARE, slipOf } from './footing.js';
import { type Carry, carries, carryOf, NO_CARRY } from './platform.js';
import type { Ride } from './ride.js';
import { cancelClimb, scaled } from './slopes.js';
import { vectorAt, writeVector, ZERO } from './space.js';
import { stride } from './stride.js';

interface Wall {
  readonly collider: Rapier.Collider;
  /** Towards the capsule. */
  readonly normal: Rapier.Vector;
  readonly depth: number;
}

export interface WalkStep {
  readonly columns: Store<typeof CharacterController.schema>;
  readonly entity: Entity;
  readonly seconds: number;
  readonly gravity: number;
  readonly ride: Ride;
}

/**
 * Gravity, jumps, platforms and steep ground, over Rapier's move-and-slide, which alone counts any slope as something
 * to stand on. It returns how the character moves, and updates its `velocity`, `momentum`, `grounded` and `jump`.
 */
export function walk(capsule: Capsule, { columns, entity, seconds, gravity, ride }: WalkStep): Carry {
  const { move, jump, velocity, momentum, grounded, gravityScale } = columns;
  const at = 3 * entity;
  const met = capsule.floor();
  const walls = wallsAgainst(capsule, met && met.gap > 0 ? met.collider.parent() : null);
  // A fast wall can reach the probe, and must not pass for the ground.
  const under = walls.some(({ collider }) => collider === met?.collider) ? undefined : met;
  const slip = under && isSteep(capsule, under, grounded[entity] === 1) ? slipOf(capsule) : undefined;
  const caught = grounded[entity] || slip ? undefined : riseInto(capsule, under, velocity[at + 1]);
  const footed = (grounded[entity] === 1 || caught !== undefined) && !slip;
  const carry = footed ? carriedBy(capsule, under, seconds) : NO_CARRY;
  const drift = footed && under ? scaled(carry.move, 1 / seconds) : { ...vectorAt(momentum, entity), y: 0 };
  const kept = ride.follow(footed ? capsule.platformAt(under) : null, drift);

  const gain = gravity * gravityScale[entity] * seconds;
  const fallSpeed = caught === undefined ? velocity[at + 1] : 0;
  const rise = footed && jump[entity] > 0 ? jump[entity] : fallSpeed;
  const standing = footed && rise <= 0;
  // With half of the step's gain, a jump is as high at any step length.
  const y = standing ? 0 : (rise + gain / 2) * seconds;
  const wanted = { x: (move[at] + drift.x) * seconds, y, z: (move[at + 2] + drift.z) * seconds };
  if (under && slip) slipDown(wanted, under.normal, slip);
  for (const { normal } of walls) cancelClimb(wanted, normal);
  const shove = walls.length > 0 ? giveWay(capsule, walls) : ZERO;

  // The capsule rises with a platform at once, or it would start inside it.
  const hovering = standing && (wanted.x !== 0 || wanted.z !== 0) && capsule.hasHeadroom();
  const lift = (caught ?? carry.move.y) + (hovering ? HOVER_METRES : 0);
  if (lift !== 0) capsule.shift({ x: 0, y: lift, z: 0 });
  const drifting = drift.x !== 0 || drift.y !== 0 || drift.z !== 0;
  const slide = { seconds: drifting ? 0 : seconds, through: walls.map(({ collider }) => collider) };
  const { moved, supported } = standing ? stride(capsule, wanted, under, slide) : fly(capsule, wanted, kept, slide);
  const landed = y <= 0 && !slip && supported && (standing || canLand(capsule, moved));
  const bumped = y > 0 && moved.y < STOPPED_SHARE * y;

  const total = { x: moved.x + shove.x, y: moved.y + lift, z: moved.z + shove.z };
  writeVector(velocity, entity, scaled(total, 1 / seconds));
  velocity[at + 1] = landed || bumped ? 0 : rise + gain + kept.y;
  writeVector(momentum, entity, landed && !footed ? ZERO : { ...kept, y: 0 });
  grounded[entity] = Number(landed);
  jump[entity] = 0;
  return { move: total, turn: carry.turn };
}

/** A move in the air. Steep ground takes the speed that goes into it, which Rapier would turn into height. */
function fly(capsule: Capsule, wanted: Rapier.Vector, momentum: Rapier.Vector, options: SlideOptions): Slide {
  const first = capsule.slide(wanted, options);
  const steep = first.collisions.filter(({ normal1 }) => Math.abs(normal1.y) < capsule.leastNormalY);
  for (const { collider, normal1 } of steep) if (collider?.parent()?.isFixed() ?? true) cancelClimb(momentum, normal1);
  const slopes = steep.filter(({ normal1: { x, y, z } }) => y > WALL_NORMAL_Y && x * wanted.x + z * wanted.z < 0);
  if (slopes.length === 0) return first;
  for (const { normal1 } of slopes) cancelClimb(wanted, normal1);
  const again = { through: options.through };
  const along = capsule.slide(wanted, again);
  // In a gully, the way along one side leads up the other.
  const climbs = along.moved.y > Math.max(0, wanted.y) + HOVER_METRES / 10;
  return climbs ? capsule.slide({ x: 0, y: wanted.y, z: 0 }, again) : along;
}

function canLand(capsule: Capsule, moved: Rapier.Vector): boolean {
  const holds = (footing?: Footing): boolean => footing !== undefined && !isSteep(capsule, footing, false);
  if (holds(capsule.floor(moved)) || holds(capsule.support(moved))) return true;
  capsule.shift(moved);
  return slipOf(capsule) === undefined;
}

/** Keeps a move from going up a steep face, and turns its fall the way that the character slips. */
function slipDown(wanted: Rapier.Vector, face: Rapier.Vector, way: Rapier.Vector): void {
  cancelClimb(wanted, face);
  if (wanted.y >= 0) return;
  cancelClimb(wanted, way);
  const { x, y, z } = scaled(way, wanted.y * way.y);
  wanted.x += x;
  wanted.y = y;
  wanted.z += z;
}

function carriedBy(capsule: Capsule, under: Footing | undefined, seconds: number): Carry {
  const platform = capsule.platformAt(under);
  if (!platform) return NO_CARRY;
  const { feet, settings } = capsule;
  return carries(platform, feet, settings.mass) ? carryOf(platform, feet, seconds) : NO_CARRY;
}

/** How far a platform has risen into a character in the air, which it has caught up with. */
function riseInto(capsule: Capsule, under: Footing | undefined, ownSpeed: number): number | undefined {
  const platform = capsule.platformAt(under);
  if (!under || !platform || !carries(platform, under.point, capsule.settings.mass)) return undefined;
  if (platform.velocityAtPoint(under.point).y <= Math.max(0, ownSpeed)) return undefined;
  const contact = under.collider.contactCollider(capsule.collider, SKIN_METRES);
  if (!contact || contact.normal1.y < capsule.leastNormalY) return undefined;
  return (SKIN_METRES - contact.distance) / contact.normal1.y;
}

/** The kinematic colliders that are moving into the capsule from the side, besides those of the platform that it rides. */
function wallsAgainst(capsule: Capsule, platform: Rapier.RigidBody | null): Wall[] {
  return capsule.kinematicsNear().flatMap((collider) => {
    const body = collider.parent();
    if (!body || body === platform) return [];
    const contact = collider.contactCollider(capsule.collider, 2 * SKIN_METRES);
    if (!contact || Math.abs(contact.normal1.y) >= capsule.leastNormalY) return [];
    const { normal1: normal, point1, distance } = contact;
    const { x, z } = body.velocityAtPoint(point1);
    return x * normal.x + z * normal.z > 0 ? { collider, normal, depth: Math.max(0, SKIN_METRES - distance) } : [];
  });
}

/** Moves the capsule level and out of some walls, as far as all else lets it, and returns how far that was. */
function giveWay(capsule: Capsule, walls: readonly Wall[]): Rapier.Vector {
  const out = { ...ZERO };
  for (const { normal, depth } of walls) {
    const reach = depth / (normal.x ** 2 + normal.z ** 2);
    out.x += normal.x * reach;
    out.z += normal.z * reach;
  }
  const { x, z } = capsule.slide(out, { through: walls.map(({ collider }) => collider) }).moved;
  capsule.shift({ x, y: 0, z });
  return { x, y: 0, z };
}
