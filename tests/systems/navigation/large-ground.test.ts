import { CliffPatch, Ground, NavAgent, Navigation, Transform } from 'scarp';
import { navigation } from 'scarp/navigation';
import { expect, test } from 'vitest';
import { butte, fieldOf, streamedApp } from '../../support/worlds.js';

test('on a large live world an agent sets off before far cliffs are known, and `whenGroundReady` waits for them', async () => {
  const { app, world, streamed } = await streamedApp({ source: fieldOf(8192, 520, 2, (x, z) => butte(x - 12_000, z)) });
  await app.use(navigation({ workers: 0, maxSlope: 90 }));
  world.spawn(CliffPatch());
  const [ground, queries] = [world.resource(Ground), world.resource(Navigation)];
  const [near, far] = [60, 15_000].map((x) =>
    world.spawn(Transform({ position: [40, 0, 40] }), NavAgent({ target: [x, 0, 900] })),
  );
  const statusOf = (agent) => world.get(agent, NavAgent).status;
  async function until(isOver) {
    while (!isOver()) await new Promise((resolve) => setTimeout(resolve, 2, app.step()));
  }
  await until(() => statusOf(near) === 'moving');
  expect(ground.survey.partsLeft).toBeGreaterThan(0);
  expect([queries.ready, queries.isWalkable([9000, 0, 900]), queries.ready]).toEqual([true, false, false]);

  let isReady = false;
  streamed.whenGroundReady().then(() => {
    isReady = true;
  });
  await until(() => isReady);
  expect([ground.survey, ground.isObstructed(12_125, 100)]).toEqual([null, true]);
  expect([queries.isWalkable([9000, 0, 900]), queries.isWalkable([12_125, 0, 100]), queries.ready]).toEqual([
    true,
    false,
    true,
  ]);
  await until(() => statusOf(far) !== 'waiting');
  expect(statusOf(far)).toBe('moving');
});
