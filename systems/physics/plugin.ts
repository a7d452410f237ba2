import { Physics } from '../../components/physics.js';
import type { Plugin } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Vec3 } from '../../engine/math/types.js';
import { floatBodies } from './buoyancy.js';
import { Simulation } from './simulation.js';
import { loadRapier } from './space.js';
import { Spaces } from './spaces.js';

/** What the `physics` plugin takes. */
export interface PhysicsOptions {
  /** Metres a second squared. Default: [0, -9.81, 0]. */
  readonly gravity?: Vec3;
  /** About how many triangles of the ground are made solid in one frame. Default: 2048. */
  readonly trianglesPerFrame?: number;
}

const OPTIONS = is.object<PhysicsOptions>({
  gravity: is.vector(3),
  trianglesPerFrame: is.number({ above: 0, max: Infinity }),
});

/** Simulates bodies, colliders and characters in the `fixed` stage. Rapier is fetched when the plugin is set up. */
export function physics(options: PhysicsOptions = {}): Plugin {
  check('physics()', options, OPTIONS);
  const { gravity = [0, -9.81, 0], trianglesPerFrame = 2048 } = options;
  return {
    name: 'physics',
    async setup(app) {
      const simulation = new Simulation(app.world, new Spaces(await loadRapier(), app.fixedStep));
      app.onDispose(() => simulation.free());
      simulation.gravity = gravity;
      app.world.setResource(Physics, simulation);
      // Ahead of the steps, so that they meet the ground as it is now. It also runs while the game is paused.
      app.addSystem('input', 'physics.ground', ({ dt }) => {
        simulation.streamGround(trianglesPerFrame, dt > 0);
        app.profiler.gauge('groundColliderTriangles', simulation.ground.triangles);
      });
      app.addSystem('fixed', 'physics', ({ dt, time }) => {
        floatBodies(app.world, { gravity: simulation.gravity[1], time, seconds: dt });
        simulation.step(dt);
      });
      app.addBackgroundWork('physics', () => simulation.ground.busy);
    },
  };
}
