import { createApp, Input } from 'scarp';
import { input } from 'scarp/input';
import { expect, test } from 'vitest';

async function game() {
  const actions = { jump: ['Space', 'GamepadSouth'], walk: ['KeyW', 'ArrowUp', ['KeyS', -1]], look: [['DragX', 0.5]] };
  const app = await createApp({ fixedStep: 1, plugins: [input({ actions })] });
  return { app, controls: app.world.resource(Input) };
}

test('held controls add up to at most one, and opposite ones cancel', async () => {
  const { controls } = await game();
  const walkAfter = (control) => controls.set(control, 1) ?? controls.value('walk');
  expect(['KeyW', 'KeyS', 'ArrowUp'].map(walkAfter)).toEqual([1, 0, 1]);
  controls.set('KeyS', 0);
  expect(controls.value('walk')).toBe(1);
  controls.releaseAll();
  expect(controls.isDown('walk')).toBe(false);
});

test('a tap between frames is seen by one frame and by one fixed step', async () => {
  const { app, controls } = await game();
  const seen = [];
  for (const stage of ['fixed', 'update']) {
    app.addSystem(stage, stage, ({ frame }) => controls.pressed('jump') && seen.push(`${stage} ${frame}`));
  }
  controls.set('Space', 1);
  controls.set('Space', 0);
  for (const seconds of [0.5, 3, 1]) app.step(seconds);
  expect(seen).toEqual(['update 0', 'fixed 1']);
});

test('a second control for an action that is down is not a new press', async () => {
  const { app, controls } = await game();
  controls.set('Space', 1);
  app.step();
  controls.set('GamepadSouth', 1);
  controls.set('Space', 0);
  app.step();
  expect([controls.pressed('jump'), controls.released('jump'), controls.isDown('jump')]).toEqual([false, false, true]);
});

test('motion adds up for one frame', async () => {
  const { app, controls } = await game();
  controls.move('DragX', 10);
  controls.move('DragX', 4);
  const looks = [0, 1].map(() => app.step() ?? controls.value('look'));
  expect(looks).toEqual([7, 0]);
});

test('a misspelt action lists the real ones', async () => {
  const { controls } = await game();
  expect(() => controls.pressed('jmup')).toThrow('There is no action "jmup". The bound actions are: jump, walk, look.');
});

test('a tap during a pause is seen by its frame, and not by the step after the pause', async () => {
  const { app, controls } = await game();
  const seen = [];
  for (const stage of ['fixed', 'update'])
    app.addSystem(stage, stage, () => controls.pressed('jump') && seen.push(stage));
  app.paused = true;
  controls.set('Space', 1);
  controls.set('Space', 0);
  app.step(0);
  app.paused = false;
  app.step();
  expect(seen).toEqual(['update']);
});

test('a key that is named by its character is refused', async () => {
  const { controls } = await game();
  expect(() => controls.bind({ jump: 'Space' })).toThrow('actions.jump must be a list');
  expect(() => controls.bind({ walk: [['w', 1]] })).toThrow(/"walk" is bound to "w".*KeyW/);
});
