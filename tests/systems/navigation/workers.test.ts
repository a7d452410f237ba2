import { NavAgent, NavFailed, NavObstacle, Transform } from 'scarp';
import { afterEach, expect, test, vi } from 'vitest';
import { WorkerClient } from '../../../engine/workers/client.js';
import { LayerSearch } from '../../../systems/navigation/search/layer-search.js';
import { formation, room, stage } from './agents.js';
import { builder } from './level.js';

afterEach(() => vi.restoreAllMocks());

const endOf = (queries, agent) => queries.pathOf(agent).at(-1);

test('a frame does not wait for its searches, and the profiler sees them in the worker', async () => {
  const { app, spawn, steps, statusOf } = await stage({ grid: room({ gap: 2 }), workers: 1 });
  const spans = new Set();
  app.profiler.listen(({ kind, name }) => spans.add(`${kind} ${name}`));
  const agent = spawn([5, 5], [55, 5]);
  steps(10);
  expect([statusOf(agent), app.busy]).toEqual(['waiting', ['navigation']]);
  await app.settle();
  expect(statusOf(agent)).toBe('moving');
  expect(spans).toContain('worker navigation.solve');
});

test('a late answer reaches neither a despawned, a recycled nor a retargeted agent', async () => {
  const { app, world, spawn, steps, statusOf, queries, events, solved } = await stage({
    grid: room({ gap: 0 }),
    workers: 1,
  });
  const [gone, recycled, retargeted, kept] = formation(4, 1, [5, 5]).map((start) => spawn(start, [55, 5]));
  steps(1);
  world.despawn(gone);
  world.despawn(recycled);
  const newcomer = spawn([5, 20]);
  world.set(retargeted, NavAgent, { target: [20, 0, 30] });
  await app.settle();
  expect([gone, recycled]).toContain(newcomer);
  expect(statusOf(newcomer)).toBe('idle');
  expect(endOf(queries, retargeted)).toEqual([20, 0, 30]);
  expect([events, solved()]).toEqual([[[kept, 'unreachable']], 2]);
});

test('searches that nobody waits for are cancelled', async () => {
  const calls = vi.spyOn(WorkerClient.prototype, 'call');
  const { world, spawn, steps } = await stage({ grid: room(), workers: 1 });
  const agent = spawn([5, 5], [55, 5]);
  steps(1);
  world.despawn(agent);
  await expect(calls.mock.results.at(-1).value).rejects.toMatchObject({ code: 'cancelled' });
});

test('only so many searches are under way, and a higher priority goes first', async () => {
  const { spawn, steps, statusOf } = await stage({ grid: room(), maxSearches: 4 });
  const agents = formation(8, 1, [5, 5]).map((start, i) => spawn(start, [55, 5], { priority: i === 6 ? 1 : 0 }));
  steps(2);
  expect(agents.flatMap((agent, i) => (statusOf(agent) === 'moving' ? [i] : []))).toEqual([0, 6]);
});

test('a listener that throws costs no other agent its answer', async () => {
  const { world, spawn, steps, statusOf } = await stage({ grid: room({ gap: 0 }) });
  const agents = [spawn([5, 5], [55, 5]), spawn([5, 9], [20, 9])];
  world.on(NavFailed, () => {
    throw new Error('a bug in the game');
  });
  expect(() => steps(2)).toThrow(/a bug in the game/);
  steps(2);
  expect(agents.map(statusOf)).toEqual(['failed', 'moving']);
});

test.each(['in mid-search', 'while idle'])('a worker that dies %s gets the edited grid back', async (when) => {
  const calls = vi.spyOn(WorkerClient.prototype, 'call');
  const grid = room({ gap: 0 });
  const { app, spawn, steps, queries } = await stage({ grid, workers: 1 });
  spawn([5, 30], [6, 35]);
  await app.settle();
  grid.fill({ left: 29, top: 5, right: 31, bottom: 7 }, 1);
  const agent = spawn([5, 5], [55, 5]);
  if (when === 'in mid-search') steps(1);
  await calls.mock.contexts[0].restart();
  await app.settle();
  expect(endOf(queries, agent)).toEqual([55, 0, 5]);
});

test('an answer that an edit has overtaken is not believed', async () => {
  const grid = room({ gap: 0 });
  const { app, spawn, steps, statusOf } = await stage({ grid, workers: 1 });
  const agent = spawn([5, 5], [55, 5]);
  steps(1);
  grid.fill({ left: 29, top: 5, right: 31, bottom: 7 }, 1);
  await app.settle();
  expect(statusOf(agent)).toBe('moving');
});

async function replay(workers, ticksInFrame) {
  const { app, world, spawn, at } = await stage({ grid: room({ gap: 3 }), lockstep: true, workers, maxSearches: 16 });
  const agents = formation(40, 5, [15, 12]).map((start) => spawn(start, [50, 40 - start[1]]));
  const obstacle = world.spawn(Transform({ position: [25, 0, 0] }), NavObstacle({ size: [2, 2] }));
  let [ticks, places] = [0, []];
  app.addSystem('fixed', 'script', ({ tick }) => {
    world.store(Transform).position[3 * obstacle + 2] += 0.1;
    world.set(agents[tick % 40], NavAgent, tick % 7 === 0 ? { target: [5 + (tick % 50), 0, 3] } : {});
    if (++ticks === 240) places = agents.map(at);
  });
  for (let frame = 0; ticks < 240; frame++) await app.advance(ticksInFrame(frame) * app.fixedStep);
  return places;
}

test('lockstep gives the same positions whatever the frame rate and the number of workers', async () => {
  const places = await replay(0, () => 1);
  expect(await replay(1, () => 5)).toEqual(places);
  expect(await replay(2, (frame) => frame % 4)).toEqual(places);
  expect(places).not.toContainEqual([15, 12]);
});

/** A door closes, and then moves, while the searches that saw it are still under way. */
async function replayPastDoor(dies) {
  const calls = vi.spyOn(WorkerClient.prototype, 'call');
  const grid = room({ gap: 2 });
  const { app, spawn, steps, at, events } = await stage({ grid, lockstep: true, workers: 1 });
  const agents = [];
  for (const top of [5, 32, 19]) {
    agents.push(spawn([5, 5 + 10 * agents.length], [55, 20]));
    steps(1);
    grid.fill({ left: 29, top: 0, right: 31, bottom: 40 }, 0);
    grid.fill({ left: 29, top, right: 31, bottom: top + 2 }, 1);
  }
  if (dies) await calls.mock.contexts.at(-1).restart();
  for (let frame = 0; frame < 60; frame++) await app.advance(app.fixedStep);
  return { places: agents.map(at), events };
}

test('lockstep gives the same positions when a worker dies after the grid has been edited', async () => {
  const undisturbed = await replayPastDoor(false);
  expect(await replayPastDoor(true)).toEqual(undisturbed);
  expect(undisturbed.places).not.toContainEqual([5, 5]);
});

/** Enough searches for tables to be built, among walls that leave many equal ways, with edits and a floor overhead. */
async function replayWithTables(workers, deathTick) {
  const calls = vi.spyOn(WorkerClient.prototype, 'call');
  const grid = room();
  for (let at = 0; at < 40; at++) grid.fill(boxAt(6 + 6 * (at % 8), 5 + 7 * (at >> 3)), 0);
  const { app, world, spawn, at } = await stage({ grid, lockstep: true, workers });
  builder(world).box([57, 2.9, 37], [3, 0.2, 3]);
  const agents = formation(12, 1, [2, 5]).map((start) => spawn(start));
  const prepared = vi.spyOn(LayerSearch.prototype, 'prepare');
  for (let tick = 0; tick < 90; tick++) {
    if (tick % 6 === 0)
      for (const agent of agents) world.set(agent, NavAgent, { target: [57, 0, 2 + ((3 * tick + 3 * agent) % 36)] });
    if (tick % 25 === 24) grid.fill(boxAt(30, tick % 35), tick % 2);
    app.step();
    if (tick === deathTick) await calls.mock.contexts.at(-1).restart();
    await app.advance(app.fixedStep);
  }
  return { places: agents.map(at), tables: prepared.mock.calls.length };
}

const boxAt = (left, top) => ({ left, top, right: left + 2, bottom: top + 2 });

test('lockstep uses tables, and gives the same positions on a worker that dies as on none', async () => {
  const { places, tables } = await replayWithTables(0);
  expect(tables).toBeGreaterThan(0);
  expect((await replayWithTables(2, 60)).places).toEqual(places);
});

test('lockstep says so when frames do not wait for their searches', async () => {
  const { spawn, steps } = await stage({ grid: room(), lockstep: true, workers: 1 });
  spawn([5, 5], [55, 5]);
  expect(() => steps(10)).toThrow(/await advance\(\)/);
});
