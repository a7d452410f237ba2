// Floats what is `Buoyant`, by changing its velocities before each step.
import { quat, vec3 } from 'gl-matrix';
import { CharacterController, Collider, RigidBody } from '../../components/physics.js';
import { Transform } from '../../components/transform.js';
import { Buoyant } from '../../components/water.js';
import { type WaterSample, waterAt } from '../../components/water-query.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { sidesOf } from './shapes.js';

interface Step {
  /** Metres a second squared, along y. */
  readonly gravity: number;
  readonly time: number;
  readonly seconds: number;
}

/** A hull is cut into this many cells along each side. */
const CELLS_A_SIDE = 4;
const CELLS = Array.from({ length: CELLS_A_SIDE ** 3 }, (_, cell) =>
  [0, 1, 2].map((axis) => ((Math.floor(cell / CELLS_A_SIDE ** axis) % CELLS_A_SIDE) + 0.5) / CELLS_A_SIDE - 0.5),
);
const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The share of its velocity through the water that a thing loses in a step. */
const dampingOf = (drag: number, wetShare: number, density: number, seconds: number): number =>
  1 - Math.exp((-drag * wetShare * seconds) / Math.min(density, 1));

/** The box that displaces water: its sides, and its centre from the entity's origin. */
function hullOf(world: World, entity: Entity): { sides: vec3; offset: vec3 } {
  const { size } = world.get(entity, Buoyant);
  const { scale } = world.get(entity, Transform);
  const collider = world.has(entity, Collider) ? world.get(entity, Collider) : undefined;
  const own = size ?? (collider ? sidesOf(world, entity, collider) : [1, 1, 1]);
  const sides = vec3.multiply([0, 0, 0], own, scale.map(Math.abs) as vec3);
  return { sides, offset: vec3.multiply([0, 0, 0], collider?.offset ?? [0, 0, 0], scale) };
}

/** The mean slope of the surface along x and along z, over so many metres either way. */
function slopesAround(world: World, [x, , z]: vec3, reach: number, water: WaterSample, time: number): number[] {
  const levelAt = (east: number, south: number): number => (waterAt(world, x + east, z + south, time) ?? water).level;
  return [levelAt(reach, 0) - levelAt(-reach, 0), levelAt(0, reach) - levelAt(0, -reach)].map(
    (rise) => rise / (2 * reach),
  );
}

function floatBody(world: World, entity: Entity, { gravity, time, seconds }: Step): void {
  const { type, waiting, velocity, angularVelocity, gravityScale } = world.get(entity, RigidBody);
  const { position, rotation } = world.get(entity, Transform);
  const water = type === 'dynamic' && !waiting && waterAt(world, position[0], position[2], time);
  if (!water) return;
  const { density, drag } = world.get(entity, Buoyant);
  const { sides, offset } = hullOf(world, entity);
  const centre = vec3.add([0, 0, 0], position, vec3.transformQuat(offset, offset, rotation));
  const edges = AXES.map((axis, at) => vec3.scale([0, 0, 0], vec3.transformQuat([0, 0, 0], axis, rotation), sides[at]));
  const lift = (-gravity * gravityScale * seconds) / density;
  // What is very thin would be thrown clear of the water in one step.
  const cellHeight = Math.max(
    Math.hypot(...edges.map((edge) => edge[1])) / CELLS_A_SIDE,
    Math.abs(lift) * seconds,
    1e-6,
  );
  const [slopeX, slopeZ] = slopesAround(world, centre, Math.max(vec3.length(sides) / 3, 1e-3), water, time);

  let wetShare = 0;
  const moment: vec3 = [0, 0, 0];
  for (const cell of CELLS) {
    const [x, y, z] = [0, 1, 2].map((axis) => cell.reduce((sum, share, edge) => sum + share * edges[edge][axis], 0));
    const wet = clamp((water.level + slopeX * x + slopeZ * z - centre[1] - y) / cellHeight + 0.5, 0, 1) / CELLS.length;
    wetShare += wet;
    moment[0] -= wet * z;
    moment[2] += wet * x;
  }
  if (wetShare === 0) return;

  // The moments of inertia of a solid box, for each kilogram.
  const inertias = Array.from(sides, (side) => Math.max(vec3.squaredLength(sides) - side * side, 1e-9) / 12) as vec3;
  const turn = vec3.transformQuat(moment, moment, quat.conjugate([0, 0, 0, 1], rotation));
  vec3.transformQuat(turn, vec3.divide(turn, turn, inertias), rotation);
  const damping = dampingOf(drag, wetShare, density, seconds);
  const moving = vec3.lerp([0, 0, 0], velocity, [water.flow[0], 0, water.flow[1]], damping);
  const [spinX, spinY, spinZ] = angularVelocity.map((spin, axis) => spin * (1 - damping) + lift * turn[axis]);
  world.set(entity, RigidBody, {
    velocity: [moving[0], moving[1] + lift * wetShare, moving[2]],
    angularVelocity: [spinX, spinY, spinZ],
  });
}

function floatCharacter(world: World, entity: Entity, { gravity, time, seconds }: Step): void {
  const { waiting, height, velocity, momentum, gravityScale, grounded } = world.get(entity, CharacterController);
  const [x, y, z] = world.get(entity, Transform).position;
  const water = !waiting && waterAt(world, x, z, time);
  if (!water || water.level <= y) return;
  const { density, drag } = world.get(entity, Buoyant);
  const wetShare = Math.min((water.level - y) / height, 1);
  // It wades until the water would lift it.
  if (grounded && wetShare <= density) return;
  const damping = dampingOf(drag, wetShare, density, seconds);
  const rise = velocity[1] * (1 - damping) - (gravity * gravityScale * seconds * wetShare) / density;
  const [driftX, , driftZ] = vec3.lerp([0, 0, 0], momentum, [water.flow[0], 0, water.flow[1]], damping);
  world.set(entity, CharacterController, { velocity: [velocity[0], rise, velocity[2]], momentum: [driftX, 0, driftZ] });
}

export function floatBodies(world: World, step: Step): void {
  for (const entity of world.query(Buoyant)) {
    if (world.has(entity, RigidBody)) floatBody(world, entity, step);
    else if (world.has(entity, CharacterController)) floatCharacter(world, entity, step);
  }
}
