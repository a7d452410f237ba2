import { FootPlanting, LookAt } from '../../components/characters.js';
import { CreateDeformer } from '../../components/deformer.js';
import type { Plugin } from '../../engine/app/app.js';
import { Animators, CurrentAnimators } from './animators.js';
import { Bones } from './characters/bones.js';
import { plantFeet } from './characters/foot-planting.js';
import { chooseGaits } from './characters/locomotion.js';
import { turnHead } from './characters/look-at.js';
import { runStateMachines } from './characters/state-machine.js';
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
      const bones = new Bones(world);
      app.addSystem('late', 'animation', ({ dt }) => {
        bones.undo();
        chooseGaits(world, dt);
        runStateMachines(world);
        animators.update(dt);
        for (const root of world.query(FootPlanting)) plantFeet(world, bones, root, dt);
        for (const root of world.query(LookAt)) turnHead(world, bones, root, dt);
      });
      app.addSystem('transform', 'animation.visibility', () => app.hasPlugin('rendering') && rates.review(), {
        after: ['transforms'],
      });
    },
  };
}
