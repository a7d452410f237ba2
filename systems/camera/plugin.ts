import {
  FirstPersonCamera,
  FlyCamera,
  FollowCamera,
  OrbitCamera,
  TopDownCamera,
} from '../../components/camera-rigs.js';
import { Input } from '../../components/input.js';
import type { Plugin } from '../../engine/app/app.js';
import { CAMERA_ACTIONS } from './controls.js';
import { firstPerson } from './first-person.js';
import { fly } from './fly.js';
import { follow } from './follow.js';
import { orbit } from './orbit.js';
import { topDown } from './top-down.js';

/** After a stall, such as a hidden tab, a held key does not fling the camera away. */
const LONGEST_MOVE_SECONDS = 0.5;

/** Steers the entities that have a camera rig from the player's input. */
export function cameras(): Plugin {
  return {
    name: 'cameras',
    requires: ['input'],
    setup(app) {
      app.world.resource(Input).bindDefaults(CAMERA_ACTIONS);
      app.addSystem('update', 'cameras', ({ world, realDt }) => {
        const seconds = Math.min(realDt, LONGEST_MOVE_SECONDS);
        for (const entity of world.query(FlyCamera)) fly(world, entity, seconds);
        for (const entity of world.query(OrbitCamera)) orbit(world, entity, seconds);
      });
      // After the game has moved what they look at.
      app.addSystem('late', 'cameras.tracking', ({ world, realDt, alpha }) => {
        const seconds = Math.min(realDt, LONGEST_MOVE_SECONDS);
        for (const entity of world.query(FollowCamera)) follow(world, entity, seconds, alpha);
        for (const entity of world.query(FirstPersonCamera)) firstPerson(world, entity, seconds, alpha);
        for (const entity of world.query(TopDownCamera)) topDown(world, entity, seconds, alpha);
      });
    },
  };
}
