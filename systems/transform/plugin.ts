import { Interpolated, SceneGraph } from '../../components/transform.js';
import type { Plugin } from '../../engine/app/app.js';
import { Hierarchy } from './hierarchy.js';
import { rememberPose, rememberPoses } from './interpolation.js';
import { MatrixUpdater } from './matrices.js';

/** Hierarchy, interpolation and world matrices. `createApp` adds it first, so it leads the `fixed` stage. */
export function transforms(): Plugin {
  return {
    name: 'transforms',
    setup(app) {
      const { world } = app;
      const hierarchy = new Hierarchy(world);
      const updater = new MatrixUpdater(world, hierarchy);
      world.setResource(SceneGraph, updater);
      world.onAdd(Interpolated, (entity) => rememberPose(world, entity));
      app.addSystem('fixed', 'transforms.interpolation', () => rememberPoses(world));
      app.addSystem('transform', 'transforms.orphans', () => hierarchy.despawnOrphans());
      app.addSystem('transform', 'transforms', ({ alpha }) => updater.update(alpha, app.completedFrames));
    },
  };
}
