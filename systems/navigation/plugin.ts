import { NavAgent, Navigation } from '../../components/navigation.js';
import { Interpolated, Parent } from '../../components/transform.js';
import type { App, Plugin } from '../../engine/app/app.js';
import { without } from '../../engine/ecs/query.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { Crowd } from './crowd/crowd.js';
import { LiveMap } from './map/live-map.js';
import { createQueries } from './map/queries.js';
import { type NavigationOptions, type NavigationSettings, settingsFrom } from './options.js';
import { Planner } from './planning/planner.js';
import type { Surface } from './surface/surface.js';

/** Walks each `NavAgent` to its target. It needs no GPU: only a `Ground`, or the game's own grid. */
export function navigation(options: NavigationOptions = {}): Plugin {
  const settings = settingsFrom(options);
  return { name: 'navigation', setup: (app) => setUp(app, settings) };
}

function setUp(app: App, settings: NavigationSettings): void {
  const { world } = app;
  const live = new LiveMap(world, settings);
  const planner = new Planner(app, settings);
  const crowd = new Crowd(world, planner);
  let surface: Surface | undefined;

  function refresh(tick: number): void {
    refuseParents(world);
    surface = live.update(tick);
    for (const entity of world.query(NavAgent, without(Interpolated))) world.add(entity, Interpolated());
  }

  app.addSystem('fixed', 'navigation.map', ({ tick }) => refresh(tick));
  app.addSystem('fixed', 'navigation.paths', ({ tick }) => planner.plan(surface, tick));
  app.addSystem('fixed', 'navigation.agents', ({ dt, tick }) => surface && crowd.step(surface.base, dt, tick));
  app.addSystem('late', 'navigation.paused', ({ dt, tick }) => {
    if (dt > 0) return;
    refresh(tick);
    // In lockstep only ticks may plan, since the number of frames between them differs from run to run.
    if (!settings.lockstep) planner.plan(surface, tick);
    if (surface) crowd.land(surface.base);
  });

  const { queue } = planner;
  if (settings.lockstep) app.addBarrier(() => queue.whenAnswered());
  else app.addBackgroundWork('navigation', () => surface !== undefined && queue.length > 0);
  app.addBackgroundWork('navigation.map', () => live.busy);
  app.onDispose(() => queue.dispose());
  app.profiler.count('pathsSolved', 0);
  world.setResource(
    Navigation,
    createQueries(live, (agent) => (world.isAlive(agent) ? planner.pathOf(world.handle(agent).entity) : [])),
  );
}

/** Agents are moved in world space, so one with a parent would walk through the walls of another place. */
function refuseParents(world: World): void {
  const parents = world.columns(Parent).entity;
  for (const entity of world.query(NavAgent, Parent)) {
    if (!parents[entity]) continue;
    throw new ScarpError('bad-usage', `Entity ${entity} has a NavAgent and a Parent: remove one of them.`);
  }
}
