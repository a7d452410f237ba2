// A humming ball circles the camera, and a bell rings in a hall that echoes. Click to start the sound.
import { type App, AudioSource, boxMesh, Mesh, ReverbZone, type SoundSamples, sphereMesh, Transform } from 'scarp';
import { audio, Sounds } from 'scarp/audio';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

/** A game would name a file instead, as in `sound: 'bell.mp3'`. */
function tone(seconds: number, partials: readonly number[], decay: number): SoundSamples {
  const sampleRate = 24_000;
  const samples = new Float32Array(seconds * sampleRate).map((_, at) => {
    const time = at / sampleRate;
    const waves = partials.map((hertz, index) => Math.sin(2 * Math.PI * hertz * time) / (index + 1));
    return 0.3 * Math.exp(-decay * time) * waves.reduce((sum, wave) => sum + wave);
  });
  return { sampleRate, channels: [samples] };
}

export default async function setup(app: App): Promise<void> {
  const { world } = app;
  await app.use(audio());
  const bell = tone(2, [523, 1250, 2050], 3);
  const ball = world.spawn(
    Transform({ position: [0, 1, 0] }),
    Mesh({ geometry: sphereMesh(), material: { baseColor: [0.8, 0.3, 0.05] } }),
    AudioSource({ sound: tone(1, [110, 220, 330, 440], 0), loop: true, bus: 'ambience' }),
  );
  app.addSystem('update', 'sounds', ({ time, dt }) => {
    world.set(ball, Transform, { position: [5 * Math.sin(time / 2), 1, 5 - 5 * Math.cos(time / 2)] });
    if (Math.floor(time / 4) > Math.floor((time - dt) / 4))
      world.resource(Sounds).play(bell, { position: [0, 3, -4], distance: 6 });
  });

  world.spawn(Transform({ position: [0, 3, 2] }), ReverbZone({ size: [8, 6, 14], seconds: 2.5 }));
  const pillar = Mesh({ geometry: boxMesh(), material: { baseColor: [0.6, 0.55, 0.45], roughness: 0.8 } });
  for (const x of [-4, 4])
    for (const z of [-5, -2, 1]) world.spawn(Transform({ position: [x, 3, z], scale: [0.6, 6, 0.6] }), pillar);
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [0, 1.7, 8], [0, 1.5, 0]);
}
