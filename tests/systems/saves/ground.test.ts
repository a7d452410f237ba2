import fc from 'fast-check';
import { CliffPatch, Ground, Saved, Terrain, World } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadWorld, saveWorld } from 'scarp/saves';
import { StreamingWarning } from 'scarp/streaming';
import { expect, test } from 'vitest';
import { seal } from '../../../systems/saves/envelope.js';
import { scratchFolder } from '../../support/cli.js';
import { drawnHeights, fieldOf, hills, spawnCamera, square, streamedApp } from '../../support/worlds.js';

const source = fieldOf(150, 131, 2, hills);
const heightsOf = (world) => world.resource(Ground).field.heights.slice();

async function opened(terrain = { source }) {
  const one = await streamedApp(terrain, { maxErrorPixels: 0.01 });
  await one.app.settle();
  return one;
}

async function saveOfPit() {
  const { world, streamed } = await opened();
  streamed.sculpt(square(128, 128, 20), (height) => height - 5);
  return saveWorld(world);
}

test('a load gives back exactly the heights that were saved, holes included, whatever was done since', async () => {
  const [first, second] = [await opened(), await opened()];
  const place = fc.integer({ min: -10, max: 310 });
  const strokes = fc.array(fc.tuple(place, place, fc.nat(90), fc.constantFrom(-3.3, 0, 1e-3, Number.NaN)), {
    maxLength: 4,
  });
  const blank = saveWorld(first.world);
  const dig = ({ streamed }, list) => {
    for (const [x, z, half, change] of list) streamed.sculpt(square(x, z, half), (height) => height + change);
  };
  const property = fc.property(strokes, strokes, (saved, later) => {
    loadWorld(first.world, blank);
    expect(Buffer.from(heightsOf(first.world).buffer).equals(Buffer.from(source.heights.buffer))).toBe(true);
    dig(first, saved);
    dig(second, later);
    loadWorld(second.world, saveWorld(first.world));
    const expected = heightsOf(first.world);
    expect(heightsOf(second.world).every((height, at) => Object.is(height, expected[at]))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a pit of 441 samples takes under 3 kB, and ground that was put back takes nothing', async () => {
  expect((await saveOfPit()).length).toBeLessThan(3000);
  const { world, streamed } = await opened();
  streamed.sculpt(square(128, 128, 20), () => 0);
  streamed.sculpt(square(128, 128, 20), (_, x, z) => hills(x, z));
  expect(saveWorld(world)).toBe(saveWorld(new World()));
});

test('a save that is loaded before the terrain is there, or on its baked form, is drawn with its pit', async () => {
  const [save, out] = [await saveOfPit(), scratchFolder()];
  await bakeWorld(source, { out, workers: 1 });
  for (const terrain of [{ source }, { source: out }]) {
    const { app, world } = await streamedApp(terrain, { maxErrorPixels: 0.01 });
    spawnCamera(world, [100, 200, 128], [128, 100, 128]);
    loadWorld(world, save);
    loadWorld(world, saveWorld(world));
    await app.settle();
    expect(drawnHeights(world, 130.01, 130.02)).toEqual([expect.closeTo(hills(130, 130) - 5, 1)]);
  }
});

test('cliff paint is saved, and paint from after the save is undone', async () => {
  const [first, second] = [await opened(), await opened()];
  first.streamed.paintCliffs(square(60, 60, 20), () => 'always');
  second.streamed.paintCliffs(square(200, 200, 20), () => 'always');
  second.world.spawn(CliffPatch());
  await second.app.settle();
  const cliffsAt = () => [30, 100].map((at) => second.world.resource(Ground).obstructed[at * 150 + at]);
  expect(cliffsAt()).toEqual([0, 1]);
  loadWorld(second.world, saveWorld(first.world));
  await second.app.settle();
  expect(cliffsAt()).toEqual([1, 0]);
});

test('edits never land on another terrain of the same size, and wait for their own', async () => {
  const other = fieldOf(150, 131, 2, (x, z) => hills(z, x));
  const { app, world, streamed, terrain } = await opened({ source: other });
  const warnings = world.reader(StreamingWarning);
  loadWorld(world, await saveOfPit());
  await app.settle();
  expect(heightsOf(world)).toEqual(other.heights);
  expect(warnings.read()).toEqual([{ message: expect.stringContaining('another terrain') }]);
  world.set(terrain, Terrain, { source });
  await app.settle();
  expect(streamed.heightAt(128, 128)).toBeCloseTo(hills(128, 128) - 5, 3);
});

test('a terrain that is itself saved comes back with its edits', async () => {
  const { app, world, streamed, terrain } = await opened();
  world.add(terrain, Saved());
  streamed.sculpt(square(128, 128, 20), () => 7);
  loadWorld(world, saveWorld(world));
  await app.settle();
  expect(streamed.heightAt(128, 128)).toBe(7);
});

test('a world without streaming passes the edits on, and `ground: false` leaves the ground alone', async () => {
  const [save, tool] = [await saveOfPit(), new World()];
  loadWorld(tool, save);
  expect(saveWorld(tool)).toBe(save);
  const { world, streamed } = await opened();
  streamed.sculpt(square(10, 10, 4), () => 7);
  loadWorld(world, save, { ground: false });
  expect([streamed.heightAt(10, 10), streamed.heightAt(128, 128)]).toEqual([7, Math.fround(hills(128, 128))]);
  expect(saveWorld(world, { ground: false })).toBe(saveWorld(new World()));
});

test('edits that do not fit their own terrain are refused, though the checksum is right', async () => {
  const { world } = await opened();
  const { body } = JSON.parse((await saveOfPit()).replace('"height":131', '"height":13'));
  expect(() => loadWorld(world, seal(body))).toThrow('damaged in states.ground');
});
