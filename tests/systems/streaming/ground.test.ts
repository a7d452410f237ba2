import { CliffPatch, Ground, INSTANCE, Terrain, World } from 'scarp';
import { heightAt } from 'scarp/terrain';
import { expect, test } from 'vitest';
import { drawnRocks, fieldOf, hills, spawnCamera, square, streamedApp } from '../../support/worlds.js';

test('a region is read as a copy that is a height field about its own origin', () => {
  const ground = new World().resource(Ground);
  expect([ground.read(square(0, 0, 9)), ground.grid, ground.heightAt(1, 1)]).toEqual([null, null, Number.NaN]);
  ground.field = fieldOf(11, 11, 2, (x, z) => x + 100 * z);
  const patch = ground.read({ minX: 3, minZ: 15, maxX: 8, maxZ: 99 });
  expect(patch).toMatchObject({ origin: [4, 16], column: 2, row: 8, width: 3, height: 3 });
  expect([heightAt(patch, 1, 1), ground.heightAt(5, 17)]).toEqual([1705, 1705]);
  patch.heights.fill(0);
  expect(ground.heightAt(4, 16)).toBe(1604);
  expect(ground.read(square(-50, 0, 9))).toBeNull();
});

test('each holder keeps its own region in full detail, until it lets go', async () => {
  const { app, world, streamed } = await streamedApp({ source: fieldOf(513, 513, 1, hills) });
  spawnCamera(world, [256, 90_000, 256], [256, 0, 255]);
  const ground = world.resource(Ground);
  const finest = async () => {
    await app.settle();
    return [30, 480].map((at) =>
      streamed.drawnChunks().some(({ level, region }) => level === 0 && region.minX <= at && at < region.maxX),
    );
  };
  const releases = [30, 30, 480].map((at) => ground.hold(square(at, at, 5)));
  expect(await finest()).toEqual([true, true]);
  expect(ground.chunksIn(square(30, 30, 5))).toHaveLength(1);
  releases[0]();
  releases[2]();
  expect(await finest()).toEqual([true, false]);
  releases[1]();
  expect(await finest()).toEqual([false, false]);
});

test('a far rock whose own ground is out of reach keeps a finite place', async () => {
  const { app, world, terrain } = await streamedApp({}, { maxErrorPixels: 1e6 });
  world.set(terrain, Terrain, { seed: 7, size: 257 });
  world.spawn(CliffPatch({ style: 'granite' }));
  spawnCamera(world, [500, 9000, 500], [500, 0, 499]);
  await app.settle();
  const [{ instances }] = drawnRocks(world);
  expect(instances.length).toBeGreaterThan(100 * INSTANCE.stride);
  expect(instances.every(Number.isFinite)).toBe(true);
});
