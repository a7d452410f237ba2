import { type LoadScope, type SavedState, SavedStates, type SaveScope } from '../../../components/saved.js';
import type { Entity, EntityHandle } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Trip } from './trip.js';

/** The target that a trip ended for, and the crowd that it joined there, or NaN. Without a target, it is the agent's own. */
export type EndedTrip = readonly [agent: EntityHandle, targetX?: number, targetZ?: number, goalKey?: number];

/** An agent's way over a link, which rises above a straight line by `rise` at its middle. */
export interface Crossing {
  readonly link: EntityHandle;
  readonly from: Vec3;
  readonly to: Vec3;
  readonly rise: number;
  readonly seconds: number;
  elapsed: number;
}

type SavedCrossing = readonly [agent: EntityHandle, crossing: Crossing];
type SavedWait = readonly [agent: EntityHandle, waitedTicks: number];

/**
 * Carries ended trips through a save, so that an agent that has arrived or failed does not do so again, crossings, so
 * that one on a ladder does not fall off, and waits, so that one before a blocked way does not give up at once.
 */
export class SavedTrips implements SavedState<EndedTrip[]> {
  readonly #world: World;
  readonly #trips: readonly (Trip | undefined)[];
  /** Those of a load that the planner has not met yet. */
  readonly #loaded = new Map<Entity, EndedTrip>();
  readonly #replaced = new WeakSet<EntityHandle>();
  readonly #loadedCrossings = new Map<Entity, SavedCrossing>();
  readonly #loadedWaits = new Map<Entity, SavedWait>();

  constructor(world: World, trips: readonly (Trip | undefined)[], crossings: ReadonlyMap<Trip, Crossing>) {
    this.#world = world;
    this.#trips = trips;
    world.resource(SavedStates).add('trips', this);
    world.resource(SavedStates).add<SavedCrossing[]>('crossings', {
      save: (scope) => {
        const current = Array.from(
          crossings,
          ([trip, crossing]): SavedCrossing => [world.handle(trip.entity), crossing],
        );
        const held = [...current, ...this.#loadedCrossings.values()].filter(([agent]) => scope.holds(agent));
        return held.length > 0 ? held : undefined;
      },
      load: (saved = []) => {
        this.#loadedCrossings.clear();
        for (const one of saved) if (one[0]) this.#loadedCrossings.set(one[0].entity, one);
      },
    });
    world.resource(SavedStates).add<SavedWait[]>('waits', {
      save: (scope) => {
        const current = trips.flatMap((trip): SavedWait[] => {
          const waits = trip && (trip.blocked || (trip.hadWay && (trip.isAsking || trip.route?.cut)));
          return waits ? [[world.handle(trip.entity), trip.waitedTicks]] : [];
        });
        const held = [...current, ...this.#loadedWaits.values()].filter(([agent]) => scope.holds(agent));
        return held.length > 0 ? held : undefined;
      },
      load: (saved = []) => {
        this.#loadedWaits.clear();
        for (const one of saved) if (one[0]) this.#loadedWaits.set(one[0].entity, one);
      },
    });
  }

  save(scope: SaveScope): EndedTrip[] | undefined {
    const ended = this.#trips.flatMap((trip): EndedTrip[] => {
      if (!trip || trip.route || trip.isAsking || trip.blocked || Number.isNaN(trip.targetX)) return [];
      return [[this.#world.handle(trip.entity), trip.targetX, trip.targetZ, trip.goalKey]];
    });
    const held = [...ended, ...this.#loaded.values()].filter(([agent]) => scope.holds(agent));
    return held.length > 0 ? held : undefined;
  }

  load(saved: EndedTrip[] = [], { restored, replaced, recorded }: LoadScope): void {
    for (const handle of replaced) this.#replaced.add(handle);
    this.#loaded.clear();
    const ended = recorded ? saved : [...restored].map((agent): EndedTrip => [agent]);
    for (const trip of ended) if (trip[0]) this.#loaded.set(trip[0].entity, trip);
  }

  /** The trip that a new agent had ended, if it came from a save. */
  take(entity: Entity): EndedTrip | undefined {
    const trip = this.#loaded.get(entity);
    this.#loaded.delete(entity);
    return trip?.[0].alive ? trip : undefined;
  }

  /** The crossing that a new agent was on, if it came from a save. Its link's handle is dead if that is gone. */
  takeCrossing(entity: Entity): Crossing | undefined {
    const [agent, crossing] = this.#loadedCrossings.get(entity) ?? [];
    this.#loadedCrossings.delete(entity);
    return agent?.alive && crossing ? { ...crossing, link: crossing.link ?? { entity: 0, alive: false } } : undefined;
  }

  /** For a trip that has just begun: it goes on with the wait that its agent was saved in, if any. */
  resumeWait(trip: Trip): void {
    const wait = this.#loadedWaits.get(trip.entity);
    if (!wait) return;
    this.#loadedWaits.delete(trip.entity);
    if (wait[0].alive) [trip.hadWay, trip.waitedTicks] = [true, wait[1]];
  }

  isCrossing(entity: Entity): boolean {
    return this.#loadedCrossings.has(entity);
  }

  /** After a listener has loaded a save, the agents from before go on to the end of the tick, but are no longer news. */
  isReplaced(agent: EntityHandle): boolean {
    return this.#replaced.has(agent);
  }
}
