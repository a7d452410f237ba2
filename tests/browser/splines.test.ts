import { expect, test } from 'vitest';
import { inPage, openWhenReady } from '../support/browser.js';
import { download, press, serveSite, settled } from './support.js';

const GAME = `
import { Camera, Ground, lookAt, Sky, Terrain, Transform } from 'scarp';
import { streaming } from 'scarp/streaming';
export default async (app) => {
  await app.use(streaming({ workers: 1 }));
  const heights = new Float32Array(33 * 33).map((_, at) => 0.1 * (at % 33));
  app.world.spawn(Terrain({ source: { width: 33, height: 33, cellSize: [4, 4], heights } }), Sky({ color: [1, 1, 1] }));
  app.world.spawn(Transform({ position: [64, 60, 100], rotation: lookAt([64, 60, 100], [64, 0, 64]) }), Camera());
  app.world.resource(Ground).hold({ minX: 64, minZ: 64, maxX: 64, maxZ: 64 });
  await app.settle();
};`;

test('the Spline tool draws a river, which fills with water, and saves it', { timeout: 600_000 }, async () => {
  const { page, problems } = await openWhenReady(`${await serveSite({ game: GAME })}index.html`, {
    width: 640,
    height: 400,
  });
  await inPage(page, "world.resource(RenderSettings).draw = 'none';");
  await press(page, 'Spline');
  await page.getByLabel('kind').selectOption('river');
  for (const x of [220, 320, 420, 420]) {
    await page.mouse.click(x, 200);
    await settled(page);
  }
  const water = 'return scarp.waterAt(world, 64, 64, 0);';
  expect((await inPage(page, water)).flow[0]).toBeLessThan(0);
  const [river] = JSON.parse(new TextDecoder().decode(await download(page, 'Save')));
  expect(river).toMatchObject({ kind: 'river', width: 5, points: { length: 3 } });
  for (let step = 0; step < 2; step++) await press(page, 'Undo');
  await settled(page);
  expect(await inPage(page, water)).toBeNull();
  expect(problems).toEqual([]);
});
