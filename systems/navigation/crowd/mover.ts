import { NavAgent } from '../../../components/navigation.js';
import { Transform } from '../../../components/transform.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Trip } from '../planning/trip.js';
import { GAIT, type Strides } from '../steering/strides.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import { BODY } from './bodies.js';
import type { Carriers } from './carriers.js';
import { Facing } from './facing.js';
import type { Spot } from './spot.js';

/** An agent keeps its full speed while the cosine between its facing and its way is at least this. */
const FULL_SPEED_COSINE = 0.7;
/** A slow agent faces along its route, and not wherever it is jostled: this share of its speed is added that way. */
const ROUTE_FACING_SHARE = 0.2;
/** Smaller pushes are dropped, so that a crowd comes to rest. */
const SMALLEST_MOVE_METRES = 1e-5;
/** A gliding agent makes a turn of under 5° at once, since its matrix then changes little for the rest of the stride. */
const SLIGHT_TURN_COSINE = 0.996;
/** A turn with a smaller sine than this is left for later: 0.02°, or 1.5° for a gliding agent. */
const NO_TURN_SINE = { ticking: 3e-4, gliding: 0.026 };
/** One that squeezes past keeps a little less from walls than from the other, and gets its girth back at this rate. */
const SQUEEZING_SHARE = 0.8;
const GIRTH_A_SECOND = 1;

/** What the steps of a steering share. */
export interface Motion {
  readonly strides: Strides;
  readonly carriers: Carriers;
  readonly spot: Spot;
}

/** Turns what each agent wishes into its new velocity, position and facing. */
export class Mover {
  surface!: Surface;
  readonly motion: Motion;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #walker = new Walker();
  readonly #facing = new Facing();
  readonly #rotation = new Float64Array(4);
  /** What `plan` has worked out: the wish, the velocity, and the cosine of the turn, if there is one. */
  readonly #planned = { wishX: 0.5, wishZ: 0.5, velocityX: 0.5, velocityZ: 0.5, turnCosine: Number.NaN };

  constructor(world: World, motion: Motion) {
    this.#agents = world.store(NavAgent);
    this.#transforms = world.store(Transform);
    this.motion = motion;
  }

  /** Puts the stride's end in the spot, and changes nothing else. Returns false if gliding there would cross a wall. */
  plan(trip: Trip, bodies: Float64Array, at: number): boolean {
    const planned = this.#planned;
    const { entity } = trip;
    const { speed, acceleration } = this.#agents;
    planned.wishX = bodies[at + BODY.wishX];
    planned.wishZ = bodies[at + BODY.wishZ];
    planned.turnCosine = Number.NaN;
    let share = 1;
    if (bodies[at + BODY.wayX] !== 0 || bodies[at + BODY.wayZ] !== 0) share = this.#turn(trip, bodies, at);
    else if (planned.wishX !== 0 || planned.wishZ !== 0) {
      // An agent that makes room for a faster one goes no faster than it can.
      share = Math.min(1, speed[entity] / Math.sqrt(planned.wishX * planned.wishX + planned.wishZ * planned.wishZ));
    }
    const changeX = share * planned.wishX - bodies[at + BODY.velocityX];
    const changeZ = share * planned.wishZ - bodies[at + BODY.velocityZ];
    const most = acceleration[entity] * bodies[at + BODY.seconds];
    const squared = changeX * changeX + changeZ * changeZ;
    const changeShare = squared <= most * most ? 1 : most / Math.sqrt(squared);
    planned.velocityX = bodies[at + BODY.velocityX] + changeX * changeShare;
    planned.velocityZ = bodies[at + BODY.velocityZ] + changeZ * changeShare;
    return this.#slide(trip, bodies, at);
  }

  /** Sets the agent going towards the spot. */
  commit(trip: Trip, bodies: Float64Array, at: number): void {
    const { strides, carriers, spot } = this.motion;
    const { entity } = trip;
    const { velocity } = this.#agents;
    const planned = this.#planned;
    const ticks = bodies[at + BODY.ticks];
    const seconds = bodies[at + BODY.seconds];
    const moves = spot.x !== bodies[at + BODY.x] || spot.z !== bodies[at + BODY.z];
    if (spot.x === this.#walker.x && spot.z === this.#walker.z) trip.floor = this.#walker.floor;
    if (trip.grounded || !trip.carrier) spot.y = mapOf(this.surface, trip.floor).heightAt(spot.x, spot.z, spot.y);
    velocity[3 * entity] = planned.velocityX;
    velocity[3 * entity + 1] = moves ? (spot.y - bodies[at + BODY.y]) / seconds : 0;
    velocity[3 * entity + 2] = planned.velocityZ;
    const girth = bodies[at + BODY.girth];
    if (girth < 1 || trip.girth < 1) {
      trip.girth = Math.min(girth < 1 ? SQUEEZING_SHARE * girth : 1, trip.girth + GIRTH_A_SECOND * seconds);
    }
    strides.begin(entity, bodies, at, spot);
    if (ticks > 1 && planned.turnCosine < SLIGHT_TURN_COSINE) {
      this.#facing.write(this.#rotation, 0);
      strides.turns[2 * entity] = this.#rotation[1];
      strides.turns[2 * entity + 1] = this.#rotation[3];
      strides.gaits[entity] = GAIT.turning;
    } else if (!Number.isNaN(planned.turnCosine)) this.#face(trip);
    if (trip.carrier) carriers.walk(trip, spot);
    else strides.advance(entity);
  }

  /** Puts an agent at a point, whatever is in the way, as it goes along a link. */
  carry(trip: Trip, point: Vec3, velocity: Vec3, seconds: number): void {
    const { strides, carriers } = this.motion;
    const { entity } = trip;
    this.#agents.velocity.set(velocity, 3 * entity);
    carriers.put(trip, point);
    strides.standAt(entity, point);
    if (Math.abs(velocity[0]) + Math.abs(velocity[2]) < SMALLEST_MOVE_METRES) return;
    this.#readFacing(trip);
    this.#facing.turnToward(velocity[0], velocity[2], this.#agents.turnRate[entity] * seconds);
    this.#face(trip);
  }

  #readFacing(trip: Trip): void {
    this.#facing.read(this.#transforms.rotation, 4 * trip.entity);
    if (trip.carrier === 'parent') this.motion.carriers.turnToWorld(trip, this.#facing, 1);
  }

  #face(trip: Trip): void {
    const { carriers } = this.motion;
    if (trip.carrier === 'parent') carriers.turnToWorld(trip, this.#facing, -1);
    if (!trip.carrier || !carriers.turnsItself(trip)) this.#facing.write(this.#transforms.rotation, 4 * trip.entity);
  }

  /** Returns the share of its wish that its facing allows. */
  #turn(trip: Trip, bodies: Float64Array, at: number): number {
    const facing = this.#facing;
    const { speed, turnRate } = this.#agents;
    const wayX = bodies[at + BODY.wayX];
    const wayZ = bodies[at + BODY.wayZ];
    const velocityX = bodies[at + BODY.velocityX];
    const velocityZ = bodies[at + BODY.velocityZ];
    const headway = velocityX * wayX + velocityZ * wayZ;
    const bias = Math.max(SMALLEST_MOVE_METRES, ROUTE_FACING_SHARE * speed[trip.entity] - Math.min(0, headway));
    this.#readFacing(trip);
    const { x, z } = facing;
    const toX = velocityX + bias * wayX;
    const toZ = velocityZ + bias * wayZ;
    const sine = bodies[at + BODY.ticks] > 1 ? NO_TURN_SINE.gliding : NO_TURN_SINE.ticking;
    if (!facing.isUpright || Math.abs(x * toZ - z * toX) > sine * (x * toX + z * toZ)) {
      facing.turnToward(toX, toZ, turnRate[trip.entity] * bodies[at + BODY.seconds]);
      this.#planned.turnCosine = x * facing.x + z * facing.z;
    }
    if (trip.carrier && this.motion.carriers.turnsItself(trip)) return 1;
    return clamp((facing.x * wayX + facing.z * wayZ) / FULL_SPEED_COSINE, 0, 1);
  }

  #slide(trip: Trip, bodies: Float64Array, at: number): boolean {
    const { spot } = this.motion;
    const walker = this.#walker;
    const { velocityX, velocityZ } = this.#planned;
    const seconds = bodies[at + BODY.seconds];
    walker.floor = trip.floor;
    spot.x = walker.x = bodies[at + BODY.x];
    spot.y = bodies[at + BODY.y];
    spot.z = walker.z = bodies[at + BODY.z];
    const runX = velocityX * seconds + bodies[at + BODY.pushX];
    const runZ = velocityZ * seconds + bodies[at + BODY.pushZ];
    const squared = runX * runX + runZ * runZ;
    if (!(trip.grounded || trip.isOnDeck) || !(squared > SMALLEST_MOVE_METRES * SMALLEST_MOVE_METRES)) return true;
    let scale = 1;
    if (bodies[at + BODY.pushX] !== 0 || bodies[at + BODY.pushZ] !== 0) {
      const fastest = Math.max(
        this.#agents.speed[trip.entity],
        Math.sqrt(velocityX * velocityX + velocityZ * velocityZ),
      );
      if (!(fastest > 0)) return true;
      scale = Math.min(1, (fastest * seconds) / Math.sqrt(squared));
    }
    if (trip.isOnDeck) {
      spot.x += runX * scale;
      spot.z += runZ * scale;
      return true;
    }
    walker.radius = bodies[at + BODY.radius] * trip.girth;
    walker.runX = runX * scale;
    walker.runZ = runZ * scale;
    walker.slide(this.surface);
    spot.x = walker.x;
    spot.z = walker.z;
    return (walker.pushedX === 0 && walker.pushedZ === 0) || this.#meetWall(trip, bodies, at);
  }

  /** Keeps only the part of the velocity that runs along the wall. Returns whether the agent can glide to where it ends. */
  #meetWall(trip: Trip, bodies: Float64Array, at: number): boolean {
    const walker = this.#walker;
    const planned = this.#planned;
    const { pushedX, pushedZ, radius } = walker;
    const into = (planned.velocityX * pushedX + planned.velocityZ * pushedZ) / (pushedX * pushedX + pushedZ * pushedZ);
    trip.touchedWall = true;
    if (into < 0) {
      planned.velocityX -= into * pushedX;
      planned.velocityZ -= into * pushedZ;
    }
    walker.toX = bodies[at + BODY.x];
    walker.toZ = bodies[at + BODY.z];
    if (bodies[at + BODY.ticks] <= 1 || Math.abs(walker.toX - walker.x) + Math.abs(walker.toZ - walker.z) < radius)
      return true;
    walker.radius = radius / 2;
    return walker.sees(this.surface);
  }
}
