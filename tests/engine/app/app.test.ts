import { createApp, ScarpError, Transform } from 'scarp';
import { expect, test, vi } from 'vitest';

async function logged(options) {
  const app = await createApp(options);
  const log = [];
  return { app, log, add: (stage, name, order) => app.addSystem(stage, name, () => log.push(name), order) };
}

test('systems run by stage, then by their ordering, then as added', async () => {
  const { app, log, add } = await logged();
  add('render', 'draw');
  add('update', 'c', { after: ['b'] });
  add('update', 'b');
  add('update', 'a', { before: ['b'] });
  const remove = add('update', 'd');
  add('input', 'keys');
  app.step();
  remove();
  app.step();
  expect(log.join(' ')).toBe('keys a b c d draw keys a b c draw');
});

test('a removed system does not run again, and its remover leaves a later one of that name alone', async () => {
  const { app, log, add } = await logged();
  app.addSystem('update', 'remover', () => remove());
  const remove = add('update', 'a');
  app.step();
  expect(log).toEqual([]);
  add('update', 'a');
  app.step();
  expect(log).toEqual(['a']);
});

test.each([
  [{ after: ['b'] }, /in a loop: "a" after "b" after "a"/],
  [{ after: ['typo'] }, /"typo", which does not exist/],
  [{ before: ['transforms'] }, /is in the stage "transform"/],
])('an impossible order names the systems (%#)', async (order, message) => {
  const { app, add } = await logged();
  add('update', 'a', order);
  add('update', 'b', { after: ['a'] });
  expect(() => app.step()).toThrow(message);
});

test.each([30, 60, 144])('a second at %i frames a second holds sixty fixed steps', async (rate) => {
  const { app, log, add } = await logged();
  add('fixed', 'tick');
  for (let frame = 0; frame < rate; frame++) app.step(1 / rate);
  expect(log).toHaveLength(60);
});

test('a long frame catches up only as far as the cap, and owes nothing after', async () => {
  const { app, log, add } = await logged({ fixedStep: 0.1, maxFixedSteps: 3 });
  add('fixed', 'tick');
  app.step(60);
  expect(log).toHaveLength(3);
  app.step(0.1);
  expect(log).toHaveLength(4);
});

test('a paused app keeps drawing with time stopped, and can still be stepped by hand', async () => {
  const { app, log, add } = await logged();
  add('fixed', 'tick');
  const frames = [];
  app.addSystem('render', 'draw', ({ dt }) => frames.push(dt) === 4 && app.stop());
  app.paused = true;
  await app.run();
  expect([frames, log]).toEqual([[0, 0, 0, 0], []]);
  app.step();
  expect(log).toEqual(['tick']);
});

test('an error names its system, keeps its cause, and ends the run', async () => {
  const app = await createApp();
  const cause = new TypeError('no fuel');
  app.addSystem('update', 'engines', () => {
    throw cause;
  });
  const error = await app.run().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ScarpError);
  expect(error).toMatchObject({ code: 'system-failed', message: 'The system "engines" failed: no fuel', cause });
});

test('two apps keep their own entities and time', async () => {
  const [first, second] = [await logged(), await logged({ fixedStep: 0.5 })];
  for (const { add } of [first, second]) add('fixed', 'tick');
  first.app.world.spawn(Transform());
  first.app.step(0.05);
  second.app.step(0.05);
  await second.app.dispose();
  first.app.step();
  expect([first.log.length, second.log.length, second.app.world.entityCount]).toEqual([4, 0, 0]);
});

test('dispose ends the run and does every clean-up once, last first, even if one fails', async () => {
  const { app, log } = await logged();
  app.onDispose(() => log.push('first'));
  app.onDispose(() => Promise.reject(new Error('stuck')));
  app.onDispose(() => log.push('last'));
  const running = app.run();
  await expect(app.dispose()).rejects.toThrow('stuck');
  await app.dispose().catch(() => {});
  await running;
  expect(log).toEqual(['last', 'first']);
  expect(() => app.step()).toThrow('disposed');
});

test('a plugin with a missing prerequisite names it, and earlier plugins are freed', async () => {
  const freed = vi.fn();
  const plugins = [
    { name: 'pool', setup: (app) => app.onDispose(freed) },
    { name: 'boats', requires: ['water'], setup() {} },
  ];
  await expect(createApp({ plugins })).rejects.toThrow('The boats plugin needs water(): add it first.');
  expect(freed).toHaveBeenCalledOnce();
});

test('settle runs frames without game time until background work is done', async () => {
  const { app, log, add } = await logged();
  add('fixed', 'tick');
  let left = 3;
  app.addSystem('late', 'load', () => left--);
  app.addBackgroundWork('loading', () => left > 0);
  await app.settle();
  expect([left, log]).toEqual([0, []]);
  app.addBackgroundWork('waiting for ever', () => true);
  await expect(app.settle({ timeoutMs: 1 })).rejects.toThrow('waiting for ever');
});

test('advance waits for barriers', async () => {
  const { app, log } = await logged();
  app.addBarrier(() => new Promise((resolve) => setTimeout(resolve, 20)).then(() => log.push('passed')));
  await app.advance();
  expect(log).toEqual(['passed']);
});

test("an async system's failure comes out of the next frame, with its name", async () => {
  const app = await createApp();
  app.addSystem('update', 'fetcher', () => Promise.reject(new Error('offline')));
  await app.advance();
  await expect(app.advance()).rejects.toThrow('The system "fetcher" failed: offline');
});

test('what a plugin takes after the app was disposed is freed too', async () => {
  const app = await createApp();
  const free = vi.fn();
  const setup = async () => {
    await new Promise((resolve) => setTimeout(resolve));
    app.onDispose(free);
  };
  await Promise.all([app.use({ name: 'slow', setup }), app.dispose()]);
  await vi.waitFor(() => expect(free).toHaveBeenCalledOnce());
});

test('a system may be ordered against a plugin that is absent, and keeps that order once it is there', async () => {
  const app = await createApp();
  const ran = [];
  app.addSystem('update', 'sails', () => ran.push('sails'), { after: ['wind.gusts?'] });
  app.step();
  await app.use({ name: 'wind', setup: () => void app.addSystem('update', 'wind.gusts', () => ran.push('wind')) });
  app.step();
  expect(ran).toEqual(['sails', 'wind', 'sails']);
});

test.each(['wind.gust?', 'wnid.gusts?'])('the misspelt %s is noticed where its plugin is present', async (name) => {
  const app = await createApp();
  app.addSystem('update', 'sails', () => {}, { after: [name] });
  await app.use({ name: 'wind', setup: () => void app.addSystem('update', 'wind.gusts', () => {}) });
  expect(() => app.step()).toThrow('Did you mean "wind.gusts"?');
});
