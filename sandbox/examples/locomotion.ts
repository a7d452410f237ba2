// Three characters pace a ramp at their own speeds. Their gaits blend, and their feet keep to the slope.
import { type App, boxMesh, CharacterController, Collider, FootPlanting, Locomotion, Mesh, Transform } from 'scarp';
import { animation } from 'scarp/animation';
import { MANNEQUIN } from 'scarp/mannequin';
import { quat } from 'scarp/math';
import { spawnModel } from 'scarp/models';
import { physics } from 'scarp/physics';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  for (const plugin of [physics(), animation()]) if (!app.hasPlugin(plugin.name)) await app.use(plugin);
  const { world } = app;
  world.add(spawnFloor(world), Collider());
  world.spawn(
    Transform({ position: [0, -0.1, 0], rotation: quat.fromEuler([0, 0, 14]), scale: [9, 0.6, 6] }),
    Mesh({ geometry: boxMesh(), material: { baseColor: [0.45, 0.4, 0.33], roughness: 0.9 } }),
    Collider(),
  );
  const walkers = [-1.8, 0, 1.8].map((z) => {
    const walker = spawnModel(world, MANNEQUIN);
    world.set(walker, Transform, { position: [0, 0.25, z] });
    world.add(walker, CharacterController({ turnRate: 540 }));
    // A rig whose ankles are called feet needs neither this speed nor these names.
    world.add(walker, Locomotion({ runSpeed: 5 }));
    world.add(walker, FootPlanting({ feet: ['left boot', 'right boot'] }));
    return walker;
  });
  app.addSystem('fixed', 'pace', ({ time }) => {
    for (const [place, walker] of walkers.entries()) {
      const pace = 0.4 + 0.5 * place;
      world.set(walker, CharacterController, { move: [3.5 * pace * Math.cos(pace * time), 0, 0] });
    }
  });
  spawnDaylight(world);
  spawnCamera(world, [1, 2.6, 8], [0, 0.9, 0]);
}
