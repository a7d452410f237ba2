import { CreateDeformer } from '../../components/deformer.js';
import type { Plugin } from '../../engine/app/app.js';
import { Animators, CurrentAnimators } from './animators.js';
import { GpuDeformer } from './deformer.js';
import { UpdateRates } from './update-rates.js';

/** Plays each `Animator` in the `late` stage. With a renderer, it skins and morphs on the GPU, and spares what is unseen. */
export function animation(): Plugin {
  return {
    name: 'animation',
    setup(app) {
      const { world } = app;
      const animators = new Animators(world);
      world.setResource(CurrentAnimators, animators);
      world.setResource(CreateDeformer, (gpu) => new GpuDeformer(gpu, world));
      const rates = new UpdateRates(world, animators);
      app.addSystem('late', 'animation', ({ dt }) => animators.update(dt));
      app.addSystem('transform', 'animation.visibility', () => app.hasPlugin('rendering') && rates.review(), {
        after: ['transforms'],
      });
    },
  };
}
