// A character that climbs stairs, with a camera that follows. W, A, S and D walk, and Space jumps.
import { type App, boxMesh, Camera, CharacterController, Collider, FollowCamera, Input, Mesh, Transform } from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { cameraRelative, cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { MANNEQUIN } from 'scarp/mannequin';
import { vec3 } from 'scarp/math';
import { spawnModel } from 'scarp/models';
import { physics } from 'scarp/physics';
import { spawnDaylight, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  // The sandbox has added the first two already.
  for (const plugin of [input(), cameras(), physics(), animation()])
    if (!app.hasPlugin(plugin.name)) await app.use(plugin);
  const { world } = app;
  world.add(spawnFloor(world), Collider());
  const block = Mesh({ geometry: boxMesh(), material: { baseColor: [0.55, 0.5, 0.42] } });
  for (let step = 1; step <= 8; step++) {
    world.spawn(Transform({ position: [0, 0, -2 - 0.6 * step], scale: [4, 0.5 * step, 0.6] }), block, Collider());
  }
  const hero = spawnModel(world, MANNEQUIN);
  world.add(hero, CharacterController({ turnRate: 720 }));
  const camera = world.spawn(
    Transform(),
    Camera(),
    FollowCamera({ target: hero, offset: [0, 1.3, 0], distance: 4, heading: -25 }),
  );

  const controls = world.resource(Input);
  controls.bind({ forward: ['KeyW', ['KeyS', -1]], right: ['KeyD', ['KeyA', -1]], jump: ['Space'] });
  const steer = (): void => {
    const move = vec3.scale(cameraRelative(world, camera, controls.value('right'), controls.value('forward')), 5);
    world.set(hero, CharacterController, { move, jump: controls.pressed('jump') ? 5 : 0 });
    const { grounded } = world.get(hero, CharacterController);
    playClip(world, hero, !grounded ? 'Jump' : vec3.length(move) > 0 ? 'Run' : 'Idle');
  };
  app.addSystem('fixed', 'steer', steer, { after: ['input.step'], before: ['physics'] });
  spawnDaylight(world);
}
