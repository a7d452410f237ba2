// A lamp that is dimmed and turned up a hundredfold, while the exposure follows it, and the far floor is kept readable.
import { type App, Mesh, PointLight, sphereMesh, Transform } from 'scarp';
import { autoExposure, localExposure } from 'scarp/render';
import { spawnCamera, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  const { world } = app;
  // On a server there is nothing to expose.
  if (app.hasPlugin('rendering')) await app.use(autoExposure({ seconds: 1 }));
  await app.use(localExposure());
  const lamp = world.spawn(Transform({ position: [-1.5, 2.5, 1.5] }), PointLight());
  app.addSystem('update', 'dimmer', ({ time }) => world.set(lamp, PointLight, { intensity: time % 8 < 4 ? 500 : 5 }));

  world.spawn(
    Transform({ position: [0, 0.5, 0] }),
    Mesh({ geometry: sphereMesh(), material: { baseColor: [0.7, 0.2, 0.1] } }),
  );
  spawnFloor(world, { baseColor: [0.5, 0.5, 0.5], roughness: 0.8 });
  spawnCamera(world, [0, 2, 4], [0, 0.4, 0]);
}
