import { FlyCamera, OrbitCamera } from '../../components/camera-rigs.js';
import { Input } from '../../components/input.js';
import type { Plugin } from '../../engine/app/app.js';
import { CAMERA_ACTIONS } from './controls.js';
import { fly } from './fly.js';
import { orbit } from './orbit.js';

/** After a stall, such as a hidden tab, a held key does not fling the camera away. */
const LONGEST_MOVE_SECONDS = 0.5;

/** Steers `FlyCamera` and `OrbitCamera` entities from the player's input. */
export function cameras(): Plugin {
  return {
    name: 'cameras',
    requires: ['input'],
    setup(app) {
      app.world.resource(Input).bind(CAMERA_ACTIONS);
      app.addSystem('update', 'cameras', ({ world, realDt }) => {
        const seconds = Math.min(realDt, LONGEST_MOVE_SECONDS);
        for (const entity of world.query(FlyCamera)) fly(world, entity, seconds);
        for (const entity of world.query(OrbitCamera)) orbit(world, entity, seconds);
      });
    },
  };
}
