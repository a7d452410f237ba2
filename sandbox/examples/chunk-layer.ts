// A game's own forest, which streams, collides, obstructs agents, follows sculpting and bakes as the terrain does.
import {
  type App,
  Camera,
  ChunkLayers,
  CliffPatch,
  DirectionalLight,
  Ground,
  lookAt,
  Sky,
  Terrain,
  Transform,
} from 'scarp';
import { streaming } from 'scarp/streaming';
import { forest } from './layers/forest.js';

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  const { world } = app;
  world.resource(ChunkLayers).set(forest);
  world.spawn(Terrain({ seed: 7, size: 257 }), CliffPatch({ style: 'granite' }));
  world.spawn(Sky());
  world.spawn(Transform({ rotation: lookAt([-2, 1.6, 1], [0, 0, 0]) }), DirectionalLight());
  await app.settle();
  const height = world.resource(Ground).heightAt(500, 950);
  const position = [500, height + 70, 950] as const;
  world.spawn(Transform({ position, rotation: lookAt(position, [520, height - 40, 500]) }), Camera());
}
