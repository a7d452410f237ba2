import type { LoadScope, SavedState, SaveScope } from '../../../components/saved.js';
import type { Entity, EntityHandle } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Trip } from './trip.js';

/** The target that a trip ended for, and the crowd that it joined there, or NaN. Without a target, it is the agent's own. */
export type EndedTrip = readonly [agent: EntityHandle, targetX?: number, targetZ?: number, goalKey?: number];

/** Carries ended trips through a save, so that an agent that has arrived or failed does not do so again. */
export class SavedTrips implements SavedState<EndedTrip[]> {
  readonly #world: World;
  readonly #trips: readonly (Trip | undefined)[];
  /** Those of a load that the planner has not met yet. */
  readonly #loaded = new Map<Entity, EndedTrip>();
  readonly #replaced = new WeakSet<EntityHandle>();

  constructor(world: World, trips: readonly (Trip | undefined)[]) {
    this.#world = world;
    this.#trips = trips;
  }

  save(scope: SaveScope): EndedTrip[] | undefined {
    const ended = this.#trips.flatMap((trip): EndedTrip[] => {
      if (!trip || trip.route || trip.search || Number.isNaN(trip.targetX)) return [];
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

  /** After a listener has loaded a save, the agents from before go on to the end of the tick, but are no longer news. */
  isReplaced(agent: EntityHandle): boolean {
    return this.#replaced.has(agent);
  }
}
