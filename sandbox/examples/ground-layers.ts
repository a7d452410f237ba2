// A biome's ground with a layer of a game's own, paint, a cart track, and a ball that rolls through the grass.
import {
  type App,
  Biome,
  Biomes,
  GrassBender,
  Ground,
  GroundMark,
  Mesh,
  sphereMesh,
  Terrain,
  Transform,
  Wind,
} from 'scarp';
import { streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';
import { spawnCamera, spawnDaylight } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  await app.use(vegetation());
  const { world } = app;
  const heights = new Float32Array(129 * 129).map(
    (_, at) => 2 * Math.sin((at % 129) / 9) + 3 * Math.cos(at / 129 / 13),
  );
  world.spawn(Terrain({ source: { width: 129, height: 129, cellSize: [2, 2], heights } }));
  // In place of `pattern`, a layer can have an artist's `maps: { color, normal, roughness, height }`.
  const source = {
    ground: {
      grass: { pattern: 'grass' },
      clay: { pattern: 'cracks', color: [0.25, 0.15, 0.08], where: { patches: { size: 30, cover: 0.12 } } },
      sand: { pattern: 'sand' },
      road: { pattern: 'soil', size: 1.6, color: [0.24, 0.19, 0.12] },
    },
    grass: {
      meadow: { on: ['grass'], height: [0.2, 0.6], cover: 1 },
      cornflower: { form: 'daisy', on: ['grass'], height: [0.4, 0.7], cover: 0.05, color: [0.1, 0.2, 0.8] },
    },
  } as const;
  world.spawn(Biome({ source }), Wind({ speed: 6, bearing: 90 }));
  const track = Array.from({ length: 60 }, (_, step) => [128 + 9 * Math.sin(step / 5), 200 - 3 * step] as const);
  world.spawn(Transform(), GroundMark({ layer: 'road', points: track, radius: 1.4, ruts: 1 }));
  spawnDaylight(world);
  const ground = world.resource(Ground);
  const camera = spawnCamera(world, [129, 0, 200], [131, -2, 180]);
  await app.settle();

  const pit = { minX: 134, minZ: 180, maxX: 146, maxZ: 192 };
  world.resource(Biomes).paint('sand', pit, (_, x, z) => 2 - Math.hypot(x - 140, z - 186) / 3);
  world.set(camera, Transform, { position: [129, ground.heightAt(129, 200) + 2.5, 200] });

  // The ball takes the colour of what it rolls over.
  const [green, brown] = [{ baseColor: [0.1, 0.5, 0.1] }, { baseColor: [0.5, 0.2, 0.05] }] as const;
  const ball = world.spawn(Transform(), Mesh({ geometry: sphereMesh() }), GrassBender({ radius: 0.6 }));
  app.addSystem('update', 'roll', ({ time }) => {
    const [x, z] = [128 - 3 * Math.cos(time / 2), 191 + 3 * Math.sin(time / 2)];
    world.set(ball, Transform, { position: [x, ground.heightAt(x, z) + 0.5, z] });
    world.set(ball, Mesh, { material: world.resource(Biomes).groundAt(x, z) === 'grass' ? green : brown });
  });
}
