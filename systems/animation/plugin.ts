import type { Plugin } from '../../engine/app/app.js';
import { Animators, CurrentAnimators } from './animators.js';

/** Plays each `Animator` in the `late` stage. It needs no GPU. */
export function animation(): Plugin {
  return {
    name: 'animation',
    setup(app) {
      const { world } = app;
      const animators = new Animators(world);
      world.setResource(CurrentAnimators, animators);
      app.addSystem('late', 'animation', ({ dt }) => animators.update(dt));
    },
  };
}
