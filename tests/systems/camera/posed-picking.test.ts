import { Camera, createApp, Mesh, Transform } from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { pick } from 'scarp/camera';
import { loadModel, spawnModel } from 'scarp/models';
import { expect, onTestFinished, test } from 'vitest';
import { savedGltf } from '../../assets/formats/files.js';
import { leaningMesh, puppetGltf } from '../animation/puppet.js';

test.each([false, true])('picking meets a skinned and morphed mesh where it is drawn (flat: %s)', async (flat) => {
  const app = await createApp({ plugins: [animation()] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  const pose = { position: [1, 0, 0], scale: [2, 2, 2] };
  const puppet = spawnModel(world, await loadModel(savedGltf(puppetGltf({ flat }))));
  world.set(puppet, Transform, pose);
  playClip(world, puppet, 'lean', { time: 0.75, speed: 0 });
  const twin = world.spawn(Transform(pose), Mesh({ geometry: leaningMesh(0.75, { flat }) }));
  const camera = world.spawn(Transform({ position: [3, 0.5, 8] }), Camera());
  app.step();
  const distances = (filter) =>
    Array.from(
      { length: 20 },
      (_, step) => pick(world, camera, { x: 0.3 + step / 50, y: 0.45 }, { filter })?.distance ?? 0,
    );
  const expected = distances((entity) => entity === twin);
  expect(expected.filter(Boolean).length).toBeGreaterThan(4);
  expect(distances((entity) => entity !== twin)).toEqual(expected.map((metres) => expect.closeTo(metres, 3)));
});
