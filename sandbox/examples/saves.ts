// A save as a rewind: the balls are saved in mid-air, and loaded again every three seconds.
import { type App, Collider, Mesh, RigidBody, Saved, seededRandom, sphereMesh, Transform } from 'scarp';
import { physics } from 'scarp/physics';
import { loadWorld, saveWorld } from 'scarp/saves';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  await app.use(physics());
  const { world } = app;
  world.add(spawnFloor(world), Collider());
  // What is listed in `assets` is saved by its name.
  const assets = { ball: sphereMesh({ radius: 0.3 }) };
  const random = seededRandom(2);
  for (let count = 0; count < 40; count++) {
    const [x, z] = [Math.sin(count), Math.cos(count)];
    world.spawn(
      Transform({ position: [1.5 * x, 0.5 + count / 12, 1.5 * z] }),
      Mesh({
        geometry: assets.ball,
        material: { baseColor: [random(), 0.3 * random(), random() ** 2], roughness: 0.25 },
      }),
      RigidBody({ velocity: [x, 3, z] }),
      Collider({ shape: 'sphere', radius: 0.3, restitution: 0.7 }),
      Saved(),
    );
  }
  // It is text, for localStorage, a file or a server.
  const save = saveWorld(world, { assets });
  let loadedAt = 0;
  app.addSystem('update', 'rewind', ({ time }) => {
    if (time < loadedAt + 3) return;
    loadedAt = time;
    loadWorld(world, save, { assets });
  });
  spawnDaylight(world);
  spawnCamera(world, [0, 4.5, 9], [0, 2.1, 0]);
}
