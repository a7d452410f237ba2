import { schedulesOf } from '../../assets/particles/schedule.js';
import { ParticleEmitter } from '../../components/particles.js';
import { RenderFeatures } from '../../components/render-features.js';
import type { Plugin } from '../../engine/app/app.js';
import { particleFeature } from './feature.js';

/** Plays each `ParticleEmitter`. Particles live on the GPU, and with none, emitters only keep time. */
export function particles(): Plugin {
  return {
    name: 'particles',
    setup(app) {
      const { world, profiler } = app;
      app.addSystem('late', 'particles', ({ dt }) => {
        const { effect, time, intensity, despawns } = world.store(ParticleEmitter);
        let alive = 0;
        for (const entity of world.query(ParticleEmitter)) {
          time[entity] += dt;
          const schedules = schedulesOf(effect[entity]);
          for (const schedule of schedules) alive += intensity[entity] * schedule.aliveAt(time[entity]);
          if (despawns[entity] && schedules.every(({ end }) => time[entity] > end)) world.despawn(entity);
        }
        profiler.gauge('particles', Math.round(alive));
      });
      world.resource(RenderFeatures).add(particleFeature(world));
    },
  };
}
