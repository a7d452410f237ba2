import { NavAgent } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { BODY } from '../crowd/bodies.js';
import { Spot } from '../crowd/spot.js';
import { FieldReader } from '../flow/field-reader.js';
import type { Route } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import { BASE_FLOOR } from '../surface/floor.js';
import type { Surface } from '../surface/surface.js';
import { Walker } from '../surface/walker.js';
import type { Strides } from './strides.js';

/** Each agent is steered in full once in this time, at a moment of its own, and coasts no further than this. */
const LONGEST_SECONDS = 1;
export const LONGEST_COAST_METRES = 5;
/** Its velocity may differ from its wish by this share. */
const STEADY_SHARE = 0.06;
/** It stops coasting this many seconds short of a corner, or of where it may stop, besides the time that braking takes. */
const CORNER_SECONDS = 1;

/**
 * An agent that stands, or goes straight at its speed with clear ground ahead, has nothing to decide unless another gets in
 * its way. Until avoidance says so, each stride is the same as the last, and needs neither its route nor the walls.
 */
export class Coasting {
  surface!: Surface;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #strides: Strides;
  readonly #tickSeconds: number;
  readonly #period: number;
  readonly #end = new Spot();
  readonly #walker = new Walker();
  readonly #reader = new FieldReader();

  constructor({ world, fixedStep }: App, strides: Strides) {
    this.#agents = world.store(NavAgent);
    this.#strides = strides;
    this.#tickSeconds = fixedStep;
    this.#period = Math.ceil(LONGEST_SECONDS / fixedStep);
  }

  /** Works out for how long an agent may coast, from a body that has just been made for a later tick. */
  allow(trip: Trip, bodies: Float64Array, at: number): void {
    const { entity, route } = trip;
    const strides = this.#strides;
    const stride = bodies[at + BODY.ticks] | 0;
    let ticks = this.#period - ((strides.tick + 7 * entity) % this.#period);
    if (ticks < stride) ticks += this.#period;
    const isCalm = bodies[at + BODY.impatience] === 0 && trip.girth === 1 && !trip.blocked && !trip.drifted;
    const speed = bodies[at + BODY.pace];
    if (speed > 0) ticks = Math.min(ticks, Math.floor(LONGEST_COAST_METRES / (speed * this.#tickSeconds)));
    ticks -= ticks % stride;
    const may = isCalm && ticks > 0 && isSteady(bodies, at, BODY.wayX, speed);
    strides.coastTicks[entity] = may && (!route || this.#isClear(trip, route, bodies, at, ticks)) ? ticks + 1 : 0;
  }

  /** Gives an agent whose batch is due another stride like its last, if it may, and moves its body on to the end of that. */
  extend(entity: Entity, bodies: Float64Array, at: number): boolean {
    const strides = this.#strides;
    const ticks = bodies[at + BODY.ticks] | 0;
    const seconds = bodies[at + BODY.seconds];
    const pace = bodies[at + BODY.pace];
    if (strides.coastTicks[entity] < ticks || seconds !== ticks * this.#tickSeconds) return false;
    if (bodies[at + BODY.pushX] !== 0 || bodies[at + BODY.pushZ] !== 0 || !isSteady(bodies, at, BODY.wishX, 1))
      return false;
    if (pace > 0 && (bodies[at + BODY.contacts] !== 0 || pace !== this.#agents.speed[entity])) return false;
    strides.coastTicks[entity] -= ticks;
    const end = this.#end;
    end.x = bodies[at + BODY.x] + bodies[at + BODY.velocityX] * seconds;
    end.z = bodies[at + BODY.z] + bodies[at + BODY.velocityZ] * seconds;
    end.y = pace > 0 ? this.surface.base.heightAt(end.x, end.z, bodies[at + BODY.y]) : bodies[at + BODY.y];
    strides.begin(entity, bodies, at, end);
    bodies[at + BODY.x] = end.x;
    bodies[at + BODY.y] = end.y;
    bodies[at + BODY.z] = end.z;
    bodies[at + BODY.toGo] -= pace * seconds;
    strides.advance(entity);
    return true;
  }

  #isClear(trip: Trip, route: Route, bodies: Float64Array, at: number, ticks: number): boolean {
    const { acceleration, stoppingDistance, speed } = this.#agents;
    const pace = bodies[at + BODY.pace];
    const seconds = (ticks + 1) * this.#tickSeconds;
    const needed = pace * (seconds + CORNER_SECONDS + pace / acceleration[trip.entity]);
    const toGo = bodies[at + BODY.toGo];
    const isFar = toGo - Math.max(trip.lengthBeyond, stoppingDistance[trip.entity]) > needed && trip.shortfall === 0;
    if (!isFar || pace === 0 || pace !== speed[trip.entity] || route.cut || trip.floor !== BASE_FLOOR) return false;
    const walker = this.#walker;
    walker.x = bodies[at + BODY.x];
    walker.z = bodies[at + BODY.z];
    walker.toX = walker.x + bodies[at + BODY.velocityX] * seconds;
    walker.toZ = walker.z + bodies[at + BODY.velocityZ] * seconds;
    walker.radius = bodies[at + BODY.radius];
    if (this.surface.tileAt(walker.toX, walker.toZ, 0) || !walker.sees(this.surface)) return false;
    const data = route.isOnField ? route.field?.data : undefined;
    if (!data) return true;
    // The field must lead the same way at the end.
    const reader = this.#reader;
    reader.x = walker.toX;
    reader.z = walker.toZ;
    reader.radius = walker.radius;
    if (!reader.read(this.surface, data) || reader.link) return false;
    return reader.wayX * bodies[at + BODY.wayX] + reader.wayZ * bodies[at + BODY.wayZ] > 1 - STEADY_SHARE / 2;
  }
}

/** Whether a body's velocity is close to one of its vectors, times a scale. One that stands must be quite still. */
function isSteady(bodies: Float64Array, at: number, vector: number, scale: number): boolean {
  const offX = bodies[at + vector] * scale - bodies[at + BODY.velocityX];
  const offZ = bodies[at + vector + 1] * scale - bodies[at + BODY.velocityZ];
  const most = STEADY_SHARE * bodies[at + BODY.pace];
  return offX * offX + offZ * offZ <= most * most;
}
