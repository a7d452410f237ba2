// A generated canyon with its river, streamed in chunks. Give `source` a heightmap's URL to stream that instead.
import { type App, CliffPatch, Terrain, Transform, Water } from 'scarp';
import { streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { spawnCamera, spawnDaylight } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  const { world } = app;
  const canyon = { seed: 3, size: 257 };
  const { waterLevel, river } = describeCanyon(canyon);
  world.spawn(Terrain({ ...canyon, wetness: 0.3 }), CliffPatch({ style: 'sandstone' }));
  world.spawn(Transform({ position: [0, waterLevel, 0] }), Water({ ripples: 0.1 }));

  const [[x, z], [toX, toZ]] = [river[8], river[22]];
  spawnDaylight(world, [1, 1.5, -1.5]);
  spawnCamera(world, [x, waterLevel + 12, z], [toX, waterLevel + 25, toZ]);
}
