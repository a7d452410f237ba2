// The main thread's time for a frame with particles, with the renderer on Dawn's null driver.
import { Camera, createApp, ParticleEmitter, Transform } from 'scarp';
import { PARTICLE_PRESETS, particles } from 'scarp/particles';
import { finishFrames, rendering } from 'scarp/render';
import { race, report } from './measure.mjs';

async function withParticles(count, emitters = 1) {
  const app = await createApp({ plugins: [rendering({ size: [640, 360], driver: 'none' }), particles()] });
  const effect = { ...PARTICLE_PRESETS.smoke[0], life: [5, 5], rate: count / emitters / 5 };
  app.world.spawn(Transform({ position: [0, 2, 10] }), Camera());
  for (let at = 0; at < emitters; at++)
    app.world.spawn(Transform({ position: [at % 30, 0, -at / 30] }), ParticleEmitter({ effect, time: 5 }));
  return app;
}

const apps = { few: await withParticles(1000), many: await withParticles(1e6), spread: await withParticles(1e6, 1000) };
const steps = Object.fromEntries(Object.entries(apps).map(([name, app]) => [name, () => app.step()]));
const times = await race(steps, { rounds: 300, warmUp: 200, between: (name) => finishFrames(apps[name]) });
report('A frame with 1,000 particles', times.few, 'ms');
report('With 1,000,000, against that', times.many / times.few, 'x', { atMost: 1.5 });
report('With 1,000,000 from 1,000 emitters', times.spread / times.few, 'x');
for (const app of Object.values(apps)) await app.dispose();
