import { Biome, createApp, Ground, GroundMark, NavAgent, Navigation, Terrain, Transform, Water } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';
import { expect, onTestFinished, test } from 'vitest';
import { formation, stage } from './agents.js';
import { terrain } from './level.js';

const cone = (metres) => (x, z) => metres * Math.max(0, 1 - Math.hypot(x - 40, z - 40) / 14);

async function streamed(source, options, ...more) {
  const app = await createApp({ plugins: [streaming(), ...more, navigation({ workers: 0, ...options })] });
  onTestFinished(() => app.dispose());
  app.world.spawn(Terrain({ source }));
  return { app, world: app.world };
}

/** How far each kind's route across the middle of the map strays from a straight line. */
async function detours({ app, world }, kinds) {
  const agents = kinds.map((kind) =>
    world.spawn(Transform({ position: [10, 0, 40] }), NavAgent({ kind, target: [70, 0, 40] })),
  );
  await app.settle();
  return agents.map((agent) =>
    Math.max(
      ...world
        .resource(Navigation)
        .pathOf(agent)
        .map(([, , z]) => Math.abs(z - 40)),
    ),
  );
}

test('a kind that minds slopes goes round a hill that the others climb', async () => {
  const staged = await stage({ kinds: { cart: { slope: 6 } }, workers: 1 });
  staged.world.resource(Ground).field = terrain(81, 1, cone(6));
  const [walker, cart] = await detours(staged, ['', 'cart']);
  expect([walker < 1, cart > 12]).toEqual([true, true]);
});

test('shallow water is gone round by default, and waded by a kind that does not mind it', async () => {
  const staged = await streamed(terrain(81, 1, cone(-0.4)), { kinds: { otter: { shallows: 1 } } });
  staged.world.spawn(Transform({ position: [0, -0.1, 0] }), Water());
  const [walker, otter] = await detours(staged, ['', 'otter']);
  expect([walker > 9, otter < 1]).toEqual([true, true]);
});

test('a ground layer has its cost, which follows the mark that lays it', async () => {
  const { app, world } = await streamed(terrain(81), { costs: { layers: { road: 6 } } }, vegetation());
  world.spawn(Biome({ source: { ground: { grass: { pattern: 'grass' }, road: { pattern: 'soil' } } } }));
  const mark = world.spawn(Transform({ position: [40, 0, 40] }), GroundMark({ layer: 'road', radius: 10 }));
  expect((await detours({ app, world }, ['']))[0]).toBeGreaterThan(8);
  world.despawn(mark);
  await app.settle();
  expect((await detours({ app, world }, ['']))[0]).toBeLessThan(1);
});

test("kinds weigh the values of the game's own grid, through its edits and in flow fields", async () => {
  const grid = new NavGrid({ width: 80, height: 80 });
  const staged = await stage({ grid, kinds: { boat: { cells: { 9: 1 } } } });
  expect(await detours(staged, ['boat'])).toEqual([0]);
  grid.fill({ left: 30, top: 15, right: 50, bottom: 65 }, 9);
  const [walker, boat] = await detours(staged, ['', 'boat']);
  expect([walker > 24, boat]).toEqual([true, 0]);
  const armies = ['', 'boat'].map((kind) =>
    formation(100, 10, [3, 34]).map((start) => staged.spawn(start, [75, 40], { kind })),
  );
  await staged.app.settle();
  const strays = (agent) => staged.queries.pathOf(agent).some(([, , z]) => Math.abs(z - 40) > 20);
  expect(armies.map((army) => army.filter(strays).length)).toEqual([100, 0]);
  expect(staged.app.profiler.counters.get('flowFields')).toBe(2);
});

test('an unknown kind is told of once and walks all the same, and bad costs are refused', async () => {
  const { spawn, steps, finish, statusOf } = await stage({
    grid: new NavGrid({ width: 9, height: 9 }),
    kinds: { cart: {} },
  });
  const agent = spawn([1, 1], [7, 7], { kind: 'kart' });
  expect(() => steps(1)).toThrow(/unknown kind "kart". The kinds are cart/);
  finish();
  expect(statusOf(agent)).toBe('arrived');
  expect(() => navigation({ costs: { road: 0 } })).toThrow(/costs.road/);
  expect(() => navigation({ kinds: { cart: { cells: {} } } })).toThrow(/cells/);
});
