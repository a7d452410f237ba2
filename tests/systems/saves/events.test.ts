// A load repeats no event, and loses none.
import { readFileSync } from 'node:fs';
import * as scarp from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { loadWorld, saveWorld } from 'scarp/saves';
import { streaming } from 'scarp/streaming';
import { expect, onTestFinished, test } from 'vitest';
import { fieldOf } from '../../support/worlds.js';

const { CharacterController, Collider, NavAgent, RigidBody, Saved, Transform, TriggerEntered } = scarp;
const EVENTS = [
  scarp.NavArrived,
  scarp.NavFailed,
  TriggerEntered,
  scarp.TriggerExited,
  scarp.CollisionStarted,
  scarp.CollisionEnded,
];

/** A floor, and a zone that is not saved. `play` runs some ticks, and returns the names of their events. */
async function level(plugins = []) {
  const grid = new NavGrid({ width: 32, height: 32 });
  const app = await scarp.createApp({ plugins: [...plugins, physics(), navigation({ grid, workers: 0 })] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  if (plugins.length === 0) world.spawn(Transform({ position: [0, -0.5, 0] }), Collider({ size: [100, 1, 100] }));
  const zone = (x, ...more) =>
    world.spawn(Transform({ position: [x, 1, 20] }), Collider({ size: [4, 1, 4], trigger: true }), ...more);
  zone(20);
  const heard = [];
  for (const event of EVENTS) world.on(event, () => heard.push(event.name));
  const play = (ticks = 90) => {
    for (let tick = 0; tick < ticks; tick++) app.step(1 / 60);
    return heard.splice(0).sort();
  };
  const hero = (x, values = {}) =>
    world.spawn(Saved(), Transform({ position: [x, 0, 20] }), CharacterController(values));
  const agent = (target) => world.spawn(Saved(), Transform({ position: [5, 0, 5] }), NavAgent({ target }));
  return { app, world, play, zone, hero, agent };
}

test('what had arrived, failed, landed or entered does not again, in this run or the next, saved twice or not', async () => {
  const [first, second] = [await level(), await level()];
  first.agent([6, 0, 5]);
  first.agent([-50, 0, 5]);
  first.hero(20);
  first.hero(10);
  first.zone(10, Saved());
  first.world.spawn(Saved(), Transform({ position: [0, 0.6, 0] }), Collider(), RigidBody());
  expect(new Set(first.play())).toEqual(new Set(['CollisionStarted', 'NavArrived', 'NavFailed', 'TriggerEntered']));
  const save = saveWorld(first.world);
  for (const { world, play } of [first, second]) {
    loadWorld(world, save);
    loadWorld(world, saveWorld(world));
    expect(play()).toEqual([]);
  }
  for (const hero of second.world.query(CharacterController))
    second.world.set(hero, CharacterController, { move: [0, 0, 4] });
  expect(second.play()).toEqual(['TriggerExited', 'TriggerExited']);
});

test('a save of format version 1 opens with a value outside its range, and repeats nothing', async () => {
  const Health = scarp.defineComponent('Health', { value: scarp.field.number(100, { min: 0, max: 100 }) });
  const { world, play } = await level();
  const text = readFileSync(new URL('../../fixtures/saves/version-1-in-play.json', import.meta.url), 'utf8');
  loadWorld(world, text, { components: [Health] });
  expect(play()).toEqual([]);
  expect(world.get(world.query(Health)[0], Health).value).toBe(-1);
});

test('what was about to happen still does, once, whichever tick the save was made in', async () => {
  const [first, second] = [await level(), await level()];
  first.hero(17, { move: [12, 0, 0] });
  first.agent([5.3, 0, 5]);
  const all = ['CollisionStarted', 'NavArrived', 'TriggerEntered', 'TriggerExited'];
  const before = [];
  for (let tick = 0; tick < 20; tick++) {
    loadWorld(second.world, saveWorld(first.world));
    expect([...before, ...second.play(60)].sort(), `tick ${tick}`).toEqual(all);
    before.push(...first.play(1));
  }
});

test('a new target, or a teleport into another zone, just before a save is not lost', async () => {
  const { world, play, hero, agent, zone } = await level();
  const [walker, jumper] = [agent([6, 0, 5]), hero(20)];
  zone(28);
  play();
  world.set(walker, NavAgent, { target: [7, 0, 5] });
  world.set(jumper, Transform, { position: [28, 0, 20] });
  loadWorld(world, saveWorld(world));
  expect(play()).toEqual(['NavArrived', 'TriggerEntered', 'TriggerExited']);
});

test.each([
  ['where it was spawned', 20],
  ['where it had been moved to', 23],
  ['somewhere between', 21.5],
])('a zone that is not saved, and had been moved, is not entered again in a run that has it %s', async (_, x) => {
  const [first, second] = [await level(), await level()];
  const moveZone = ({ world }, to) => world.set(world.query(Collider)[1], Transform, { position: [to, 1, 20] });
  moveZone(first, 23);
  first.hero(21.5);
  expect(first.play()).toContain('TriggerEntered');
  moveZone(second, x);
  loadWorld(second.world, saveWorld(first.world));
  expect(second.play()).toEqual([]);
});

test('zones that were spawned at one point are told apart', async () => {
  const { world, play, hero, zone } = await level();
  for (const x of [30, 40]) world.set(zone(0), Transform, { position: [x, 1, 20] });
  const jumper = hero(30);
  play();
  world.set(jumper, Transform, { position: [40, 0, 20] });
  loadWorld(world, saveWorld(world));
  expect(play()).toEqual(['TriggerEntered', 'TriggerExited']);
});

test("a listener's save holds the event that it heard, and not those that come after it", async () => {
  const { world, play, hero, zone } = await level();
  zone(10, Saved());
  for (const x of [9, 11]) hero(x);
  let save = '';
  world.on(TriggerEntered, () => (save ||= saveWorld(world)));
  play();
  loadWorld(world, save);
  expect(play().filter((name) => name === 'TriggerEntered').length).toBe(1);
});

test("after a listener's load, nothing more is heard of the entities that it replaced", async () => {
  const { world, play, hero, zone } = await level();
  const empty = saveWorld(world);
  zone(10, Saved());
  for (const x of [9, 11]) hero(x);
  world.on(TriggerEntered, () => loadWorld(world, empty));
  expect(play().filter((name) => name.startsWith('Trigger'))).toEqual(['TriggerEntered']);
});

test('a body that has to wait for its ground does not land on it again', async () => {
  const start = async () => {
    const opened = await level([streaming({ workers: 1 })]);
    opened.world.spawn(scarp.Terrain({ source: fieldOf(33, 33, 1, () => 0) }));
    return opened;
  };
  const [first, second] = [await start(), await start()];
  first.hero(10);
  first.world.spawn(Saved(), Transform({ position: [5, 0.6, 5] }), Collider(), RigidBody());
  await first.app.settle();
  expect(first.play()).toEqual(['CollisionStarted', 'CollisionStarted']);
  loadWorld(second.world, saveWorld(first.world));
  expect(second.play(10)).toEqual([]);
  await second.app.settle();
  expect(second.play()).toEqual([]);
});
