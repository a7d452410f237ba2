import { expect, test } from 'vitest';
import { inPage, openWhenReady } from '../support/browser.js';
import { press, serveSite, settled, stroke } from './support.js';

const GAME = `
import { Biome, Camera, lookAt, Sky, Terrain, Transform } from 'scarp';
import { streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';
export default async (app) => {
  await app.use(streaming());
  await app.use(vegetation());
  const ground = { grass: { pattern: 'grass' }, sand: { pattern: 'sand' } };
  const grass = { meadow: { on: ['grass'], height: [0.3, 0.6], cover: 1 } };
  app.world.spawn(Terrain({ source: { width: 33, height: 33, cellSize: [2, 2], heights: new Float32Array(33 * 33) } }));
  app.world.spawn(Biome({ source: { ground, grass } }), Sky({ color: [1, 1, 1] }));
  app.world.spawn(Transform({ position: [32, 9, 44], rotation: lookAt([32, 9, 44], [32, 0, 32]) }), Camera());
};`;

test('the sandbox paints the layer that is chosen, and undoes it', async () => {
  const { page, problems } = await openWhenReady(`${await serveSite({ game: GAME })}index.html`, {
    width: 640,
    height: 400,
  });
  const inMiddle = async () => {
    await settled(page);
    return inPage(page, 'return world.resource(scarp.Biomes).groundAt(32, 32);');
  };
  await press(page, 'Layer');
  await page.getByLabel('layer', { exact: true }).selectOption('sand');
  await stroke(page, 'Layer', [310, 200], [330, 200]);
  expect(await inMiddle()).toBe('sand');
  await press(page, 'Undo');
  expect(await inMiddle()).toBe('grass');
  expect(problems).toEqual([]);
}, 300_000);
