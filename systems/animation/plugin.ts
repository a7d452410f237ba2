import { CreateDeformer } from '../../components/deformer.js';
import type { Plugin } from '../../engine/app/app.js';
import { Animators, CurrentAnimators } from './animators.js';
import { GpuDeformer } from './deformer.js';

/** Plays each `Animator` in the `late` stage. With a renderer, it also skins and morphs meshes on the GPU. */
export function animation(): Plugin {
  return {
    name: 'animation',
    setup(app) {
      const { world } = app;
      const animators = new Animators(world);
      world.setResource(CurrentAnimators, animators);
      world.setResource(CreateDeformer, (gpu) => new GpuDeformer(gpu, world));
      app.addSystem('late', 'animation', ({ dt }) => animators.update(dt));
    },
  };
}
