// A road that fords a river on its way to a hut, on a map with 30 m between its samples. Agents keep to the road.
import {
  type App,
  Biome,
  boxMesh,
  Clearing,
  CliffPatch,
  capsuleMesh,
  cylinderMesh,
  Footprint,
  Ground,
  Mesh,
  NavAgent,
  NavObstacle,
  Parent,
  River,
  Road,
  Terrain,
  Transform,
  type Vec2,
} from 'scarp';
import { navigation } from 'scarp/navigation';
import { streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';
import { spawnCamera, spawnDaylight } from './common/stage.js';

/** A valley that climbs to the north. */
function heightAt(x: number, z: number): number {
  const aside = x - 600 - 50 * Math.sin(z / 130);
  return 900 + 0.04 * (1200 - z) + 260 * (1 - Math.exp(-((aside / 380) ** 2))) + 2e-4 * Math.max(0, 600 - z) ** 2;
}

const pairs = (...values: number[]): Vec2[] =>
  values.flatMap((x, at) => (at % 2 ? [] : [[x, values[at + 1]] as const]));

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  await app.use(vegetation());
  await app.use(navigation());
  const { world } = app;
  const heights = new Float32Array(41 * 41).map((_, at) => heightAt(30 * (at % 41), 30 * Math.floor(at / 41)));
  world.spawn(
    Terrain({ source: { width: 41, height: 41, cellSize: [30, 30], heights } }),
    CliffPatch({ style: 'granite' }),
  );
  // The biome erodes the map. It would find a stream of its own too.
  world.spawn(Biome({ source: { biome: 'alpine', streams: false } }));

  const river = pairs(648, 200, 610, 380, 560, 520, 548, 640, 590, 740, 596, 820, 640, 920, 642, 1060, 610, 1200);
  world.spawn(Transform(), River({ points: river, width: 9, depth: 1 }));
  const road = pairs(690, 1200, 680, 1000, 648, 860, 622, 806, 570, 776, 540, 744);
  world.spawn(Transform(), Road({ points: road, width: 4 }));
  // A plot is level with its entity. Moving any of the three gives the ground back.
  const floor = heightAt(536, 734) + 1;
  const hut = world.spawn(Transform({ position: [536, floor, 734] }), Footprint({ size: [16, 18] }));
  const onPlot = Parent({ entity: hut });
  const walls = Mesh({ geometry: boxMesh({ size: [7, 3.2, 6] }), material: { baseColor: [0.2, 0.11, 0.06] } });
  world.spawn(Transform({ position: [0, 1.6, -3] }), onPlot, walls, NavObstacle({ size: [7, 6] }));
  const prism = cylinderMesh({ radius: 1, height: 1, segments: 4 });
  const roof = Mesh({ geometry: prism, material: { baseColor: [0.09, 0.09, 0.1] } });
  world.spawn(
    Transform({ position: [0, 3.2, -3], rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: [4.4, 7, 1.9] }),
    onPlot,
    roof,
  );
  world.spawn(Transform(), Clearing({ points: pairs(620, 850, 560, 750), radius: 26, feather: 20, treesOnly: true }));
  spawnDaylight(world, [2, 1.8, 1]);
  await app.settle();

  const body = Mesh({ geometry: capsuleMesh({ radius: 0.3, height: 1.7 }), material: { baseColor: [0.8, 0.2, 0.03] } });
  for (let at = 0; at < 6; at++) {
    const walker = NavAgent({ target: [533 + at, 0, 739], speed: 1.6 });
    const agent = world.spawn(Transform({ position: [618 + 2 * at, 0, 803 + 2.6 * at] }), walker);
    world.spawn(Transform({ position: [0, 0.85, 0] }), Parent({ entity: agent }), body);
  }
  const y = world.resource(Ground).heightAt(596, 790);
  spawnCamera(world, [622, y + 13, 850], [590, y + 2, 780]);
}
