import { AudioSource, createApp, Saved, SoundEnded } from 'scarp';
import { audio, Sounds } from 'scarp/audio';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, onTestFinished, test } from 'vitest';

const SECOND = { sampleRate: 8000, channels: [new Float32Array(8000)] };

async function silentApp() {
  const app = await createApp({ plugins: [audio()] });
  onTestFinished(() => app.dispose());
  const run = (frames) => Array.from({ length: frames }, () => app.step());
  return { app, run, world: app.world, sounds: app.world.resource(Sounds) };
}

test('with no speaker, a sound keeps its time through a save, and ends once', async () => {
  const { world, sounds, run } = await silentApp();
  const ended = world.reader(SoundEnded);
  world.add(sounds.play(SECOND, { pitch: 2 }), Saved());
  sounds.play('never-read.mp3', { position: [1, 2, 3] });
  run(15);
  expect([ended.read().length, sounds.running, sounds.output]).toEqual([1, false, null]);
  loadWorld(world, saveWorld(world));
  expect(world.get(world.query(AudioSource)[0], AudioSource).time).toBeCloseTo(0.5);
  run(20);
  expect([ended.read().length, world.query(AudioSource).length]).toEqual([1, 0]);
});

test('an unknown bus and a bad volume are refused by name', async () => {
  const { sounds, run } = await silentApp();
  sounds.play(SECOND, { bus: 'efects' });
  expect(() => run(1)).toThrow(/"efects".*effects/);
  run(1);
  sounds.volumes.music = -1;
  expect(() => run(1)).toThrow(/volumes\.music/);
});
