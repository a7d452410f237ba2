import { expect, test } from 'vitest';
import { newPage, screenshot, startSandbox } from '../support/browser.js';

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

const DAMAGED = '{"format":"scarp-save","vers';

/** Saving in a pause, a double tap on Continue, full storage, and room for the thumbs. */
async function checkOnUprightPhone(page) {
  await page.setViewportSize({ width: 320, height: 568 });
  const frameSays = (id) => page.evaluate(`app.step(0), document.querySelector('#${id}').textContent`);
  await page.keyboard.down('KeyW');
  await play(page, 0.5);
  await page.keyboard.up('KeyW');
  const place = await play(page, 1);
  await page.evaluate(`app.paused = true; document.querySelector('#notice').textContent = ''`);
  await page.keyboard.press('KeyK');
  expect(await frameSays('notice')).toBe('Saved.');
  await page.evaluate('app.paused = false');

  await page.keyboard.press('KeyR');
  await play(page, 0.1);
  const { x, y, width, height } = await page.getByRole('button', { name: 'Continue' }).boundingBox();
  for (let tap = 0; tap < 2; tap++) {
    await page.mouse.click(x + width - 2, y + height / 2);
    expect((await play(page, 0.1))[2]).toBeCloseTo(place[2], 1);
  }

  await page.evaluate(`localStorage.removeItem('scarp.game');
    for (let size = 2 ** 22; size >= 1; size /= 2) try { localStorage.setItem(size, 'x'.repeat(size)); } catch {}`);
  await page.keyboard.press('KeyK');
  expect(await frameSays('warning')).toMatch(/storage is full/);

  const tabs = await page.locator('#panel').boundingBox();
  for (const name of ['Jump', 'Sprint']) {
    const box = await page.getByText(name, { exact: true }).boundingBox();
    expect(box.y + box.height, name).toBeLessThan(tabs.y);
    expect(box.x + box.width, name).toBeLessThanOrEqual(320);
  }
}

test('the game is played by keys, touch and gamepad, shows its score, and keeps its checkpoint', {
  timeout: 900_000,
}, async () => {
  const { page, problems } = await newPage({ width: 400, height: 225 });
  await page.addInitScript(`localStorage.setItem('scarp.game', '${DAMAGED}')`);
  await page.goto(await startSandbox('game'));
  const warning = await page.waitForFunction(`document.querySelector('#warning')?.textContent`, null, { polling: 50 });
  expect(await warning.jsonValue()).toMatch(/save cannot be loaded.*kept/);
  await page.waitForSelector('body[data-ready]');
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

  const stored = () => page.evaluate('({ ...localStorage })');
  expect(await stored()).toEqual({ 'scarp.game': DAMAGED });
  await page.keyboard.press('KeyK');
  const saved = await play(page, 0.1);
  expect(await stored()).toEqual({
    'scarp.game': expect.stringContaining('checksum'),
    'scarp.game.unreadable.1': DAMAGED,
  });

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
  await checkOnUprightPhone(page);
  expect(problems).toEqual([]);
});
