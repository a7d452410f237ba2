import { expect, test } from 'vitest';
import { openWhenReady, screenshot, startSandbox } from '../support/browser.js';

// Code for the page is given as text, which keeps Vitest from rewriting its imports.
const inPage = (page, code) =>
  page.evaluate(`(async () => {
    const scarp = await import('scarp'), render = await import('scarp/render'), { world } = app;
    ${code}
  })()`);

/** Lets game time pass without drawing it, and returns where the runner then is. */
const play = (page, seconds) =>
  inPage(
    page,
    `for (let frame = 0; frame < ${10 * seconds}; frame++) await app.advance(0.1);
    return world.get(world.query(scarp.CharacterController)[0], scarp.Transform).position;`,
  );

test('the game is played by keys, touch and gamepad, shows its score, and keeps its checkpoint', {
  timeout: 900_000,
}, async () => {
  const { page, problems } = await openWhenReady(await startSandbox('game'), { width: 400, height: 225 });
  await inPage(
    page,
    `app.stop(); await render.finishFrames(app); world.resource(render.RenderSettings).draw = 'none';`,
  );
  const hideOverlay = await page.addStyleTag({ content: 'body > :not(canvas) { visibility: hidden }' });
  const picture = await screenshot(page);
  await hideOverlay.evaluate((style) => style.remove());
  const count = (box, wanted) => picture.pixelsIn(box).filter(wanted).length;
  const isCyan = ([red, green, blue]) => Math.min(green, blue) > red + 25 && green > 110;
  expect(
    count([0.45, 0.45, 0.55, 0.7], ([red, green, blue]) => red > green && green > blue + 40),
    'the yellow coat',
  ).toBeGreaterThan(30);
  expect(count([0.3, 0, 0.7, 0.45], isCyan), "a beacon's beam").toBeGreaterThan(30);

  const start = await play(page, 0.2);
  await page.keyboard.down('KeyW');
  const ahead = await play(page, 1);
  expect(start[2] - ahead[2]).toBeGreaterThan(5);
  await page.keyboard.press('Space');
  expect((await play(page, 0.4))[1]).toBeGreaterThan(ahead[1] + 1.5);
  await page.keyboard.up('KeyW');
  await play(page, 0.6);
  expect(await page.textContent('#clock')).toMatch(/00:0[12]/);

  // Losing focus lets go of a key that is still held.
  await page.keyboard.down('KeyA');
  await page.evaluate(`dispatchEvent(new Event('blur'))`);
  const still = await play(page, 0.1);
  expect((await play(page, 0.5))[0]).toBeCloseTo(still[0], 1);
  await page.keyboard.up('KeyA');

  await page.keyboard.press('KeyK');
  const saved = await play(page, 0.1);
  expect(await page.evaluate(`localStorage.getItem('scarp.game')`)).toContain('scarp-save');

  const devTools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devTools.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x: 200, y: 120 });
  await touch('touchEnd');
  await touch('touchStart', { x: 90, y: 135 });
  await touch('touchMove', { x: 150, y: 135 });
  const right = await play(page, 0.8);
  await touch('touchEnd');
  expect(right[0] - saved[0]).toBeGreaterThan(3);

  // No test can plug a gamepad in, so this stands in for the browser's report of one.
  await page.evaluate(
    `navigator.getGamepads = () => [{ connected: true, mapping: 'standard', axes: [-1, 0, 0, 0], buttons: [] }]`,
  );
  expect(right[0] - (await play(page, 0.8))[0]).toBeGreaterThan(3);
  await page.evaluate(`navigator.getGamepads = () => []`);

  await page.keyboard.press('KeyC');
  expect((await play(page, 0.2))[0]).toBeCloseTo(saved[0], 1);
  await page.getByRole('button', { name: 'Restart' }).click();
  expect((await play(page, 0.2))[2]).toBeCloseTo(start[2], 1);
  expect(problems).toEqual([]);
});
