import { mat4, vec3 } from 'gl-matrix';
import { NavAgent } from '../../../components/navigation.js';
import { Collider, RigidBody } from '../../../components/physics.js';
import { parentOf, worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { clamp } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { NO_LINK } from '../surface/link.js';
import { goalKeyAt } from './goals.js';
import { Route } from './route.js';
import type { Trip } from './trip.js';

/** A point is on a deck within this height of its top. */
const ON_DECK_METRES = 1.5;
/** Keeps the goals on one deck apart from those on another, and on the ground. */
const DECK_KEY_STRIDE = 2 ** 32;

/**
 * Trips across the top of a parent's box `Collider`, where that is a body that moves and so is no part of the surface. The
 * target is fixed to the deck, and the way is straight.
 */
export class Decks {
  readonly #world: World;
  /** The deck of each trip, and its target in the deck's space. */
  readonly #spots = new Map<Trip, { readonly deck: Entity; readonly spot: Vec3 }>();

  constructor(world: World) {
    this.#world = world;
  }

  /** The place on its deck that an agent's target is at, if both are on one. */
  spotOf({ entity, targetX, targetY, targetZ }: Trip): Vec3 | undefined {
    const deck = this.#deckOf(entity);
    const toLocal = deck !== undefined && mat4.invert(new Float64Array(16), worldMatrixOf(this.#world, deck));
    if (!toLocal) return undefined;
    const { size, offset } = this.#world.get(deck, Collider);
    const isOn = ([x, y, z]: Vec3): boolean =>
      Math.abs(x - offset[0]) <= size[0] / 2 &&
      Math.abs(y - offset[1] - size[1] / 2) <= ON_DECK_METRES &&
      Math.abs(z - offset[2]) <= size[2] / 2;
    const spot = vec3.transformMat4([0, 0, 0], [targetX, targetY, targetZ], toLocal) as Vec3;
    return isOn(spot) && isOn(this.#world.get(entity, Transform).position) ? spot : undefined;
  }

  start(trip: Trip, spot: Vec3): void {
    const deck = this.#deckOf(trip.entity) as Entity;
    const corner = [trip.targetX, trip.targetY, trip.targetZ, NO_LINK];
    trip.route = new Route(trip, { corners: [...corner, ...corner], partial: false, shortfall: 0, version: -1 });
    Object.assign(trip, { isOnDeck: true, drifted: false, leastToGo: Infinity });
    trip.goalKey = goalKeyAt(spot[0], spot[2]) - DECK_KEY_STRIDE * deck;
    this.#spots.set(trip, { deck, spot });
  }

  end(trip: Trip): void {
    if (trip.isOnDeck) this.#spots.delete(trip);
    trip.isOnDeck = false;
  }

  /** Moves the targets with their decks, and returns the trips whose agents have left theirs. */
  update(): Trip[] {
    const { target } = this.#world.store(NavAgent);
    const left: Trip[] = [];
    for (const [trip, { deck, spot }] of this.#spots) {
      const { entity, route } = trip;
      if (this.#deckOf(entity) !== deck) left.push(trip);
      else if (route && target[3 * entity] === trip.targetX && target[3 * entity + 2] === trip.targetZ) {
        const point = vec3.transformMat4([0, 0, 0], spot, worldMatrixOf(this.#world, deck)) as Vec3;
        [trip.targetX, trip.targetY, trip.targetZ] = point;
        target.set(point, 3 * entity);
        route.moveCorner(route.last, ...point);
        route.headFor(route.last);
      }
    }
    return left;
  }

  /** The nearest point to one in the deck's space that is on an agent's deck, at the height that it stands at. */
  keepOn(trip: Trip, [x, , z]: Vec3): Vec3 {
    const y = this.#world.columns(Transform).position[3 * trip.entity + 1];
    const deck = this.#deckOf(trip.entity);
    if (deck === undefined) return [x, y, z];
    const { size, offset } = this.#world.get(deck, Collider);
    const within = (place: number, axis: number): number =>
      clamp(place, offset[axis] - size[axis] / 2, offset[axis] + size[axis] / 2);
    return [within(x, 0), y, within(z, 2)];
  }

  #deckOf(entity: Entity): Entity | undefined {
    const world = this.#world;
    const parent = parentOf(world, entity);
    if (parent === undefined || !world.has(parent, Collider) || !world.has(parent, RigidBody)) return undefined;
    const isDeck = world.columns(Collider).shape[parent] === 'box' && world.columns(RigidBody).type[parent] !== 'fixed';
    return isDeck ? parent : undefined;
  }
}
