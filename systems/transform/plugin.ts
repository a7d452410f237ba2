import { SceneGraph } from '../../components/transform.js';
import type { Plugin } from '../../engine/app/app.js';
import { Hierarchy } from './hierarchy.js';
import { Interpolation } from './interpolation.js';
import { MatrixUpdater } from './matrices.js';

/** Hierarchy, interpolation and world matrices. `createApp` adds it first, so it leads the `fixed` stage. */
export function transforms(): Plugin {
  return {
    name: 'transforms',
    setup(app) {
      const { world } = app;
      const hierarchy = new Hierarchy(world);
      const interpolation = new Interpolation(world);
      const updater = new MatrixUpdater(world, hierarchy, interpolation);
      world.setResource(SceneGraph, updater);
      app.addSystem('fixed', 'transforms.interpolation', () => interpolation.rememberPoses());
      app.addSystem('transform', 'transforms.orphans', () => hierarchy.despawnOrphans());
      app.addSystem('transform', 'transforms', ({ alpha }) => updater.update(alpha, app.completedFrames));
    },
  };
}
