import { NavAgent, Navigation } from '../../components/navigation.js';
import { Interpolated } from '../../components/transform.js';
import type { App, Plugin } from '../../engine/app/app.js';
import { without } from '../../engine/ecs/query.js';
import { Crowd } from './crowd/crowd.js';
import { NavigationState } from './debug/state.js';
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
  const crowd = new Crowd(app, settings, planner);
  let surface: Surface | undefined;

  function refresh(tick: number): void {
    surface = live.update(tick);
    for (const entity of world.query(NavAgent, without(Interpolated))) world.add(entity, Interpolated());
  }

  app.addSystem('fixed', 'navigation.map', ({ tick }) => refresh(tick));
  app.addSystem('fixed', 'navigation.paths', ({ dt, tick }) => {
    planner.traffic.update(dt, tick);
    planner.plan(surface, tick);
  });
  app.addSystem('fixed', 'navigation.agents', ({ tick }) => crowd.step(surface, tick));
  app.addSystem('late', 'navigation.paused', ({ dt, tick }) => {
    if (dt > 0) return;
    refresh(tick);
    // In lockstep only ticks may plan, since the number of frames between them differs from run to run.
    if (!settings.lockstep) planner.plan(surface, tick);
    if (surface) crowd.land(surface);
  });

  const { requests } = planner;
  if (settings.lockstep) app.addBarrier(() => requests.whenAnswered());
  else app.addBackgroundWork('navigation', () => surface !== undefined && requests.length > 0);
  app.addBackgroundWork('navigation.map', () => live.busy);
  app.onDispose(() => Promise.all([requests.dispose(), crowd.dispose()]));
  app.profiler.count('pathsSolved', 0);
  const { kinds } = settings.costModel;
  world.setResource(NavigationState, { surface: () => surface, fields: () => requests.fields.all, kinds });
  world.setResource(
    Navigation,
    createQueries(live, (agent) => (world.isAlive(agent) ? crowd.pathOf(world.handle(agent).entity) : [])),
  );
}
