import { Input } from 'scarp';
import { animation } from 'scarp/animation';
import { cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';
import type { Scene } from '../scene.js';
import { addCheckpoints } from './checkpoints.js';
import { lightLamps, spawnDrone, steerDrones } from './drones.js';
import { showHud } from './hud.js';
import { placesOf, spawnLevel } from './level.js';
import { addRules, spawnBeacon } from './rules.js';
import { spawnRunner, steerRunner } from './runner.js';

const ACTIONS = {
  forward: ['KeyW', 'ArrowUp', ['KeyS', -1], ['ArrowDown', -1], ['LeftStickY', -1]],
  right: ['KeyD', ['KeyA', -1], 'LeftStickX'],
  'camera.turnX': ['ArrowRight', ['ArrowLeft', -1], 'RightStickX'],
  sprint: ['ShiftLeft', 'ShiftRight', 'GamepadRightTrigger'],
  jump: ['Space', 'GamepadSouth'],
  save: ['KeyK', 'GamepadWest'],
  continue: ['KeyC', 'GamepadStart'],
  restart: ['KeyR', 'GamepadSelect'],
} as const;

/** A run through a canyon after rain, for its beacons, with drones on the hunt. */
export function game(): Scene {
  return {
    plugins: () => [streaming(), navigation(), physics(), animation(), vegetation()],
    controls: {
      'W A S D': 'run',
      'Drag, ← →': 'look',
      Shift: 'sprint',
      Space: 'jump',
      'K, C': 'save, continue',
      R: 'restart',
    },
    overlay: showHud,
    async setup(app) {
      const { world } = app;
      // The page has these already. Without a page, input can only be scripted.
      for (const plugin of [input(), cameras()]) if (!app.hasPlugin(plugin.name)) await app.use(plugin);
      world.resource(Input).bind(ACTIONS);

      spawnLevel(world);
      spawnRunner(world, placesOf('R')[0]);
      for (const place of placesOf('B')) spawnBeacon(world, place);
      for (const [index, place] of placesOf('D').entries()) spawnDrone(world, place, index);

      app.addSystem('fixed', 'game.runner', steerRunner, { after: ['input.step'], before: ['physics'] });
      app.addSystem('fixed', 'game.drones', steerDrones);
      addRules(app);
      addCheckpoints(app);
      app.addSystem('update', 'game.lamps', lightLamps);
    },
  };
}
