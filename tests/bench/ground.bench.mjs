// What a biome's ground layers and its grass add to a frame, against the terrain's plain material. It has no trees.
// Usage: npm run bench -- ground [WxH]
import { Biome, Biomes, Camera, createApp, DirectionalLight, lookAt, Sky, Terrain, Transform } from 'scarp';
import { finishFrames, rendering, settleScene } from 'scarp/render';
import { streaming } from 'scarp/streaming';
import { resolveBiome, vegetation } from 'scarp/vegetation';
import { race, report } from './measure.mjs';

const SIZE = (process.argv[2] ?? '1920x1080').split('x').map(Number);
const WIDTH = 513;
const CELL_METRES = 5;
const heightAt = (x, z) =>
  1500 + 180 * Math.sin(x / 310) * Math.cos(z / 420) + 22 * Math.sin(z / 60) * Math.sin(x / 47);
const heights = new Float32Array(WIDTH * WIDTH).map((_, at) =>
  heightAt((at % WIDTH) * CELL_METRES, Math.floor(at / WIDTH) * CELL_METRES),
);
const { ground, grass, zones } = await resolveBiome('alpine');

async function landscape(source) {
  const settings = { size: SIZE, bouncedLight: false, worldRays: false };
  const app = await createApp({ plugins: [rendering(settings), streaming(), vegetation()] });
  const { world } = app;
  world.spawn(Terrain({ source: { width: WIDTH, height: WIDTH, cellSize: [CELL_METRES, CELL_METRES], heights } }));
  if (source) world.spawn(Biome({ source }));
  world.spawn(Sky());
  world.spawn(Transform({ rotation: lookAt([1, 0.8, 0.4], [0, 0, 0]) }), DirectionalLight());
  return { app, world, camera: world.spawn(Transform(), Camera({ fieldOfView: 60 })) };
}

const worlds = {
  plain: await landscape(),
  layers: await landscape({ zones, ground }),
  grass: await landscape({ zones, ground, grass }),
};
const frameOf =
  ({ app }) =>
  async () => {
    await app.advance();
    await finishFrames(app);
  };

for (const above of [1.7, 300]) {
  const eye = [1460, heightAt(1460, 150) + above, 150];
  for (const { app, world, camera } of Object.values(worlds)) {
    world.set(camera, Transform, { position: eye, rotation: lookAt(eye, [1460, eye[1] - 15 - above / 6, 250]) });
    await settleScene(app);
  }
  const ms = await race(Object.fromEntries(Object.entries(worlds).map(([name, made]) => [name, frameOf(made)])), {
    rounds: 11,
    warmUp: 4,
  });
  report(`from ${above} m: a frame with the plain material`, ms.plain, 'ms');
  report(`from ${above} m: with layers, over that`, ms.layers / ms.plain, 'x');
  report(`from ${above} m: with layers and grass, over that`, ms.grass / ms.plain, 'x');
}

const biomes = worlds.layers.world.resource(Biomes);
const POINTS = 100_000;
const ask = () => {
  for (let at = 0; at < POINTS; at++) biomes.groundAt(1000 + (at % 317), 1000 + Math.floor(at / 317));
};
report('groundAt', (1000 * (await race({ ask }, { rounds: 3, warmUp: 1 })).ask) / POINTS, 'µs');
for (const { app } of Object.values(worlds)) await app.dispose();
