// A level of colliders alone: agents take the stairs, cross a bridge, and come down by a jump or a ladder.
import {
  type App,
  boxMesh,
  Collider,
  capsuleMesh,
  DebugLines,
  Mesh,
  NavAgent,
  NavArrived,
  Navigation,
  NavLink,
  Parent,
  Transform,
  type Vec3,
} from 'scarp';
import { drawNavigation, navigation } from 'scarp/navigation';
import { spawnCamera, spawnDaylight } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  await app.use(navigation());
  const { world } = app;
  const stone = Mesh({ geometry: boxMesh(), material: { baseColor: [0.2, 0.18, 0.15], roughness: 0.9 } });
  const block = (position: Vec3, scale: Vec3): unknown =>
    world.spawn(Transform({ position, scale }), stone, Collider());
  block([0, -0.5, 0], [34, 1, 24]);
  for (let step = 1; step <= 15; step++) block([-9, step / 10, 7.2 - 0.4 * step], [3, step / 5, 0.4]);
  block([-9, 1.5, -3], [8, 3, 8]);
  block([0, 2.9, -4], [10, 0.2, 3]);
  block([9, 2.9, -3], [8, 0.2, 8]);
  for (const x of [5.4, 12.6]) for (const z of [-6.6, 0.6]) block([x, 1.4, z], [0.6, 2.8, 0.6]);
  block([2, 1, 5], [0.4, 2, 8]);
  world.spawn(
    Transform({ position: [9, 3, 0.5] }),
    NavLink({ to: [0, -3, 3], kind: 'jump', twoWay: false, seconds: 0.7 }),
  );
  world.spawn(
    Transform({ position: [13, 0, -3] }),
    NavLink({ from: [0.6, 0, 0], to: [-0.6, 3, 0], kind: 'ladder', seconds: 2, cost: 10 }),
  );

  let seed = 0;
  const anywhere = (): Vec3 | null => world.resource(Navigation).randomPoint([0, 0, 0], { seed: seed++, within: 16 });
  const body = Mesh({
    geometry: capsuleMesh({ radius: 0.35, height: 1.6 }),
    material: { baseColor: [0.85, 0.3, 0.03] },
  });
  for (let count = 0; count < 24; count++) {
    const agent = world.spawn(
      Transform({ position: anywhere() ?? [0, 0, 0] }),
      NavAgent({ radius: 0.4, target: anywhere() }),
    );
    world.spawn(Transform({ position: [0, 0.8, 0] }), Parent({ entity: agent }), body);
  }
  world.on(NavArrived, ({ agent }) => world.set(agent, NavAgent, { target: anywhere() }));
  app.addSystem('late', 'show navigation', () => drawNavigation(world, world.resource(DebugLines)));
  spawnDaylight(world);
  spawnCamera(world, [8, 19, 27], [0, 0, 0]);
}
