import { NavAgent } from '../../../components/navigation.js';
import { Transform } from '../../../components/transform.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { clamp } from '../../../engine/math/scalar.js';
import { Disc } from '../grid/disc.js';
import type { NavMap } from '../map/nav-map.js';
import type { Trip } from '../planning/trip.js';
import { BODY } from './bodies.js';
import { Facing } from './facing.js';

/** An agent keeps its full speed while the cosine between its facing and its way is at least this. */
const FULL_SPEED_COSINE = 0.7;
/** A slow agent faces along its route, and not wherever it is jostled: this share of its speed is added that way. */
const ROUTE_FACING_SHARE = 0.2;
/** Smaller pushes are dropped, so that a crowd comes to rest. */
const SMALLEST_MOVE_METRES = 1e-5;

/** Turns what each agent wishes into its new velocity, position and facing. */
export class Mover {
  map!: NavMap;
  bodies = new Float64Array(0);
  dt = 0;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #disc = new Disc();
  readonly #facing = new Facing();

  constructor(world: World) {
    this.#agents = world.store(NavAgent);
    this.#transforms = world.store(Transform);
  }

  move(trip: Trip, at: number): void {
    const { bodies, map } = this;
    const { entity } = trip;
    const { position } = this.#transforms;
    const { velocity } = this.#agents;
    if (bodies[at + BODY.wayX] !== 0 || bodies[at + BODY.wayZ] !== 0) this.#turn(entity, at);
    else if (bodies[at + BODY.wishX] !== 0 || bodies[at + BODY.wishZ] !== 0) this.#keepToSpeed(entity, at);
    this.#accelerate(entity, at);
    const moved = !Number.isNaN(trip.lastX) && this.#slide(trip, at);
    const y = map.heightAt(position[3 * entity], position[3 * entity + 2], position[3 * entity + 1]);
    velocity[3 * entity + 1] = moved ? (y - position[3 * entity + 1]) / this.dt : 0;
    position[3 * entity + 1] = y;
  }

  #turn(entity: number, at: number): void {
    const { bodies } = this;
    const facing = this.#facing;
    const { rotation } = this.#transforms;
    const wayX = bodies[at + BODY.wayX];
    const wayZ = bodies[at + BODY.wayZ];
    const velocityX = bodies[at + BODY.velocityX];
    const velocityZ = bodies[at + BODY.velocityZ];
    const headway = velocityX * wayX + velocityZ * wayZ;
    const bias = Math.max(SMALLEST_MOVE_METRES, ROUTE_FACING_SHARE * this.#agents.speed[entity] - Math.min(0, headway));
    facing.read(rotation, 4 * entity);
    facing.turnToward(velocityX + bias * wayX, velocityZ + bias * wayZ, this.#agents.turnRate[entity] * this.dt);
    facing.write(rotation, 4 * entity);
    const share = clamp((facing.x * wayX + facing.z * wayZ) / FULL_SPEED_COSINE, 0, 1);
    bodies[at + BODY.wishX] *= share;
    bodies[at + BODY.wishZ] *= share;
  }

  /** An agent that makes room for a faster one goes no faster than it can. */
  #keepToSpeed(entity: number, at: number): void {
    const wishX = this.bodies[at + BODY.wishX];
    const wishZ = this.bodies[at + BODY.wishZ];
    const share = Math.min(1, this.#agents.speed[entity] / Math.sqrt(wishX * wishX + wishZ * wishZ));
    this.bodies[at + BODY.wishX] = wishX * share;
    this.bodies[at + BODY.wishZ] = wishZ * share;
  }

  #accelerate(entity: number, at: number): void {
    const { bodies } = this;
    const { velocity, acceleration } = this.#agents;
    const changeX = bodies[at + BODY.wishX] - bodies[at + BODY.velocityX];
    const changeZ = bodies[at + BODY.wishZ] - bodies[at + BODY.velocityZ];
    const share = Math.min(1, (acceleration[entity] * this.dt) / Math.sqrt(changeX * changeX + changeZ * changeZ));
    velocity[3 * entity] = bodies[at + BODY.velocityX] + changeX * share;
    velocity[3 * entity + 2] = bodies[at + BODY.velocityZ] + changeZ * share;
  }

  /** Returns whether the agent moved. */
  #slide(trip: Trip, at: number): boolean {
    const { bodies, map, dt } = this;
    const { entity } = trip;
    const { velocity, speed } = this.#agents;
    const velocityX = velocity[3 * entity];
    const velocityZ = velocity[3 * entity + 2];
    const runX = velocityX * dt + bodies[at + BODY.pushX];
    const runZ = velocityZ * dt + bodies[at + BODY.pushZ];
    const run = Math.sqrt(runX * runX + runZ * runZ);
    if (!(run > SMALLEST_MOVE_METRES)) return false;
    let scale = map.cellsPerMetre;
    if (bodies[at + BODY.pushX] !== 0 || bodies[at + BODY.pushZ] !== 0) {
      const fastest = Math.max(speed[entity], Math.sqrt(velocityX * velocityX + velocityZ * velocityZ));
      if (!(fastest > 0)) return false;
      scale *= Math.min(1, (fastest * dt) / run);
    }
    const disc = this.#disc;
    disc.x = map.column(bodies[at + BODY.x]);
    disc.y = map.row(bodies[at + BODY.z]);
    disc.radius = bodies[at + BODY.radius] * map.cellsPerMetre;
    disc.runX = runX * scale;
    disc.runY = runZ * scale;
    disc.slide(map.open);
    if (disc.pushedX !== 0 || disc.pushedY !== 0) this.#stopAtWall(trip);
    trip.lastX = map.x(disc.x);
    trip.lastZ = map.z(disc.y);
    this.#transforms.position[3 * entity] = trip.lastX;
    this.#transforms.position[3 * entity + 2] = trip.lastZ;
    return true;
  }

  /** Keeps only the part of the velocity that runs along the wall. */
  #stopAtWall(trip: Trip): void {
    const { pushedX, pushedY } = this.#disc;
    const { velocity } = this.#agents;
    const at = 3 * trip.entity;
    const into = (velocity[at] * pushedX + velocity[at + 2] * pushedY) / (pushedX * pushedX + pushedY * pushedY);
    trip.touchedWall = true;
    if (!(into < 0)) return;
    velocity[at] -= into * pushedX;
    velocity[at + 2] -= into * pushedY;
  }
}
