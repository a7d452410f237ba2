// Rigid bodies: a heavy ball, thrown through a wall of bricks, and a sign that swings on a hinge.
import { type App, boxMesh, Collider, Joint, Mesh, RigidBody, sphereMesh, Transform } from 'scarp';
import { physics } from 'scarp/physics';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  await app.use(physics());
  const { world } = app;
  // A collider with no body is fixed, and follows its entity's scale.
  world.add(spawnFloor(world), Collider());

  const size = [0.98, 0.5, 0.5] as const;
  const brick = Mesh({ geometry: boxMesh({ size }), material: { baseColor: [0.5, 0.13, 0.06], roughness: 0.8 } });
  for (let row = 0; row < 8; row++) {
    for (let x = -3.5 + (row % 2) / 2; x <= 3.5; x++) {
      world.spawn(Transform({ position: [x, 0.25 + row / 2, 0] }), brick, RigidBody(), Collider({ size, mass: 5 }));
    }
  }
  world.spawn(
    Transform({ position: [0, 2, -1.6] }),
    Mesh({ geometry: sphereMesh({ radius: 0.7 }), material: { metallic: 1, roughness: 0.2 } }),
    RigidBody({ velocity: [0, 1, 16] }),
    Collider({ shape: 'sphere', radius: 0.7, mass: 150 }),
  );
  world.spawn(
    Transform({ position: [0, 2.6, 3], scale: [1.6, 1.6, 0.1] }),
    Mesh({ geometry: boxMesh(), material: { baseColor: [0.1, 0.25, 0.4] } }),
    RigidBody({ angularDamping: 0.5 }),
    Collider({ mass: 8 }),
    Joint({ type: 'hinge', anchor: [0, 0.8, 0], axis: [1, 0, 0] }),
  );
  spawnDaylight(world);
  spawnCamera(world, [8, 3.5, 8], [0, 1.6, 1]);
}
