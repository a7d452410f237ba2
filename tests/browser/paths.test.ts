import { expect, test } from 'vitest';
import { openWhenReady, screenshot, startSandbox } from '../support/browser.js';

test('in the paths scene, walls and mud can be drawn and the ends dragged, and both searches agree', async () => {
  const { page, problems } = await openWhenReady(await startSandbox('paths'), { width: 1000, height: 560 });
  const box = await page.locator('#jps').boundingBox();
  const at = ([x, y]) => [box.x + ((x + 0.5) * box.width) / 80, box.y + ((y + 0.5) * box.height) / 60];
  async function drag(from, to) {
    await page.mouse.move(...at(from));
    await page.mouse.down();
    await page.mouse.move(...at(to));
    await page.mouse.up();
  }
  const results = async () =>
    (await page.locator('figcaption span').allTextContents()).map((text) => text.split(' · '));
  const outcomes = async () => (await results()).map(([outcome]) => outcome);

  const [astar, jps] = await results();
  expect(jps[0]).toBe(astar[0]);
  expect(Number.parseInt(jps[1], 10)).toBeLessThan(Number.parseInt(astar[1], 10) / 4);

  await page.locator('#clear').click();
  await drag([75, 7], [34, 52]);
  expect(await outcomes()).toEqual(['cost 30.0', 'cost 30.0']);
  await page.getByLabel('Draw mud').check();
  await drag([12, 0], [12, 59]);
  expect(await outcomes()).toEqual(['cost 45.0', 'cost 45.0']);
  await page.getByLabel('Draw mud').uncheck();
  await drag([20, 0], [20, 59]);
  expect(await outcomes()).toEqual(['unreachable', 'unreachable']);
  const picture = await screenshot(page);
  const [start, goal, wall] = [
    [4, 52],
    [34, 52],
    [20, 30],
  ]
    .map(at)
    .map(([x, y]) => picture.pixelsIn([x / 1000, y / 560, (x + 1) / 1000, (y + 1) / 560])[0]);
  expect(start[1]).toBeGreaterThan(start[0] + 80);
  expect(goal[0]).toBeGreaterThan(goal[1] + 80);
  expect(Math.max(...wall.slice(0, 3))).toBeLessThan(30);
  expect(problems).toEqual([]);
});

test('the paths page scrolls to its foot in a short window', async () => {
  const { page } = await openWhenReady(await startSandbox('paths'), { width: 900, height: 320 });
  const clear = page.locator('#clear');
  const bottom = () => clear.evaluate((button) => button.getBoundingClientRect().bottom);
  expect(await bottom()).toBeGreaterThan(320);
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, 1000);
  await expect.poll(bottom, { timeout: 60_000 }).toBeLessThan(320);
});
