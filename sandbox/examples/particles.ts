// The built-in effects at dusk, with a ribbon that circles them, and a burst that comes and goes.
import { type App, type ParticleEffect, ParticleEmitter, PointLight, Transform } from 'scarp';
import { PARTICLE_PRESETS, particles } from 'scarp/particles';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const TRAIL: ParticleEffect = {
  rate: 60,
  life: [1.5, 1.5],
  speed: [0, 0],
  size: [0.14, 0],
  color: [
    [0.6, 2.5, 6, 1],
    [0.1, 0.4, 3, 0],
  ],
  ribbon: true,
};

const FIREWORK: ParticleEffect = {
  ...PARTICLE_PRESETS.sparks[0],
  burst: { count: 300 },
  spread: 180,
  speed: [2, 3],
  gravity: 2,
};

export default async function setup(app: App): Promise<void> {
  const { world } = app;
  await app.use(particles());
  for (const [place, effect] of (['smoke', 'fire', 'sparks', 'dust', 'spray'] as const).entries()) {
    // With a time, each is in full flow from the first frame.
    world.spawn(Transform({ position: [2.4 * (place - 2), 0.15, 0] }), ParticleEmitter({ effect, time: 10 }));
  }
  world.spawn(Transform({ position: [-2.4, 0.6, 0] }), PointLight({ color: [1, 0.45, 0.12], intensity: 6, range: 8 }));

  const comet = world.spawn(Transform({ position: [3, 1.2, 0] }), ParticleEmitter({ effect: TRAIL }));
  app.addSystem('update', 'fireworks', ({ time, dt }) => {
    world.set(comet, Transform, {
      position: [3 * Math.cos(2 * time), 1.2 + 0.5 * Math.sin(5 * time), 3 * Math.sin(2 * time)],
    });
    if (Math.floor(time / 3) > Math.floor((time - dt) / 3))
      world.spawn(Transform({ position: [2, 4, -2] }), ParticleEmitter({ effect: FIREWORK, despawns: true }));
  });

  spawnDaylight(world, [-3, 0.45, 1.5]);
  spawnFloor(world);
  spawnCamera(world, [0, 2, 8], [0, 1.6, 0]);
}
