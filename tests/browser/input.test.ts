import { expect, test } from 'vitest';
import { newPage } from '../support/browser.js';
import { serveSite } from './support.js';

const GAME = `
  const { createApp, Input } = await import('scarp');
  const { input, showTouchControls } = await import('scarp/input');
  document.body.innerHTML = '<canvas style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas>';
  const actions = {
    fire: ['PointerPrimary'], click: ['Click'], look: ['DragX'], jump: ['GamepadSouth'], right: ['LeftStickX'],
    rewind: ['KeyC'], back: ['KeyS'],
  };
  window.app = await createApp({ plugins: [input({ element: document.querySelector('canvas'), actions })] });
  window.controls = app.world.resource(Input);
  showTouchControls(app, { buttons: { Jump: 'GamepadSouth' } }).style.visibility = 'visible';
  addEventListener('keydown', (event) => { window.prevented = event.defaultPrevented; });`;

/** An app with input and nothing else, on the page that needs no GPU. */
async function openGame(headers = {}) {
  const { page, problems } = await newPage();
  await page.goto(`${await serveSite({ headers })}paths.html`);
  await page.evaluate(`(async () => { ${GAME} })()`);
  const read = (expression) => page.evaluate(`app.step(), ${expression}`);
  return { page, problems, read };
}

test('presses, clicks, drags and the touch controls work under pointer lock', async () => {
  const { page, problems, read } = await openGame();
  const devTools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devTools.send('Input.dispatchTouchEvent', { type, touchPoints });
  await page.mouse.move(300, 100);
  for (const locked of ['body', 'canvas']) {
    await page.evaluate(`document.querySelector('${locked}').requestPointerLock()`);
    await page.mouse.down();
    expect(await read(`controls.pressed('fire')`), locked).toBe(true);
    await page.mouse.up();
    expect(await read(`[controls.isDown('fire'), controls.pressed('click')]`)).toEqual([false, true]);
  }
  await page.mouse.down();
  await page.evaluate(`addEventListener('pointermove', ({ movementX }) => { window.moved = movementX; })`);
  await page.mouse.move(340, 100);
  const [look, moved] = await read(`[controls.value('look'), moved]`);
  expect(moved).not.toBe(0);
  expect(look).toBe(moved);
  await page.mouse.up();

  const sticks = `[controls.isDown('jump'), controls.value('right')]`;
  const [onJump, onStick] = [
    { id: 0, x: 582, y: 302 },
    { id: 1, x: 90, y: 270 },
  ];
  await touch('touchStart', onJump, onStick);
  await touch('touchMove', onJump, { ...onStick, x: 300 });
  await expect.poll(() => read(sticks), { timeout: 20_000 }).toEqual([true, 1]);
  await touch('touchEnd');
  expect(await read(sticks)).toEqual([false, 0]);
  expect(problems).toEqual([]);
});

test('a shortcut is left to the browser, unless the game binds its modifier', async () => {
  const { page, read } = await openGame();
  async function outcomeOf(keys, action = 'rewind') {
    await page.keyboard.press(keys);
    return read(`[controls.pressed('${action}'), prevented]`);
  }
  expect(await outcomeOf('KeyC')).toEqual([true, true]);
  expect(await outcomeOf('Shift+KeyC')).toEqual([true, true]);
  for (const chord of ['Control+KeyC', 'Alt+KeyC', 'Meta+KeyC', 'Control+Shift+KeyC'])
    expect(await outcomeOf(chord), chord).toEqual([false, false]);

  await page.keyboard.down('Control');
  await page.keyboard.down('KeyC');
  await page.keyboard.up('Control');
  await page.keyboard.down('KeyC');
  expect(await read(`controls.pressed('rewind')`), 'a repeat after Control is let go').toBe(false);
  await page.keyboard.up('KeyC');

  await page.evaluate(`controls.bind({ crouch: ['ControlLeft'] })`);
  expect(await outcomeOf('ControlLeft+KeyS', 'crouch')).toEqual([true, true]);
  expect(await outcomeOf('ControlLeft+KeyS', 'back')).toEqual([true, true]);
  expect(await outcomeOf('ControlRight+KeyC')).toEqual([false, false]);
});

test('a page whose policy denies gamepads still takes keys', async () => {
  const { page, read } = await openGame({ 'permissions-policy': 'gamepad=()' });
  await expect(page.evaluate('navigator.getGamepads()')).rejects.toThrow('SecurityError');
  await page.keyboard.press('KeyC');
  expect(await read(`controls.pressed('rewind')`)).toBe(true);
});

test('only a gamepad with the standard mapping is read, and one at rest leaves the touch stick alone', async () => {
  const { page, read } = await openGame();
  // No test can plug a gamepad in, so this stands in for the browser's report.
  async function rightWith(...pads) {
    const report = pads.map(([mapping, x]) => ({ connected: true, mapping, axes: [x, 0, 0, 0], buttons: [] }));
    await page.evaluate(`navigator.getGamepads = () => [null, ...${JSON.stringify(report)}]`);
    return read(`controls.value('right')`);
  }
  expect(await rightWith(['', -1])).toBe(0);
  expect(await rightWith(['', -1], ['standard', 1])).toBe(1);
  expect(await rightWith(['', -1])).toBe(0);
  await page.evaluate(`controls.set('LeftStickX', 0.5)`);
  expect(await rightWith(['standard', 0])).toBe(0.5);
});
