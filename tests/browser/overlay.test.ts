import { expect, test } from 'vitest';
import { inPage, newPage } from '../support/browser.js';
import { serveSite } from './support.js';

const GAME = `
  const { createApp, Camera, Terrain, Transform, Viewport } = await import('scarp');
  const { streaming } = await import('scarp/streaming');
  const { input, promptFor, showTouchControls } = await import('scarp/input');
  const { labels, showLoadingScreen } = await import('scarp/overlay');
  document.body.innerHTML = '<canvas style="position: fixed; left: 40px; top: 0; width: 600px; height: 360px"></canvas>';
  const actions = {
    forward: ['KeyW', 'ArrowUp', ['KeyS', -1], ['LeftStickY', -1]], right: ['KeyD', ['KeyA', -1], 'LeftStickX'],
    jump: ['Space', 'GamepadSouth'], sprint: ['ShiftLeft', 'ShiftRight', 'GamepadRightTrigger'], look: ['DragX', 'RightStickX'],
  };
  window.app = await createApp({ plugins: [streaming({ workers: 1 }), labels(), input({ element: document.body, actions })] });
  Object.assign(app.world.resource(Viewport), { width: 600, height: 360 });
  showTouchControls(app, { buttons: { Hop: 'GamepadSouth' } });
  window.prompts = () => (app.step(), [['forward', 'right'], ['jump'], ['sprint'], ['look']].map((names) => promptFor(app.world, ...names)));
  window.screenOf = (options) => showLoadingScreen(app, options);
  // A ridge runs from west to east, 20 m ahead of the camera.
  const heights = new Float32Array(17 * 17).map((_, at) => (Math.floor(at / 17) === 8 ? 10 : 0));
  app.world.spawn(Terrain({ source: { width: 17, height: 17, cellSize: [4, 4], heights } }));
  app.world.spawn(Transform({ position: [32, 2, 52] }), Camera());`;

async function openGame() {
  const { page, problems } = await newPage();
  await page.goto(`${await serveSite({})}paths.html`);
  await page.evaluate(`(async () => { ${GAME} })()`);
  return { page, problems };
}

test('the loading screen fills and says what failed, and labels are text, in place, and hidden by the ground', async () => {
  const { page, problems } = await openGame();
  await inPage(
    page,
    "window.loading = screenOf({ title: '<b>Valley</b>' }); loading.track(new Promise((done) => { window.finish = done; }));",
  );
  expect(await page.getByRole('status').textContent()).toBe('<b>Valley</b>');
  await inPage(page, 'await loading.track(app.settle());');
  await page.waitForFunction("document.querySelector('progress').value >= 0.5");
  expect(await page.evaluate("document.querySelector('progress').value")).toBeLessThan(1);
  await page.evaluate('finish()');
  await page.waitForFunction("document.querySelector('progress').value === 1");
  await inPage(page, "await loading.track(Promise.reject(new Error('hero.glb is missing'))).catch(() => undefined);");
  expect(await page.getByRole('alert').textContent()).toBe('hero.glb is missing');

  await inPage(
    page,
    `loading.close();
    const label = (z, values) => world.spawn(scarp.Transform({ position: [32, 0, z] }), scarp.Label(values));
    window.near = label(42, { text: '<img src=x>', bar: 0.25, className: 'enemy' });
    label(10, { text: 'behind the ridge' });
    label(10, { text: 'waypoint', onTop: true, offset: [10, 2, 0] });
    label(60, { text: 'behind the camera' });
    label(40, { text: 'too far', range: 5 });
    app.step();`,
  );
  expect(await page.locator('.scarp-label').allTextContents()).toEqual(['<img src=x>', 'waypoint']);
  expect(await page.locator('.enemy').getByRole('meter').getAttribute('aria-valuenow')).toBe('25');
  const { x, y, width, height } = await page.locator('.enemy').boundingBox();
  expect([x + width / 2, y + height]).toEqual([expect.closeTo(340, 0), expect.closeTo(180, 0)]);
  await inPage(page, 'world.despawn(near); app.step();');
  expect(await page.locator('.scarp-label').allTextContents()).toEqual(['waypoint']);
  await page.evaluate('app.dispose()');
  expect(await page.locator('.scarp-labels, .scarp-loading').count()).toBe(0);
  expect(problems).toEqual([]);
});

test('prompts name the device that was last used', async () => {
  const { page, problems } = await openGame();
  const KEYS = ['W A S D', 'Space', 'Shift', 'Drag'];
  expect(await page.evaluate('prompts()')).toEqual(KEYS);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: 300, y: 50 }] });
  await devTools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  expect(await page.evaluate('prompts()')).toEqual(['Stick', 'Hop', '', 'Drag']);
  await page.evaluate(
    "void (navigator.getGamepads = () => [{ connected: true, mapping: 'standard', buttons: [{ value: 1 }], axes: [] }])",
  );
  expect(await page.evaluate('prompts()')).toEqual(['Left stick', 'A', 'Right trigger', 'Right stick']);
  await page.keyboard.press('KeyW');
  expect(await page.evaluate('prompts()')).toEqual(KEYS);
  expect(problems).toEqual([]);
});
