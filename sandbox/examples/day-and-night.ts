// A day passes in two minutes over a river: sun, moon and stars, drifting clouds, and a shower that wets the ground, which then dries.
import { type App, Biome, CliffPatch, DirectionalLight, Terrain, TimeOfDay, Transform, Water, Weather } from 'scarp';
import { smoothstep } from 'scarp/math';
import { streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { vegetation } from 'scarp/vegetation';
import { weather } from 'scarp/weather';
import { spawnCamera } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  for (const plugin of [streaming(), vegetation(), weather()]) await app.use(plugin);
  const { world } = app;
  const canyon = { seed: 5, size: 257 };
  const { waterLevel, river } = describeCanyon(canyon);
  world.spawn(Terrain(canyon));
  world.spawn(CliffPatch({ style: 'granite' }));
  world.spawn(Biome({ source: 'temperate' }));
  world.spawn(Transform({ position: [0, waterLevel, 0] }), Water());

  const sun = world.spawn(Transform(), DirectionalLight(), TimeOfDay({ hour: 13, dayLength: 120 }));
  const sky = world.spawn(Weather({ dryingTime: 25 }));
  // Clouds gather each morning, and it rains until noon. The ground gets wet and dries by itself.
  app.addSystem('update', 'shower', () => {
    const { hour } = world.get(sun, TimeOfDay);
    const gathered = smoothstep(7, 9, hour) * smoothstep(13, 11.5, hour);
    world.set(sky, Weather, { clouds: 0.25 + 0.75 * gathered, rain: 0.8 * smoothstep(0.8, 1, gathered) });
  });

  const [[x, z], [toX, toZ]] = [0.3, 0.6].map((share) => river[Math.floor(share * river.length)]);
  spawnCamera(world, [x, waterLevel + 6, z], [toX, waterLevel + 35, toZ]);
}
