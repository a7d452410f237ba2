// A crowd that finds its way round walls by Jump Point Search, in a worker, and turns back when it arrives.
import { type App, boxMesh, capsuleMesh, Mesh, NavAgent, NavArrived, NavObstacle, Parent, Transform } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  // On a Terrain, the grid is made from its slopes and cliffs instead.
  await app.use(navigation({ grid: new NavGrid({ width: 80, height: 48 }), cellSize: 0.5, origin: [-20, -12] }));
  const { world } = app;
  const wall = Mesh({ geometry: boxMesh({ size: [1, 2.4, 14] }), material: { baseColor: [0.6, 0.55, 0.45] } });
  for (const side of [-1, 1])
    world.spawn(Transform({ position: [4 * side, 0, 5 * side] }), wall, NavObstacle({ size: [1, 14] }));

  const body = Mesh({
    geometry: capsuleMesh({ radius: 0.35, height: 1.6 }),
    material: { baseColor: [0.85, 0.3, 0.03] },
  });
  for (let at = 0; at < 48; at++) {
    const [x, z] = [-17 + 1.5 * (at % 6), -9 + 2.5 * Math.floor(at / 6)];
    const agent = world.spawn(Transform({ position: [x, 0, z] }), NavAgent({ radius: 0.4, target: [-x, 0, z] }));
    world.spawn(Transform({ position: [0, 0.8, 0] }), Parent({ entity: agent }), body);
  }
  world.on(NavArrived, ({ agent }) => {
    const [x, , z] = world.get(agent, Transform).position;
    world.set(agent, NavAgent, { target: [-x, 0, z] });
  });
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [-4, 24, 24], [-2, 0, 0]);
}
