// Baking into a folder that games, and other bakes, are using.
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bakeWorld } from 'scarp/bake';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { drawnHeights, fieldOf, hills, spawnCamera, streamedApp } from '../../support/worlds.js';

const bake = (out, lift, options = {}) =>
  bakeWorld(
    fieldOf(129, 65, 2, (x, z) => hills(x, z) + lift),
    { out, workers: 1, ...options },
  );
const usedIn = (out) => readFileSync(join(out, 'tileset.json'), 'utf8').match(/(chunks|ground)\/[^"]+/g);
const present = (out, names) => names.filter((name) => existsSync(join(out, name)));
const locksIn = (out) => readdirSync(out).filter((name) => name.endsWith('.lock'));

function age(out, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  for (const name of readdirSync(out, { recursive: true })) utimesSync(join(out, name), then, then);
}

test('a game goes on streaming the world that it opened, through two more bakes', async () => {
  const out = scratchFolder();
  await bake(out, 0);
  const { app, world } = await streamedApp({ source: out }, { maxErrorPixels: 0.01 });
  await app.settle();
  await bake(out, 1);
  await bake(out, 2);
  spawnCamera(world, [0, 300, 64], [100, 100, 64]);
  await app.settle();
  expect(drawnHeights(world, 202.01, 102.02)).toEqual([expect.closeTo(hills(202, 102), 1)]);
});

test('files go a week after the world stopped using them, however old they are, or at once on request', async () => {
  const out = scratchFolder();
  await bake(out, 0);
  const first = usedIn(out);
  age(out, 100);
  await bake(out, 1);
  const second = usedIn(out);
  await bake(out, 1);
  expect(present(out, first)).toEqual(first);
  age(out, 8);
  await bake(out, 2);
  expect([present(out, first), present(out, second)]).toEqual([[], second]);
  await bake(out, 2, { keepDays: 0 });
  expect([present(out, second), present(out, usedIn(out))]).toEqual([[], usedIn(out)]);
  await expect(bake(out, 2, { keepDays: '7' })).rejects.toThrow('keepDays must be a number');
});

test('bakes into one folder take turns, and leave one whole world', async () => {
  const out = scratchFolder();
  const turns = [];
  let waits = 0;
  const options = (name) => ({
    keepDays: 0,
    onWait: () => waits++,
    onProgress: () => turns.at(-1) !== name && turns.push(name),
  });
  await Promise.all([0, 1, 2].map((lift) => bake(out, lift, options(lift))));
  expect(turns.toSorted()).toEqual([0, 1, 2]);
  expect(waits).toBeGreaterThanOrEqual(2);
  expect([present(out, usedIn(out)), locksIn(out)]).toEqual([usedIn(out), []]);
});

test('shards share a folder without waiting', async () => {
  const out = scratchFolder();
  const onWait = () => expect.unreachable();
  await Promise.all([1, 2].map((index) => bake(out, 0, { shard: { index, count: 2 }, onWait })));
  expect((await bake(out, 0)).built).toBe(0);
});

test("another machine's lock is waited for until it is stale, and the wait can be cancelled", async () => {
  const out = scratchFolder();
  writeFileSync(join(out, 'bake.sole.0123456789abcdef.1.abc.lock'), '');
  const stop = new AbortController();
  await expect(bake(out, 0, { signal: stop.signal, onWait: () => stop.abort() })).rejects.toMatchObject({
    code: 'cancelled',
  });
  age(out, 1);
  await bake(out, 0);
  expect(locksIn(out)).toEqual([]);
});
