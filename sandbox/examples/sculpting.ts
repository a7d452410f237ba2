// Ground that is edited while the game runs: a crater, whose steep walls grow cliffs by themselves.
import { type App, CliffPatch, Terrain } from 'scarp';
import { smoothstep } from 'scarp/math';
import { Streaming, streaming } from 'scarp/streaming';
import { spawnCamera, spawnDaylight } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  const { world } = app;
  const plain = { width: 129, height: 129, cellSize: [2, 2], heights: new Float32Array(129 * 129) } as const;
  world.spawn(Terrain({ source: plain }), CliffPatch({ style: 'granite', depth: 1.5 }));
  await app.settle();

  // The heights change at once, and the chunks follow. Physics, agents and saves see the edit too.
  world.resource(Streaming).sculpt({ minX: 50, minZ: 50, maxX: 206, maxZ: 206 }, (height, x, z) => {
    const metres = Math.hypot(x - 128, z - 128);
    return height + 10 * smoothstep(75, 36, metres) - 24 * smoothstep(38, 26, metres);
  });
  spawnDaylight(world);
  spawnCamera(world, [128, 80, 205], [128, 0, 135]);
}
