import { NavAgent } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { NavigationSettings } from '../options.js';
import { cornersAhead } from '../planning/path-of.js';
import type { Planner } from '../planning/planner.js';
import { Scheduler } from '../steering/scheduler.js';
import { Strides } from '../steering/strides.js';
import type { Surface } from '../surface/surface.js';
import { Carriers } from './carriers.js';
import { sweptBy } from './dodging.js';
import { Steerer } from './steerer.js';

/** Moves all agents through one tick. */
export class Crowd {
  readonly #world: World;
  readonly #lockstep: boolean;
  readonly #planner: Planner;
  readonly #strides: Strides;
  readonly #carriers: Carriers;
  readonly #steerer: Steerer;
  readonly #scheduler: Scheduler;
  #surface: Surface | undefined;
  #version = -1;

  constructor(app: App, settings: NavigationSettings, planner: Planner) {
    this.#lockstep = settings.lockstep;
    this.#world = app.world;
    this.#planner = planner;
    this.#strides = new Strides(app.world);
    this.#carriers = new Carriers(app, planner, this.#strides);
    this.#steerer = new Steerer(app, planner, this.#strides, this.#carriers);
    this.#scheduler = new Scheduler(app, settings, this.#strides, this.#steerer);
    planner.onNews = (entity) => this.#strides.stir(entity);
    app.world.onRemove(NavAgent, (entity) => this.#strides.forget(entity));
  }

  /** Without a surface, time stands still for the agents. */
  step(surface: Surface | undefined, tick: number): void {
    const planner = this.#planner;
    const entities = planner.agents();
    if (entities.length === 0) return;
    this.#strides.reserve(entities[entities.length - 1]);
    this.#carriers.update(surface !== undefined);
    if (!surface) return;
    const changes = surface.changesSince(surface === this.#surface ? this.#version : -1);
    [this.#surface, this.#version] = [surface, surface.version];
    planner.upkeep.update(surface, tick);
    this.#steerer.begin(surface, changes.length > 0, this.#scheduler.bands.count);
    const trouble = [...changes, ...planner.traffic.moving.map(sweptBy)];
    try {
      this.#scheduler.step({
        entities,
        trips: planner.trips,
        surface,
        trouble,
        storeys: surface.tiles.size > 0 || this.#carriers.hasRiders,
      });
    } finally {
      this.#strides.tick++;
    }
  }

  /** For frames in which no time passes: agents stand on the ground all the same. */
  land(surface: Surface): void {
    const entities = this.#world.query(NavAgent);
    if (entities.length > 0) this.#strides.reserve(entities[entities.length - 1]);
    this.#steerer.placement.land(surface, entities, this.#lockstep);
  }

  pathOf(entity: Entity): Vec3[] {
    const trip = this.#planner.trips[entity];
    const { status, radius } = this.#world.columns(NavAgent);
    const { surface } = this.#planner;
    if (!trip?.route || !surface || status[entity] === 'waiting') return [];
    return cornersAhead(surface, trip.route, this.#planner.startOf(trip), radius[entity]);
  }

  dispose(): Promise<void> {
    return this.#scheduler.threads.dispose();
  }
}
