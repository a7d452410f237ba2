// An army marches between two camps by one flow field. It steers round a cart, and takes the gate when that opens.
import { type App, boxMesh, capsuleMesh, Mesh, NavAgent, NavObstacle, Parent, Transform, type Vec3 } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const CAMPS: Vec3[] = [
  [32, 0, 0],
  [-32, 0, 0],
];
const MARCH_SECONDS = 70;

export default async function setup(app: App): Promise<void> {
  await app.use(navigation({ grid: new NavGrid({ width: 100, height: 64 }), origin: [-50, -32] }));
  const { world } = app;
  const block = (position: Vec3, size: Vec3, baseColor: Vec3) =>
    world.spawn(
      Transform({ position }),
      Mesh({ geometry: boxMesh({ size }), material: { baseColor } }),
      NavObstacle({ size: [size[0], size[2]] }),
    );
  for (const z of [-14, 14]) block([0, 1.5, z], [2, 3, 20], [0.6, 0.55, 0.45]);
  const gate = block([0, 1.5, 0], [1, 3, 8], [0.25, 0.1, 0.03]);
  const cart = block([-10, 0.75, 0], [2, 1.5, 4], [0.05, 0.2, 0.6]);

  // Nothing asks for the field: it is made because they all have the same target.
  const body = Mesh({
    geometry: capsuleMesh({ radius: 0.35, height: 1.6 }),
    material: { baseColor: [0.7, 0.05, 0.03] },
  });
  const army = Array.from({ length: 400 }, (_, at) => {
    const position: Vec3 = [-46 + 1.4 * (at % 20), 0, -13 + 1.4 * Math.floor(at / 20)];
    const agent = world.spawn(Transform({ position }), NavAgent({ radius: 0.4 }));
    world.spawn(Transform({ position: [0, 0.8, 0] }), Parent({ entity: agent }), body);
    return agent;
  });

  let marches = 0;
  app.addSystem('fixed', 'orders', ({ time }) => {
    world.set(cart, Transform, { position: [-10, 0.75, 24 * Math.sin(time / 6)] });
    const isOpen = time % MARCH_SECONDS > 6;
    if (isOpen === world.has(gate, NavObstacle)) {
      if (isOpen) world.remove(gate, NavObstacle);
      else world.add(gate, NavObstacle({ size: [1, 8] }));
      world.set(gate, Transform, { position: [0, isOpen ? 4.5 : 1.5, 0] });
    }
    if (time < marches * MARCH_SECONDS) return;
    const target = CAMPS[marches++ % CAMPS.length];
    for (const agent of army) world.set(agent, NavAgent, { target });
  });
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [-22, 48, 56], [-10, 0, 0]);
}
