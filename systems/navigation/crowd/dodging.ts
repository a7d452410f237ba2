// Velocity obstacles (Fiorini and Shiller, 1998), by sampling: an agent that a moving obstacle is about to hit tries a few
// other velocities, and takes the one that is safe and nearest to its wish.
import { unionOf } from '../../../assets/terrain/regions.js';
import { NavAgent } from '../../../components/navigation.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Region, Vec2 } from '../../../engine/math/types.js';
import { boundsOf } from '../map/footprint.js';
import type { Traffic, Vehicle } from '../planning/traffic.js';
import type { Trip } from '../planning/trip.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import { BODY } from './bodies.js';

const HORIZON_SECONDS = 2;
/** An obstacle blocks every cell that it overlaps, so agents keep about a cell from it, within these limits. */
const MARGIN_METRES = { least: 0.4, most: 1.2 };
const OTHER_FLOOR_METRES = 2.5;
/** What a collision costs, and each metre of its depth, against a change of velocity by the agent's whole speed. */
const HIT_COST = 4;
const DEPTH_COST = 4;
/** Keeps an agent to the side that it has chosen. */
const SWERVE_COST = 0.3;
const WALL_SECONDS = 0.3;
const DIRECTIONS = Array.from({ length: 16 }, (_, i): Vec2 => [cosDegrees(22.5 * i), sinDegrees(22.5 * i)]);

/** The ground that an obstacle will soon pass over. */
export function sweptBy(vehicle: Vehicle): Region {
  const x = vehicle.x + HORIZON_SECONDS * vehicle.velocityX;
  const z = vehicle.z + HORIZON_SECONDS * vehicle.velocityZ;
  return unionOf(boundsOf(vehicle), boundsOf({ ...vehicle, x, z }));
}

/** Keeps agents out of the way of obstacles that move. */
export class Dodger {
  surface!: Surface;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #traffic: Traffic;
  readonly #walker = new Walker();
  readonly #near: Vehicle[] = [];

  constructor(world: World, traffic: Traffic) {
    this.#agents = world.store(NavAgent);
    this.#traffic = traffic;
  }

  /** Changes the body's wish, and its way with it, if that would end in a collision. */
  dodge(trip: Trip, bodies: Float64Array, at: number): void {
    if (this.#traffic.moving.length === 0 || !trip.grounded) return;
    const speed = this.#agents.speed[trip.entity];
    const { cellSize } = mapOf(this.surface, trip.floor);
    const room = bodies[at + BODY.radius] + Math.min(MARGIN_METRES.most, Math.max(MARGIN_METRES.least, cellSize));
    this.#findNear(bodies, at, speed, room);
    if (speed === 0 || this.#near.length === 0) return;
    const wish: Vec2 = [bodies[at + BODY.wishX], bodies[at + BODY.wishZ]];
    const place: Vec2 = [bodies[at + BODY.x], bodies[at + BODY.z]];
    const dangerOf = (velocity: Vec2): number =>
      this.#near.reduce((sum, one) => sum + danger(one, place, velocity, room), 0);
    if (dangerOf(wish) === 0) return;
    const present: Vec2 = [bodies[at + BODY.velocityX], bodies[at + BODY.velocityZ]];
    const costOf = (velocity: Vec2): number =>
      dangerOf(velocity) + (gapBetween(velocity, wish) + SWERVE_COST * gapBetween(velocity, present)) / speed;
    const options: Vec2[] = [
      [0, 0],
      [wish[0] / 2, wish[1] / 2],
      ...DIRECTIONS.map(([x, z]): Vec2 => [speed * x, speed * z]),
    ];
    let [best, least] = [wish, costOf(wish)];
    for (const option of options) {
      const cost = costOf(option);
      if (cost < least && this.#isClear(trip, bodies, at, option)) [best, least] = [option, cost];
    }
    [bodies[at + BODY.wishX], bodies[at + BODY.wishZ]] = best;
    const length = gapBetween(best, [0, 0]);
    if (length > 0) [bodies[at + BODY.wayX], bodies[at + BODY.wayZ]] = [best[0] / length, best[1] / length];
  }

  #findNear(bodies: Float64Array, at: number, speed: number, room: number): void {
    const hasFloors = this.surface.tiles.size > 0;
    this.#near.length = 0;
    for (const vehicle of this.#traffic.moving) {
      const { sideX, sideZ, depthX, depthZ, velocityX, velocityZ } = vehicle;
      const reach = room + speed * HORIZON_SECONDS;
      const reachX = reach + Math.abs(sideX) + Math.abs(depthX) + Math.abs(velocityX) * HORIZON_SECONDS;
      const reachZ = reach + Math.abs(sideZ) + Math.abs(depthZ) + Math.abs(velocityZ) * HORIZON_SECONDS;
      if (Math.abs(vehicle.x - bodies[at + BODY.x]) > reachX || Math.abs(vehicle.z - bodies[at + BODY.z]) > reachZ)
        continue;
      if (!hasFloors || this.#isLevelWith(vehicle, bodies[at + BODY.y])) this.#near.push(vehicle);
    }
  }

  /** An obstacle's y only picks its floor: it may be its middle, or far from any ground. */
  #isLevelWith({ x, y, z }: Vehicle, height: number): boolean {
    const floor = mapOf(this.surface, this.surface.floorAt(x, y, z, 0));
    return Math.abs(floor.heightAt(x, z, height) - height) < OTHER_FLOOR_METRES;
  }

  #isClear(trip: Trip, bodies: Float64Array, at: number, [velocityX, velocityZ]: Vec2): boolean {
    const [x, z] = [bodies[at + BODY.x], bodies[at + BODY.z]];
    const [toX, toZ] = [x + WALL_SECONDS * velocityX, z + WALL_SECONDS * velocityZ];
    const radius = bodies[at + BODY.radius] / 2;
    return Object.assign(this.#walker, { floor: trip.floor, x, z, toX, toZ, radius }).sees(this.surface);
  }
}

/** 0 if a velocity keeps some room from an obstacle, and otherwise the more the sooner and the deeper it runs into it. */
function danger(vehicle: Vehicle, [x, z]: Vec2, [velocityX, velocityZ]: Vec2, room: number): number {
  const axes = [
    [vehicle.sideX, vehicle.sideZ],
    [vehicle.depthX, vehicle.depthZ],
  ].map(([axisX, axisZ]) => {
    const half = Math.sqrt(axisX * axisX + axisZ * axisZ);
    const place = ((x - vehicle.x) * axisX + (z - vehicle.z) * axisZ) / half || 0;
    const rate = ((velocityX - vehicle.velocityX) * axisX + (velocityZ - vehicle.velocityZ) * axisZ) / half || 0;
    return { place, rate, half: half + room };
  });
  let [enters, leaves] = [0, HORIZON_SECONDS];
  for (const { place, rate, half } of axes) {
    if (rate === 0 && Math.abs(place) >= half) return 0;
    if (rate === 0) continue;
    enters = Math.max(enters, (-Math.sign(rate) * half - place) / rate);
    leaves = Math.min(leaves, (Math.sign(rate) * half - place) / rate);
  }
  if (enters >= leaves) return 0;
  const depthAt = (seconds: number): number =>
    Math.min(...axes.map(({ place, rate, half }) => half - Math.abs(place + rate * seconds)));
  const depth = depthAt((enters + leaves) / 2);
  // One that is already within the room, and on its way out, is in no danger.
  return enters === 0 && depth < depthAt(0) ? 0 : (HIT_COST + DEPTH_COST * depth) / (1 + enters);
}

function gapBetween(one: Vec2, other: Vec2): number {
  return Math.sqrt((one[0] - other[0]) * (one[0] - other[0]) + (one[1] - other[1]) * (one[1] - other[1]));
}
